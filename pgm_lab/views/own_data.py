"""The Your-data lab: the same experiments, with no truth to compare with."""

from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.arrays import first_best
from pgm_core.experiments.own_data import Split
from pgm_core.experiments.selection import Selection
from pgm_lab.controls import PRIOR, SEED
from pgm_lab.panels.graph import Arrow, Graph
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.scene import Column, Picker, Scene, new_sample
from pgm_lab.settings import Choice, Number
from pgm_lab.units import Unit, counted, number, percent
from pgm_lab.views.classifiers import KINDS
from pgm_lab.views.methods import HELD_OUT, criteria_plot, rules, split_picture
from pgm_lab.views.path import complexity_axis, complexity_slider, path_panels
from pgm_lab.views.preview import preview_scene, read
from pgm_lab.views.seal import Seal
from pgm_lab.views.search import METHOD, SCORE, run_search
from pgm_lab.views.truth import variable_choice
from pgm_lab.visit import Visit

TABLE = Choice(
    "table",
    "Table",
    "The built-in table, or the one that you uploaded.",
    "coronary",
    {"coronary": "Coronary", "own": "Your upload"},
)
PART = Choice(
    "data_part",
    "Part",
    "Check the reading, choose a model, look at its graph, or predict a column.",
    default="curves",
    options={"preview": "Preview", "curves": "Curves", "graph": "Graph", "predict": "Predict"},
    in_view=True,
)
TEST_SHARE = Number(
    "test_share",
    "Test share (%)",
    "The share of the rows that stays sealed until you peek.",
    default=20,
    stops=range(5, 55, 5),
)
MAX_STATE_ROWS = 10_000_000  # rows times the states of all columns: a search then takes seconds
MAX_STATES = 2000
NO_TABLE = (
    "This view uses a table of your own, and the server has none: a link cannot carry one, and an upload does not "
    "outlive a server restart. Upload the file again in the sidebar."
)


def scene(visit: Visit) -> Scene:
    own = visit[TABLE] == "own"
    visit.uses_upload |= own
    raw = visit.uploads.table if own else None
    if own and not raw:
        raise pgm.InputError(NO_TABLE)
    parts = (
        PART
        if raw
        else replace(PART, options={name: title for name, title in PART.options.items() if name != "preview"})
    )
    reading = read(visit, raw) if raw else None
    data = reading.data if reading else visit.run(pgm.coronary_data)
    if raw and (visit[parts] == "preview" or not data):
        return replace(preview_scene(visit, raw), title="Your data", tabs=Picker(parts))
    assert data is not None
    n_states = sum(map(len, data.states.values()))
    if n_states > MAX_STATES:
        widest = max(data.states, key=lambda name: len(data.states[name]))
        raise pgm.InputError(
            f"The columns have {n_states:,} states in all, and this lab handles {MAX_STATES:,}. Under Preview, bin or "
            f"leave out columns such as {widest}."
        )
    split = visit.run(
        pgm.split_rows, data, visit[TEST_SHARE] / 100, max_rows=MAX_STATE_ROWS // n_states, rng=visit[SEED]
    )
    shown = {"curves": _curves, "graph": _graph, "predict": _predict}[visit[parts]](visit, split)
    unused = len(data) - len(split.open) - len(split.test)
    notes = (
        [f"To stay quick, this lab learns from {len(split.open):,} rows picked at random, and leaves {unused:,} aside."]
        if unused
        else []
    )
    reshuffle = replace(new_sample(visit), label="New split", help="Shuffle the rows, and split them anew.")
    return replace(
        shown,
        title="Your data",
        tabs=Picker(parts),
        controls=[*shown.controls, reshuffle],
        notes=[*notes, *shown.notes],
        samples={"all": lambda: data, "training": lambda: split.open},
    )


def _curves(visit: Visit, split: Split) -> Scene:
    unit, settings = visit.unit, rules(visit, visit[PRIOR])
    run = visit.run_long if len(split.open.variables) > 8 else visit.run  # a search in every fold
    curve = run(pgm.data_curve, split.open, split.test, settings, rng=visit[SEED])
    selection, path = curve.selection, curve.selection.path
    seal = Seal.of(visit, (split.open.fingerprint, settings), len(path))
    x, x_axis = complexity_axis(visit, path)
    shown = replace(
        selection,
        criteria={
            name: selection.criteria[name] for name in ("log_likelihood", "bic", "validation", "cross_validation")
        },
    )
    plot = replace(criteria_plot(shown, x, x_axis, unit, seal.marks(x, unit(curve.test_log_loss))), title="Log-loss")
    scrubber = complexity_slider(path, default=0 if visit.concealing else selection.picks["cross_validation"])
    picture = split_picture(selection, len(split.test), seal.status(curve.test_log_loss, unit))
    return Scene(
        "",
        "There is no KL here: it needs the truth, and real data comes without one.",
        columns=[Column([plot, picture], width=1.3), Column(path_panels(visit, path, split.open, None))],
        verdicts=[_verdict(selection, step, unit) for step in range(len(path))],
        scrubber=scrubber,
        controls=[seal.peek_button()],
        model=lambda: pgm.fit(path.dag(visit[scrubber.setting]), split.open, equivalent_sample_size=visit[PRIOR]),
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


def _graph(visit: Visit, split: Split) -> Scene:
    method, options = visit[METHOD], {"score": visit[SCORE], "equivalent_sample_size": visit[PRIOR]}
    dag = run_search(visit, method, split.open)(pgm.learn_structure, split.open, method, **options).dag
    confidence = visit.later(pgm.edge_confidence, split.open, method, **options, n_replicates=30, rng=visit[SEED])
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
        "",
        "Which edges would another sample show too?",
        [Column([graph], width=1.4), Column([table])],
        [f"Dependence, not proof of cause: the search finds {counted(len(arrows), 'edge')}{sure}."],
        controls=[Picker(METHOD), Picker(SCORE)],
        model=lambda: pgm.fit(dag, split.open, equivalent_sample_size=visit[PRIOR]),
    )


def _predict(visit: Visit, split: Split) -> Scene:
    unit, data = visit.unit, split.open
    choice = variable_choice(
        "column", "Predict", "The column to predict from all the others.", data.variables, data.variables[0]
    )
    target, prior = visit[choice], {"equivalent_sample_size": visit[PRIOR]}
    result = visit.run(
        pgm.predict_column, data, target, validation_share=visit[HELD_OUT] / 100, **prior, rng=visit[SEED]
    )
    names = {"commonest": "Commonest state"} | KINDS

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
    best = list(KINDS)[first_best(-np.array([errors[kind] for kind in KINDS]))]
    tables = [
        table("zero_one_loss", "0/1 loss", "lower is better"),
        table("conditional_log_likelihood", "Conditional log-likelihood", f"{unit.name} per row, nearer 0 is better"),
    ]
    verdict = (
        f"{names[best]} does best: it gets {target} wrong in {percent(errors[best])} of the validation rows, against "
        f"{percent(errors['commonest'])} for always naming the commonest state."
    )
    return Scene(
        "",
        "Do the other columns help?",
        [Column(tables)],
        [verdict],
        controls=[Picker(choice)],
        model=lambda: pgm.learn_classifier(data, target, best, **prior),
    )
