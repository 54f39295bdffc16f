"""Choosing a model, looking at its graph, and predicting a column, all with no truth to compare with."""

from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.arrays import first_best
from pgm_core.experiments.own_data import Split
from pgm_core.experiments.selection import Selection
from pgm_lab.bench import Bench
from pgm_lab.panels.graph import Arrow, Graph
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.parts.methods import HELD_OUT, criteria_plot, rules, split_picture
from pgm_lab.parts.path import complexity_axis, complexity_slider, path_panels
from pgm_lab.parts.prediction import CLASSIFIER_NAMES
from pgm_lab.parts.seal import Seal
from pgm_lab.parts.search import METHOD, SCORE
from pgm_lab.parts.truth import variable_choice
from pgm_lab.scene import Column, Picker, Scene
from pgm_lab.settings.shared import PRIOR, SEED
from pgm_lab.units import Unit, counted, number, percent


def curves(bench: Bench, split: Split) -> Scene:
    unit, settings = bench.unit, rules(bench, bench[PRIOR])
    curve = bench.run(pgm.data_curve, split.open, split.test, settings, rng=bench[SEED])
    selection, path = curve.selection, curve.selection.path
    seal = Seal.of(bench, (split.open.fingerprint, settings), len(path))
    x, x_axis = complexity_axis(bench, path)
    shown = replace(
        selection,
        criteria={
            name: selection.criteria[name] for name in ("log_likelihood", "bic", "validation", "cross_validation")
        },
    )
    plot = replace(criteria_plot(shown, x, x_axis, unit, seal.marks(x, unit(curve.test_log_loss))), title="Log-loss")
    scrubber = complexity_slider(path, default=0 if bench.concealing else selection.picks["cross_validation"])
    picture = split_picture(selection, len(split.test), seal.status(curve.test_log_loss, unit))
    return Scene(
        columns=[Column([plot, picture], width=1.3), Column(path_panels(bench, path, split.open, None))],
        verdicts=[_verdict(selection, step, unit) for step in range(len(path))],
        scrubber=scrubber,
        controls=[seal.peek_button()],
        hint="There is no KL here: it needs the truth, and real data comes without one.",
        model=lambda: pgm.fit(path.dag(bench[scrubber.setting]), split.open, equivalent_sample_size=bench[PRIOR]),
    )


def _verdict(selection: Selection, step: int, unit: Unit) -> str:
    losses, best = selection.criteria["cross_validation"], selection.picks["cross_validation"]
    if np.isinf(losses[step]):
        return (
            "Infinite loss: a held-out row has a combination that the training rows lack; any prior above 0 cures this."
        )
    if step == best:
        return (
            f"Best by cross-validation: with {counted(step, 'edge')} the model loses {unit.say(losses[step])} on each "
            "held-out row."
        )
    lead = "Probably too simple" if step < best else "Probably overfitting"
    return (
        f"{lead}: with {counted(step, 'edge')} the model loses {unit.say(losses[step] - losses[best])} more on each "
        f"held-out row than with {best}."
    )


def graph(bench: Bench, split: Split) -> Scene:
    method, options = bench[METHOD], {"score": bench[SCORE], "equivalent_sample_size": bench[PRIOR]}
    dag = bench.run(pgm.learn_structure, split.open, method, **options).dag
    confidence = bench.later(pgm.edge_confidence, split.open, method, **options, n_replicates=30, rng=bench[SEED])
    found = pgm.equivalence_class(dag)
    arrows = [Arrow(*edge) for edge in found.directed] + [Arrow(*edge, directed=False) for edge in found.undirected]
    arrows = [arrow._replace(weight=confidence.of(*arrow[:2])) for arrow in arrows] if confidence else arrows
    rows: list[list[Cell | str]] = [
        [f"{edge.parent} – {edge.child}", Cell(f"{edge.confidence:.0%}", bar=edge.confidence, role="train")]
        for edge in (confidence.edges[:100] if confidence else ())
    ]
    table = Table(
        "confidence",
        "Edge confidence",
        [Sheet(["Pair", "Joined in"], rows, "" if confidence else "Computing…")],
        scale="over 30 resamples of the rows",
    )
    graph = Graph(
        "graph", "Learned graph", dag, [arrows], scale="no data can orient a line; thick edges return in resamples"
    )
    sure = (
        f", and {sum((arrow.weight or 0) >= 0.8 for arrow in arrows)} of them return in at least 80% of resamples"
        if confidence
        else ""
    )
    return Scene(
        [Column([graph], width=1.4), Column([table])],
        [f"Dependence, not proof of cause: the search finds {counted(len(arrows), 'edge')}{sure}."],
        controls=[Picker(METHOD), Picker(SCORE)],
        hint="Which edges would another sample show too?",
        model=lambda: pgm.fit(dag, split.open, equivalent_sample_size=bench[PRIOR]),
    )


def predict(bench: Bench, split: Split) -> Scene:
    unit, data = bench.unit, split.open
    choice = variable_choice(
        "column", "Predict", "The column to predict from all the others.", data.variables, data.variables[0]
    )
    target, prior = bench[choice], {"equivalent_sample_size": bench[PRIOR]}
    result = bench.run(
        pgm.predict_column, data, target, validation_share=bench[HELD_OUT] / 100, **prior, rng=bench[SEED]
    )
    names = {"commonest": "Commonest state"} | CLASSIFIER_NAMES

    def table(measure: str, title: str, scale: str) -> Table:
        values = np.column_stack([result.columns[f"{rows}_{measure}"] for rows in ("train", "validation")])
        longest = max(np.abs(values[np.isfinite(values)]).max(initial=0), 1e-9)
        show = percent if measure == "zero_one_loss" else lambda value: number(unit(value))
        rows: list[list[Cell | str]] = [
            [
                name,
                *(
                    Cell(show(value), bar=min(1, abs(value) / longest), role=role)
                    for role, value in zip(("train", "validation"), pair, strict=True)
                ),
            ]
            for name, pair in zip(names.values(), values.tolist(), strict=True)
        ]
        return Table(
            measure, title, [Sheet(["Classifier", "Training rows", "Validation rows"], rows)], scale=scale, roomy=True
        )

    errors = {kind: losses.zero_one_loss for kind, losses in result.validation.items()}
    best = list(CLASSIFIER_NAMES)[first_best(-np.array([errors[kind] for kind in CLASSIFIER_NAMES]))]
    tables = [
        table("zero_one_loss", "0/1 loss", "lower is better"),
        table("conditional_log_likelihood", "Conditional log-likelihood", f"{unit.name} per row, nearer 0 is better"),
    ]
    verdict = (
        f"{names[best]} does best: it gets {target} wrong in {percent(errors[best])} of the validation rows, against "
        f"{percent(errors['commonest'])} for always naming the commonest state."
    )
    return Scene(
        [Column(tables)],
        [verdict],
        controls=[Picker(choice)],
        hint="Do the other columns help?",
        model=lambda: pgm.learn_classifier(data, target, best, **prior),
    )
