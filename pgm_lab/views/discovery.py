"""The Discovery lab: watch a search look for the true graph."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.discovery import PenaltyPath, SearchReplay
from pgm_core.experiments.recovery import EdgeConfidence
from pgm_lab.controls import N_TRAIN, PRIOR, SEED
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.graph import Arrow, Graph, Node, judged
from pgm_lab.panels.plot import Line, Mark, Plot
from pgm_lab.scene import Column, Picker, Scene, Slider, new_sample
from pgm_lab.settings import Choice, Number, Position, Switch
from pgm_lab.units import Unit, counted, number
from pgm_lab.views import recovery
from pgm_lab.views.losses import per_row
from pgm_lab.views.search import CONFIDENCE, MAX_VARIABLES, METHOD, SCORE, SIGNIFICANCE, run_search
from pgm_lab.views.truth import chosen_truth, variable_choice
from pgm_lab.visit import Visit

PART = Choice(
    "discovery_part",
    "Part",
    "Replay one search, change its penalty, or compare methods on many samples.",
    default="replay",
    options={"replay": "Replay", "penalty": "Penalty", "recovery": "Recovery"},
    in_view=True,
)
N_ROWS = replace(N_TRAIN, default=1000)
AS_CLASSES = Switch(
    "classes",
    "Show equivalence classes",
    "An edge that no amount of data could orient is drawn as a plain line, and is no mistake either way.",
    default=True,
)
PARENT_BOUND = Number(
    "parent_bound", "Bound on parents", "No variable may have more parents.", default=5, stops=range(1, 9)
)
SCORED_METHOD = replace(METHOD, options={name: title for name, title in METHOD.options.items() if name != "pc"})


def hidden_choice(truth: pgm.Network) -> Choice:
    help = "The learner never sees this column. Hide a common cause, and watch its effects get joined."
    return variable_choice("hidden", "Hide a variable", help, truth.variables)


def scene(visit: Visit) -> Scene:
    view = {"replay": _replay_scene, "penalty": _penalty_scene, "recovery": recovery.scene}[visit[PART]]
    return replace(view(visit), title="Discovery", tabs=Picker(PART))


def _replay_scene(visit: Visit) -> Scene:
    truth, unit, method = chosen_truth(visit, MAX_VARIABLES), visit.unit, visit[METHOD]
    hidden = visit[hidden_choice(truth)] or None
    options: dict[str, Any] = {"score": visit[SCORE], "equivalent_sample_size": visit[PRIOR]}
    options |= {"significance": visit[SIGNIFICANCE]} if method == "pc" else {"max_parents": visit[PARENT_BOUND]}
    replay = run_search(visit, method, truth)(
        pgm.search_replay, truth, n_train=visit[N_ROWS], method=method, **options, hidden=hidden, rng=visit[SEED]
    )
    confidence = (
        visit.later(pgm.edge_confidence, replay.train, method, **options, n_replicates=30, rng=visit[SEED])
        if visit[CONFIDENCE]
        else None
    )

    history = replay.result.history
    moves, last = np.arange(len(history)), len(history) - 1
    help = "The search, one move at a time."
    scrubber = Position("move", "Move", help, default=0 if visit.concealing else last, stops=range(len(history)))
    steps = visit.cached(_compared, replay, visit[AS_CLASSES])
    found = {frozenset(edge) for edge in replay.result.dag.edges}
    return Scene(
        "",
        "Press play to replay the search. Which edges does it get wrong, and why?",
        columns=[
            *_graphs(visit, truth, hidden, steps, confidence),
            Column(_progress_plots(replay, moves, unit), width=0.95),
        ],
        verdicts=[*(_reason(replay, step, unit) for step in range(last)), _outcome(replay, unit)],
        scrubber=Slider(scrubber, [f"{move} of {last}" for move in moves]),
        controls=[Slider(N_ROWS), Picker(METHOD), new_sample(visit)],
        notes=[
            *replay.result.conflicts[:2],
            *(
                [f"… and {counted(len(replay.result.conflicts) - 2, 'more conflict')}."]
                if replay.result.conflicts[2:]
                else []
            ),
        ],
        facts={
            "shd": replay.shd[-1],
            "n_train": len(replay.train),
            "stuck": replay.got_stuck,
            "joined": sorted(f"{a}-{b}" for pair in found for a in pair for b in pair - {a}),
            "lines": [f"{a} – {b}" for a, b in pgm.equivalence_class(replay.result.dag).undirected],
        },
        samples={"training": lambda: replay.train},
        model=lambda: pgm.fit(_as_dag(replay, visit[scrubber]), replay.train, equivalent_sample_size=visit[PRIOR]),
    )


def _as_dag(replay: SearchReplay, move: int) -> pgm.DAG:
    graph = replay.result.history[move].graph
    return replay.result.dag if graph.undirected else graph.to_dag()


def _compared(record: SearchReplay | PenaltyPath, as_classes: bool) -> list[list[Arrow]]:
    graphs = record.result.graphs if isinstance(record, SearchReplay) else record.dags
    return judged(graphs, record.true_dag, as_classes=as_classes)


def _graphs(
    visit: Visit,
    truth: pgm.Network,
    hidden: str | None,
    steps: list[list[Arrow]],
    confidence: EdgeConfidence | None = None,
) -> list[Column]:
    as_classes = visit[AS_CLASSES]
    true_arrows = [Arrow(*edge) for edge in truth.dag.edges]
    if as_classes and not hidden:
        true_class = pgm.equivalence_class(truth.dag)
        true_arrows = [Arrow(*edge) for edge in true_class.directed] + [
            Arrow(*edge, directed=False) for edge in true_class.undirected
        ]
    if confidence:
        weights = {frozenset(edge[:2]): edge.confidence for edge in confidence.edges}
        steps = [
            [a if a.kind == "missing" else a._replace(weight=weights.get(frozenset(a[:2]), 0.0)) for a in step]
            for step in steps
        ]
    nodes = {hidden: Node(["hidden"])} if hidden else {}
    kinds = ["correct", "misoriented" if as_classes else "reversed", "spurious", "missing"]
    lines = "no data can orient a line" if as_classes and not hidden else ""
    return [
        Column(
            [Graph("truth", "Truth", truth.dag, [true_arrows], nodes, scale=lines, is_truth=not hidden)], width=0.95
        ),
        Column(
            [
                Graph(
                    "graph",
                    "Learned",
                    truth.dag,
                    steps,
                    nodes,
                    scale="thick edges return in resamples" if confidence else "",
                    legend=kinds,
                )
            ]
        ),
    ]


def _progress_plots(replay: SearchReplay, moves: np.ndarray, unit: Unit) -> list[Plot]:
    axis, n_rows = Axis("Move"), len(replay.train)
    scores = np.array([step.score for step in replay.result.history], dtype=float)
    plots = []
    if np.isfinite(scores).sum() > 1:
        lines = [
            Line("Search", "train", unit(scores) / n_rows, readout="score"),
            Line("True graph", "guide", np.full(len(moves), unit(replay.true_score) / n_rows)),
        ]
        plots.append(Plot("score", "Score", f"{unit.name}/row, higher is better", moves, lines, axis))
    return [*plots, *_distance_plots(replay, moves, axis, unit)]


def _distance_plots(
    record: SearchReplay | PenaltyPath, x: np.ndarray, axis: Axis, unit: Unit, marks: Sequence[int] = ()
) -> list[Plot]:
    kl = unit(np.array(record.kl, dtype=float))
    shd = Line("SHD", "a", record.shd, readout="shd")
    plots = [Plot("shd", "Wrong edges", "fewer is better", x, [shd], axis, Axis(from_zero=True), show="{:.0f}".format)]
    if not np.isnan(kl).all():
        named = [Mark(name, "b", x[step], kl[step]) for name, step in zip(("AIC", "BIC"), marks, strict=False)]
        plots.insert(
            0,
            Plot(
                "kl",
                "KL",
                per_row(unit),
                x,
                [Line("KL", "truth", kl, readout="kl")],
                axis,
                Axis(from_zero=True),
                marks=named,
            ),
        )
    return plots


def _reason(replay: SearchReplay, move: int, unit: Unit) -> str:
    step = replay.result.history[move]
    gain = f" The score {'rises' if step.gain > 0 else 'falls'} by {unit.say(abs(step.gain))}." if step.gain else ""
    return f"Move {move}: {step.reason}{gain}"


def _outcome(replay: SearchReplay, unit: Unit) -> str:
    wrong, found = counted(replay.shd[-1], "wrong edge"), replay.result.score
    if replay.hidden:
        spurious = [
            edge for edge in pgm.compare_graphs(replay.result.dag, replay.true_dag).edges if edge.status == "spurious"
        ]
        pairs = ", ".join(f"{edge.parent}–{edge.child}" for edge in spurious[:3]) + ", …" * (len(spurious) > 3)
        result = f"joins {pairs}, which the truth does not join" if spurious else "adds no spurious edge"
        return f"With {replay.hidden} hidden: the search {result}; KL is undefined, as the model lacks a variable."
    if not replay.shd[-1]:
        return "Recovered: the result is equivalent to the true graph, which is all that data can show."
    if found is None or replay.result.method == "pc":
        return (
            f"The tests erred: the result has {wrong}, because independence tests on {len(replay.train):,} rows can "
            "go either way."
        )
    gap = unit.say(abs(replay.true_score - found))
    if replay.got_stuck:
        why = "A tree is too simple" if replay.result.method == "chow_liu" else "The search got stuck"
        return f"{why}: the result has {wrong}, and the true graph scores {gap} higher on these same rows."
    return f"The data prefers another graph: the result has {wrong}, yet it scores {gap} higher than the true graph."


def _penalty_scene(visit: Visit) -> Scene:
    truth, unit, method = chosen_truth(visit, MAX_VARIABLES), visit.unit, visit[SCORED_METHOD]
    hidden = visit[hidden_choice(truth)] or None
    settings = {
        "equivalent_sample_size": visit[PRIOR],
        "max_parents": visit[PARENT_BOUND],
        "hidden": hidden,
        "rng": visit[SEED],
    }
    path = visit.run_long(pgm.penalty_path, truth, n_train=visit[N_ROWS], method=method, **settings)
    names = {0: "none", path.aic_step: "AIC", path.bic_step: "BIC"}
    steps = np.arange(len(path.penalties))
    prices = [f"{unit.say(price)} a parameter" if price else "0" for price in path.penalties]
    help = (
        "What the score charges for each free parameter. AIC charges 1 nat, and BIC half the logarithm of the sample "
        "size."
    )
    scrubber = Number("penalty_step", "Penalty", help, default=path.bic_step, stops=range(len(steps)))
    ticks = {float(step): names.get(step, number(unit(path.penalties[step]))) for step in [*names, len(steps) - 1]}
    plots = _distance_plots(
        path, steps, Axis(f"Penalty ({unit.name} a parameter)", ticks=ticks), unit, (path.aic_step, path.bic_step)
    )
    return Scene(
        "",
        "Drag Penalty, from the densest graph allowed to the empty one.",
        columns=[
            *_graphs(visit, truth, hidden, visit.cached(_compared, path, visit[AS_CLASSES])),
            Column(plots, width=0.95),
        ],
        verdicts=[_penalty_verdict(path, step, names.get(step)) for step in range(len(steps))],
        scrubber=Slider(
            scrubber, [price + (f" ({names[step]})" if step in names else "") for step, price in enumerate(prices)]
        ),
        controls=[Slider(N_ROWS), Picker(SCORED_METHOD), new_sample(visit)],
        samples={"training": lambda: path.train},
        model=lambda: pgm.fit(path.dags[visit[scrubber]], path.train, equivalent_sample_size=visit[PRIOR]),
    )


def _penalty_verdict(path: PenaltyPath, step: int, name: str | None) -> str:
    counts = pgm.compare_graphs(path.dags[step], path.true_dag).counts
    spurious, missing = counts["spurious"], counts["missing"]
    lead = "Too lenient" if spurious > missing else "Strict" if missing > spurious else "Balanced"
    price = {None: "this penalty", "none": "no penalty"}.get(name, f"{name}'s penalty")
    return (
        f"{lead}: with {price} the search keeps {counted(len(path.dags[step].edges), 'edge')}, {spurious} of them "
        f"spurious, and misses {counted(missing, 'true one')}."
    )
