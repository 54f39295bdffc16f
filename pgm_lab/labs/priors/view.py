"""The losses under each strength of the prior, and the table that is most to blame."""

import math
from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.priors import PriorCurve
from pgm_lab.bench import Bench
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.parts.fixed_graphs import fixed_graph
from pgm_lab.parts.losses import LossPlots
from pgm_lab.parts.microscope import LEGEND, cause, table_sheet
from pgm_lab.parts.truth import variable_choice
from pgm_lab.scene import Column, Outcome, Picker, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Choice
from pgm_lab.settings.shared import N_TRAIN, N_VALIDATION, PRIOR, SEED, ladder
from pgm_lab.units import Unit, number

STRENGTH = replace(PRIOR, stops=[0.0, *(stop / 100 for stop in ladder(1, 10**6, (1, 1.5, 2, 3, 5, 7)))])
GRAPH = Choice(
    "graph",
    "Graph",
    "The graph is given, and only its tables are learned. The dense one has up to two needless parents a variable.",
    default="dense",
    options={"empty": "Empty", "true": "True", "dense": "Too dense"},
)


def scene(bench: Bench) -> Scene:
    truth, unit = bench.truth, bench.unit
    dag = fixed_graph(bench, truth, bench[GRAPH])
    strengths = STRENGTH.stops_with(bench[STRENGTH])
    sizes = {"n_train": bench[N_TRAIN], "n_validation": bench[N_VALIDATION]}
    curve = bench.run(pgm.prior_curve, truth, dag, **sizes, strengths=strengths, rng=bench[SEED])

    culprit = (
        curve.zero_cell.variable
        if curve.zero_cell
        else dag.variables[np.argmax(curve.risk_shares[:, 0] - curve.least_shares)]
    )
    variable = bench[variable_choice("variable", "Variable", "Whose table to show.", dag.variables, default=culprit)]
    sheets = [table_sheet(dag.family(variable), curve.train, strength, truth) for strength in strengths]

    none = strengths[1] / 4  # a logarithmic axis has no place for 0, so it stands a little to the left
    ticks = {none: "0"} | {10.0**power: STRENGTH.show(10.0**power) for power in range(-2, 5)}
    plots = LossPlots(
        curve,
        np.array([none, *strengths[1:]]),
        Axis("Prior strength α (pseudo-counts, in rows)", log=True, ticks=ticks),
        unit,
        bench.is_estimate,
        overfits_to_the_right=False,
        zero_cells={"truth": [curve.zero_cell] * len(strengths)},
    )
    return Scene(
        columns=[
            Column([plots.loss("best by validation"), plots.kl()], width=0.95),
            Column(
                [
                    Table("table", f"Table of {variable}", sheets, scale=LEGEND),
                    _shares(curve, variable, unit),
                ]
            ),
        ],
        verdicts=[_verdict(curve, step, unit) for step in range(len(strengths))],
        scrubber=Slider(STRENGTH),
        controls=[Slider(N_TRAIN), Picker(GRAPH), new_sample(bench)],
        hint="Drag Prior strength to 0, where the tables copy the sample, and then far right, where they ignore it.",
        facts={
            "kl": unit(curve.kl).tolist(),
            "train": unit(curve.train_log_loss).tolist(),
            "step": strengths.index(bench[STRENGTH]),
            "best": curve.best_by_truth,
            "strengths": [STRENGTH.show(strength) for strength in strengths],
            "cause": cause(curve.zero_cell),
            "variable": variable,
        },
        outcome=Outcome("Best prior strength", STRENGTH.show(strengths[curve.best_by_truth])),
        samples={"training": lambda: curve.train},
        model=lambda: pgm.fit(dag, curve.train, equivalent_sample_size=bench[STRENGTH]),
    )


def _shares(curve: PriorCurve, selected: str, unit: Unit) -> Table:
    """The risk is a sum with one term per variable, so the blame can be shared out exactly."""
    variables, least = curve.dag.variables, curve.least_shares.tolist()
    longest = max(curve.risk_shares[np.isfinite(curve.risk_shares)].max(initial=0), 1e-9)

    def row(index: int, share: float) -> list[Cell | str]:
        name, tone = variables[index], "alarm" if share == math.inf else ""
        bar, tick = round(min(share / longest, 1), 3), round(least[index] / longest, 3)
        return [
            Cell(name, key=name, changes={"variable": name}),
            str(len(curve.dag.parents[name])),
            Cell(number(unit(share)), bar=bar, tick=tick, role="guide", tone=tone),
            Cell(f"+{number(unit(share - least[index]))}"),
        ]

    header = ["Variable", "Parents", "Share of the risk", "Avoidable"]
    sheets = [
        Sheet(header, [row(*entry) for entry in enumerate(shares)], focus=variables.index(selected))
        for shares in curve.risk_shares.T.tolist()
    ]
    return Table(
        "shares", "Who causes the loss", sheets, scale=f"{unit.name} per row; tick: with infinite data", height=0.9
    )


def _verdict(curve: PriorCurve, step: int, unit: Unit) -> str:
    kl, best = curve.kl, curve.best_by_truth
    strength, best_strength = (f"α = {STRENGTH.show(float(curve.strengths[at]))}" for at in (step, best))
    if kl[step] == math.inf:
        return f"Infinite KL: {cause(curve.zero_cell)}, yet it happens; any prior above 0 cures this."
    if step == best:
        return f"Best prior: {strength} brings this graph nearest the truth, {unit.say(kl[best])} away."
    against = f"{unit.say(kl[step] - kl[best])} further from the truth than with the best prior ({best_strength})"
    if kl[step] <= 1.1 * kl[best]:
        return f"About right: at {strength} the model is only {against}."
    if step < best:
        return f"Too weak: at {strength} the tables follow the sample's accidents, and the model is {against}."
    return (
        f"Too strong: at {strength} the pseudo-counts drown the {len(curve.train):,} real rows, and the model is "
        f"{against}."
    )
