"""Predicting one column of a table from the others."""

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.own_data import ColumnPrediction, Split
from pgm_lab.bench import Bench
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.parts.methods import HELD_OUT
from pgm_lab.parts.prediction import CLASSIFIER_NAMES, impossible_notes
from pgm_lab.parts.truth import variable_choice
from pgm_lab.scene import Column, Picker, Scene
from pgm_lab.settings.shared import PRIOR, SEED
from pgm_lab.units import counted, number, percent

PREDICTORS = {"commonest": "Commonest state"} | CLASSIFIER_NAMES


def predict(bench: Bench, split: Split) -> Scene:
    unit, data = bench.unit, split.open
    choice = variable_choice(
        "column", "Predict", "The column to predict from all the others.", data.variables, data.variables[0]
    )
    target, prior = bench[choice], {"equivalent_sample_size": bench[PRIOR]}
    result = bench.run(
        pgm.predict_column, data, target, validation_share=bench[HELD_OUT] / 100, **prior, rng=bench[SEED]
    )

    def table(measure: str, title: str, scale: str) -> Table:
        values = np.column_stack([result.columns[f"{rows}_{measure}"] for rows in ("train", "validation")])
        longest = max(np.abs(values[np.isfinite(values)]).max(initial=0), 1e-9)
        show = percent if measure == "zero_one_loss" else lambda value: number(unit(value))

        def error(kind: str, rows: str) -> str:
            return (
                f"± {percent(result.standard_error(kind))}"
                if (measure, rows) == ("zero_one_loss", "validation")
                else " "
            )

        rows: list[list[Cell | str]] = [
            [
                name,
                *(
                    Cell(show(value), note=error(kind, role), bar=min(1, abs(value) / longest), role=role)
                    for role, value in zip(("train", "validation"), pair, strict=True)
                ),
            ]
            for (kind, name), pair in zip(PREDICTORS.items(), values.tolist(), strict=True)
        ]
        return Table(
            measure, title, [Sheet(["Classifier", "Training rows", "Validation rows"], rows)], scale=scale, roomy=True
        )

    tables = [
        table("zero_one_loss", "0/1 loss", "lower is better; ± one standard error"),
        table("conditional_log_likelihood", "Conditional log-likelihood", f"{unit.name} per row, nearer 0 is better"),
    ]
    return Scene(
        [Column(tables)],
        [_predict_verdict(result, target)],
        controls=[Picker(choice)],
        notes=impossible_notes([losses.conditional_log_likelihood for losses in result.validation.values()]),
        hint="Do the other columns help?",
        model=lambda: pgm.learn_classifier(data, target, result.best, **prior),
    )


def _predict_verdict(result: ColumnPrediction, target: str) -> str:
    def error(kind: str) -> str:
        return f"{percent(result.validation[kind].zero_one_loss)} ± {percent(result.standard_error(kind))}"

    best, rows = result.best, counted(len(result.errs["commonest"]), "validation row")
    if result.errs[best].sum() >= result.errs["commonest"].sum():
        return (
            f"No clear winner: always naming the commonest state gets {target} wrong in {error('commonest')} of the "
            f"{rows}, and no classifier does better."
        )
    scores = f"{target} wrong in {error(best)} of the {rows}, against {error('commonest')} for the commonest state"
    if not result.clearly_beats(best, "commonest"):
        return (
            f"No clear winner: {PREDICTORS[best]} gets {scores}. By a sign test, the best of three classifiers could "
            "lead that far by luck."
        )
    if all(result.clearly_beats(best, other) for other in CLASSIFIER_NAMES if other != best):
        return f"{PREDICTORS[best]} does best: it gets {scores}."
    return f"The other columns help: {PREDICTORS[best]} gets {scores}. Among the classifiers there is no clear winner."
