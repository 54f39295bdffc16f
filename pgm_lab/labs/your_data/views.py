"""Choosing a model and looking at its graph, with no truth to compare with."""

from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.own_data import Split
from pgm_core.experiments.selection import Selection
from pgm_lab.bench import Bench
from pgm_lab.labs.your_data.rows import table_name
from pgm_lab.names import short_names
from pgm_lab.panels.graph import ABOUT_LINES, Graph, plain_arrows
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.parts.methods import criteria_plot, rules, split_picture
from pgm_lab.parts.path import complexity_axis, complexity_slider, path_panels
from pgm_lab.parts.seal import Seal
from pgm_lab.parts.search import METHOD, SCORE, fitted_on_request, table_limit_notes
from pgm_lab.scene import Column, Picker, Scene
from pgm_lab.settings.shared import PRIOR, SEED
from pgm_lab.units import Unit, counted


def curves(bench: Bench, split: Split) -> Scene:
    unit, settings = bench.unit, rules(bench, bench[PRIOR])
    curve = bench.run(pgm.data_curve, split.open, split.test, settings, rng=bench[SEED])
    selection, path = curve.selection, curve.selection.path
    seal = Seal.of(
        bench,
        len(path),
        test_rows=(table_name(bench), bench[SEED]),
        models=(split.open.fingerprint, bench[PRIOR]),
        in_format_1=(split.open.fingerprint, settings),
    )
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
        notes=table_limit_notes(split.open),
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
    arrows, labels = plain_arrows(pgm.equivalence_class(dag)), short_names(dag.variables)
    arrows = [arrow._replace(weight=confidence.of(*arrow[:2])) for arrow in arrows] if confidence else arrows
    rows: list[list[Cell | str]] = [
        [
            f"{labels[edge.parent]} – {labels[edge.child]}",
            Cell(f"{edge.confidence:.0%}", bar=edge.confidence, role="train"),
        ]
        for edge in (confidence.edges[:100] if confidence else ())
    ]
    table = Table(
        "confidence",
        "Edge confidence",
        [Sheet(["Pair", "Joined in"], rows, "" if confidence else "Computing…")],
        scale="over 30 resamples of the rows",
    )
    graph = Graph("graph", "Learned graph", dag, [arrows], scale=f"{ABOUT_LINES}; thick edges return in resamples")
    sure = (
        f", and {sum((arrow.weight or 0) >= 0.8 for arrow in arrows)} of them return in at least 80% of resamples"
        if confidence
        else ""
    )
    return Scene(
        [Column([graph], width=1.4), Column([table])],
        [f"Dependence, not proof of cause: the search finds {counted(len(arrows), 'edge')}{sure}."],
        controls=[Picker(METHOD), *([] if method == "pc" else [Picker(SCORE)])],
        notes=[] if method == "pc" else table_limit_notes(split.open),
        hint="Which edges would another sample show too?",
        model=fitted_on_request(dag, split.open, bench[PRIOR]),
    )
