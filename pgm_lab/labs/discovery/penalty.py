"""One sample, searched again at each price per parameter."""

from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.discovery import PenaltyPath
from pgm_lab.bench import Bench
from pgm_lab.labs.discovery.pictures import distance_plots, graph_columns, judged_steps
from pgm_lab.labs.discovery.settings import AS_CLASSES, N_ROWS, PARENT_BOUND, hidden_choice
from pgm_lab.panels.axes import Axis
from pgm_lab.parts.search import METHOD
from pgm_lab.scene import Column, Picker, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Number
from pgm_lab.settings.shared import PRIOR, SEED
from pgm_lab.units import counted

SCORED_METHOD = replace(
    METHOD,
    resets=("move", "penalty_step"),
    options={name: title for name, title in METHOD.options.items() if name != "pc"},
)


def scene(bench: Bench) -> Scene:
    truth, unit, method = bench.truth, bench.unit, bench[SCORED_METHOD]
    hidden = bench[hidden_choice(truth)] or None
    settings = {
        "equivalent_sample_size": bench[PRIOR],
        "max_parents": bench[PARENT_BOUND],
        "hidden": hidden,
        "as_classes": bench[AS_CLASSES],
        "rng": bench[SEED],
    }
    path = bench.run(pgm.penalty_path, truth, n_train=bench[N_ROWS], method=method, **settings)
    names = {0: "none", path.aic_step: "AIC", path.bic_step: "BIC"}
    steps = np.arange(len(path.penalties))
    prices = [f"{unit.say(price)} a parameter" if price else "0" for price in path.penalties]
    help = (
        "What the score charges for each free parameter. AIC charges 1 nat, and BIC half the logarithm of the sample "
        "size."
    )
    scrubber = Number("penalty_step", "Penalty", help, default=path.bic_step, stops=range(len(steps)))
    x = unit(np.maximum(path.penalties, path.penalties[1] / 2))  # a logarithmic axis has no place for 0
    ticks = {float(x[0]): "0"} | {10.0**power: f"{10**power:,}" for power in range(5)}
    axis = Axis(f"Penalty ({unit.name} a parameter)", log=True, ticks=ticks)
    plots = distance_plots(path, x, axis, unit, (path.aic_step, path.bic_step))
    return Scene(
        columns=[
            *graph_columns(bench, truth, hidden, bench.remembered(judged_steps, path, bench[AS_CLASSES])),
            Column(plots, width=0.95),
        ],
        verdicts=[_verdict(path, step, names.get(step)) for step in range(len(steps))],
        scrubber=Slider(
            scrubber, [price + (f" ({names[step]})" if step in names else "") for step, price in enumerate(prices)]
        ),
        controls=[Slider(N_ROWS), Picker(SCORED_METHOD), new_sample(bench)],
        hint="Drag Penalty, from the densest graph allowed to the empty one.",
        samples={"training": lambda: path.train},
        model=lambda: pgm.fit(path.dags[bench[scrubber]], path.train, equivalent_sample_size=bench[PRIOR]),
    )


def _verdict(path: PenaltyPath, step: int, name: str | None) -> str:
    counts = path.comparisons[step].counts
    spurious, missing = counts["spurious"], counts["missing"]
    lead = "Too lenient" if spurious > missing else "Strict" if missing > spurious else "Balanced"
    price = {None: "this penalty", "none": "no penalty"}.get(name, f"{name}'s penalty")
    return (
        f"{lead}: with {price} the search keeps {counted(len(path.dags[step].edges), 'edge')}, {spurious} of them "
        f"spurious, and misses {counted(missing, 'true one')}."
    )
