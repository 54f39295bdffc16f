"""The ten rows, the model fitted to them, and the terms of each loss."""

import itertools
import math

import numpy as np

import pgm_core as pgm
from pgm_core.evaluation.likelihood import row_log_probabilities
from pgm_core.inference.queries import predictor_for
from pgm_lab.bench import Bench
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.scene import Button, Column, Picker, Scene, Slider
from pgm_lab.settings.kinds import Choice, Number, Text
from pgm_lab.settings.shared import PRIOR
from pgm_lab.units import Unit, number

NO_YES = ("no", "yes")
TRUTH = pgm.Network.from_tables(
    {"Rain": (NO_YES, [], [0.6, 0.4]), "Wet": (NO_YES, ["Rain"], [[0.75, 0.25], [0.25, 0.75]])}
)
ROWS = Text("rows", "Rows", "Rain and Wet in each of the ten rows, 1 for yes.", "00000000010110111111", "[01]{20}")
GRAPH = Choice(
    "wet_graph",
    "Model",
    "With the edge, the model can express any distribution of two variables.",
    "edge",
    {"edge": "Rain → Wet", "none": "No edge"},
)
STRENGTH = Number(
    "sheet_prior", PRIOR.label, PRIOR.help, default=0.0, stops=[0.0, 1.0, 2.0, 4.0, 8.0, 20.0], named=PRIOR.named
)


def scene(bench: Bench) -> Scene:
    unit, text = bench.unit, bench[ROWS]
    codes = np.array(list(map(int, text)), dtype=np.uint8).reshape(-1, 2)
    data = pgm.Dataset(TRUTH.states, {"Rain": codes[:, 0], "Wet": codes[:, 1]})
    model = pgm.fit(
        TRUTH.dag if bench[GRAPH] == "edge" else pgm.DAG(TRUTH.variables), data, equivalent_sample_size=bench[STRENGTH]
    )
    kl, risk, empirical = pgm.kl_divergence(TRUTH, model), pgm.log_loss(model, TRUTH), pgm.log_loss(model, data)
    verdict = (
        f"KL = risk − entropy: {number(unit(risk))} − {number(unit(pgm.entropy(TRUTH)))} = {unit.say(kl)}, while the "
        f"empirical risk is {unit.say(empirical)}."
    )
    return Scene(
        columns=[
            Column([_rows(text, data, model, unit)]),
            Column(
                [_tables(data, model, bench[STRENGTH]), _outcomes(data, model, unit), _losses(data, model, unit)],
                width=1.1,
            ),
        ],
        verdicts=[verdict],
        controls=[
            Slider(STRENGTH),
            Picker(GRAPH),
            Button("rows", "First rows again", "Undo your changes.", {} if text == ROWS.default else {ROWS.name: None}),
        ],
        hint="Click a yes or a no to change it, work the numbers out on paper, and check each term here.",
        notes=[
            f"The model calls Wet = {state} impossible, as no row has it. On such a day it predicts nothing, and the "
            "0/1 loss under P* counts that as wrong. Any prior above 0 cures this."
            for state, chance in zip(NO_YES, model.marginal(["Wet"]), strict=True)
            if not chance
        ],
        facts={"kl": unit(kl), "risk": unit(risk), "empirical_risk": unit(empirical)},
        samples={"all": lambda: data},
        model=lambda: model,
    )


def _rows(text: str, data: pgm.Dataset, model: pgm.Network, unit: Unit) -> Table:
    def toggle(at: int) -> Cell:
        return Cell(
            NO_YES[int(text[at])],
            tone="on" if text[at] == "1" else "off",
            key=str(at),
            changes={ROWS.name: f"{text[:at]}{1 - int(text[at])}{text[at + 1 :]}"},
        )

    logs = row_log_probabilities(model, data)
    conditional = logs - np.log(model.marginal(["Wet"]))[data.codes["Wet"]] if model.marginal(["Wet"]).all() else logs
    [posterior] = predictor_for(model, ["Rain"], ["Wet"]).posteriors(data.codes, len(data))
    guesses = [(*NO_YES, "no answer")[state] for state in posterior.decide("map")["Rain"]]
    wrong = [int(guess != NO_YES[code]) for guess, code in zip(guesses, data.codes["Rain"], strict=True)]
    rows: list[list[Cell | str]] = [
        [
            str(m + 1),
            toggle(2 * m),
            toggle(2 * m + 1),
            f"{math.exp(logs[m]):.3f}",
            number(unit(-logs[m])),
            guesses[m],
            str(wrong[m]),
            number(unit(conditional[m])),
        ]
        for m in range(len(data))
    ]
    totals = [
        f"Π {math.exp(logs.sum()):.2e}",
        f"Σ {number(unit(-logs.sum()))}",
        "",
        f"Σ {sum(wrong)}",
        f"Σ {number(unit(conditional.sum()))}",
    ]
    rows.append(["", "", "", *(Cell(total, tone="strong") for total in totals)])
    header = ["m", "Rain", "Wet", "P̃(row)", "−log P̃", "MAP Rain", "0/1", "log P̃(Rain | Wet)"]
    caption = (
        "The product is the likelihood, and the first sum is minus the log-likelihood. Rain is predicted from Wet; a "
        "tie goes to no."
    )
    return Table(
        "rows", "The ten rows", [Sheet(header, rows, caption)], scale=f"logarithms in {unit.name}", secret=False
    )


def _tables(data: pgm.Dataset, model: pgm.Network, strength: float) -> Table:
    rows: list[list[Cell | str]] = []
    for variable, table in model.tables.items():
        counts = data.counts(model.dag.family(variable)).reshape(-1, 2)
        for given, (no, yes), estimate in zip(NO_YES, counts.tolist(), table.reshape(-1, 2)[:, 1], strict=False):
            fraction = (
                f"({yes} + {strength / table.size:g}) / ({no + yes} + {2 * strength / table.size:g})"
                if strength
                else f"{yes} / {no + yes}"
            )
            rows.append(
                [
                    f"P̃({variable} = yes{f' | Rain = {given}' if table.ndim > 1 else ''})",
                    fraction if strength or no + yes else "no data, so uniform",
                    f"= {estimate:.3f}",
                ]
            )
    return Table("tables", "The fitted model", [Sheet([], rows)], height=0)


def _outcomes(data: pgm.Dataset, model: pgm.Network, unit: Unit) -> Table:
    terms = pgm.outcome_terms(TRUTH, model)
    parts = unit(np.column_stack([terms.columns[f"{name}_term"] for name in ("entropy", "risk", "kl")]))
    rows: list[list[Cell | str]] = [
        [*outcome, f"{count}/10", f"{true:.3f}", f"{believed:.3f}", *map(number, part)]
        for outcome, count, true, believed, part in zip(
            itertools.product(NO_YES, NO_YES),
            data.counts(TRUTH.variables).flat,
            terms.true,
            terms.model,
            parts,
            strict=True,
        )
    ]
    rows.append(
        [
            *[""] * 5,
            *(
                Cell(f"{name} {number(total)}", tone="strong")
                for name, total in zip(("H", "risk", "KL"), parts.sum(axis=0), strict=True)
            ),
        ]
    )
    return Table(
        "outcomes",
        "The four outcomes",
        [Sheet(["Rain", "Wet", "Sample", "Truth", "Model", "−P* log P*", "−P* log P̃", "P* log P*/P̃"], rows)],
        height=0,
    )


def _losses(data: pgm.Dataset, model: pgm.Network, unit: Unit) -> Table:
    def both(loss: str, scale: Unit) -> list[str]:
        arguments = [] if loss == "log_loss" else [["Rain"]]
        return [number(scale(getattr(pgm, loss)(model, source, *arguments))) for source in (data, TRUTH)]

    share = Unit("", 1)
    rows = [
        ["Log-loss", *both("log_loss", unit)],
        ["0/1 loss (= Hamming, for one label)", *both("zero_one_loss", share)],
        ["Conditional log-likelihood", *both("conditional_log_likelihood", unit)],
    ]
    return Table("losses", "Averages", [Sheet(["", "Sum / 10", "Under P*"], rows)], height=0)
