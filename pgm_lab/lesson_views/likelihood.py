"""For lesson 3: likelihood, empirical risk and risk on a growing sample."""

import math
from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.basics import LikelihoodCurve
from pgm_lab.bench import Bench
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.plot import Line, Plot
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.parts.losses import per_row
from pgm_lab.scene import Column, Scene, Slider, new_sample
from pgm_lab.settings.shared import N_TRAIN, SEED, ladder
from pgm_lab.units import counted, number

SIZE = replace(N_TRAIN, label="Rows", default=10, stops=ladder(1, 10_000, (1, 1.5, 2, 3, 5, 7)))
AXIS = Axis("Rows M", log=True)
SMALLEST_LOG = math.log(math.ulp(0.0))  # of a positive floating-point number


def _curve(bench: Bench) -> tuple[LikelihoodCurve, int]:
    sizes = SIZE.stops_with(bench[SIZE])
    return bench.run(pgm.likelihood_curve, bench.truth, sizes, rng=bench[SEED]), sizes.index(bench[SIZE])


def fixed_model(bench: Bench) -> Scene:
    (curve, now), unit = _curve(bench), bench.unit
    sums = -unit(curve.empirical_risk) * curve.sizes
    sheets = [
        Sheet(
            ["Score of the model", f"On {counted(size, 'row')}"],
            [
                ["Likelihood: the product", Cell(_scientific(product), tone="strong" if product else "alarm")],
                ["Log-likelihood: the sum of logs", Cell(f"{number(total)} {unit.name}", tone="strong")],
            ],
        )
        for size, product, total in zip(curve.sizes.tolist(), curve.product, sums, strict=True)
    ]
    lines = [
        Line("Empirical risk", "validation", unit(curve.empirical_risk), readout="empirical-risk"),
        Line("Risk", "truth", np.full(len(sums), unit(curve.risk)), readout="risk"),
    ]
    plot = Plot("risk", "Log-loss of one fixed model", per_row(unit), curve.sizes, lines, AXIS, unit=unit.name)
    underflow = Line("The product becomes 0", "guide", np.full(len(sums), unit(SMALLEST_LOG)))
    falling = [Line("", "validation", sums), underflow]
    span = Axis(span=(3.3 * unit(SMALLEST_LOG), 0))
    total = Plot("sum", "Log-likelihood", f"{unit.name}, all rows together", curve.sizes, falling, AXIS, span)
    verdicts = [
        f"On {counted(size, 'row')}: the product is {_scientific(product)}, and the sum of logs is {number(logs)} "
        f"{unit.name}."
        for size, product, logs in zip(curve.sizes.tolist(), curve.product, sums, strict=True)
    ]
    facts = {
        "size": int(curve.sizes[now]),
        "product": curve.product[now],
        "log_likelihood": sums[now],
        "empirical_risk": unit(curve.empirical_risk[now]),
        "risk": unit(curve.risk),
    }
    return Scene(
        [Column([Table("scores", "", sheets, height=0, secret=False, roomy=True), total, plot])],
        verdicts,
        Slider(SIZE),
        [new_sample(bench)],
        facts=facts,
    )


def fitted_model(bench: Bench) -> Scene:
    (curve, now), unit = _curve(bench), bench.unit
    fitted, true = unit(curve.fitted_loss), unit(curve.truths_loss)
    lines = [
        Line("The truth P*", "guide", true, readout="truths-loss"),
        Line("Fitted model", "train", fitted, fill_from=true, readout="fitted-loss"),
    ]
    plot = Plot("fitted", "Log-loss on the training rows", per_row(unit), curve.sizes, lines, AXIS, unit=unit.name)
    verdicts = [
        f"On {counted(size, 'row')}: the model fitted to them beats the truth itself by {number(lead)} {unit.name} a "
        "row."
        for size, lead in zip(curve.sizes.tolist(), true - fitted, strict=True)
    ]
    return Scene(
        [Column([plot])],
        verdicts,
        Slider(SIZE),
        [new_sample(bench)],
        facts={"size": int(curve.sizes[now]), "fitted": fitted[now], "truth": true[now]},
    )


def _scientific(value: float) -> str:
    if not value:
        return "0"
    digits, power = f"{value:.1e}".split("e")
    return f"{digits} × 10" + str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
