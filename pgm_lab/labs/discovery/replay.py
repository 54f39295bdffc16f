"""One search, move by move, and why it ends where it does."""

from typing import Any

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.discovery import SearchReplay
from pgm_lab.bench import Bench
from pgm_lab.labs.discovery.pictures import distance_plots, graph_columns, judged_steps
from pgm_lab.labs.discovery.settings import AS_CLASSES, N_ROWS, PARENT_BOUND, REPLAYED_SCORE, hidden_choice
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.plot import Line, Plot
from pgm_lab.parts.search import CONFIDENCE, METHOD, SIGNIFICANCE
from pgm_lab.scene import Column, Picker, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Position
from pgm_lab.settings.shared import PRIOR, SEED
from pgm_lab.units import Unit, counted


def scene(bench: Bench) -> Scene:
    truth, unit, method = bench.truth, bench.unit, bench[METHOD]
    hidden = bench[hidden_choice(truth)] or None
    options: dict[str, Any] = {"score": bench[REPLAYED_SCORE], "equivalent_sample_size": bench[PRIOR]}
    options |= {"significance": bench[SIGNIFICANCE]} if method == "pc" else {"max_parents": bench[PARENT_BOUND]}
    replay = bench.run(
        pgm.search_replay, truth, n_train=bench[N_ROWS], method=method, **options, hidden=hidden, rng=bench[SEED]
    )
    confidence = (
        bench.later(pgm.edge_confidence, replay.train, method, **options, n_replicates=30, rng=bench[SEED])
        if bench[CONFIDENCE]
        else None
    )

    history = replay.result.history
    moves, last = np.arange(len(history)), len(history) - 1
    help = "The search, one move at a time."
    scrubber = Position("move", "Move", help, default=0 if bench.concealing else last, stops=range(len(history)))
    steps = bench.remembered(judged_steps, replay, bench[AS_CLASSES])
    found = {frozenset(edge) for edge in replay.result.dag.edges}
    return Scene(
        columns=[
            *graph_columns(bench, truth, hidden, steps, confidence),
            Column(_progress_plots(replay, moves, unit), width=0.95),
        ],
        verdicts=[*(_reason(replay, step, unit) for step in range(last)), _outcome(replay, unit)],
        scrubber=Slider(scrubber, [f"{move} of {last}" for move in moves]),
        controls=[Slider(N_ROWS), Picker(METHOD), new_sample(bench)],
        hint="Press play to replay the search. Which edges does it get wrong, and why?",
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
        model=lambda: pgm.fit(_as_dag(replay, bench[scrubber]), replay.train, equivalent_sample_size=bench[PRIOR]),
    )


def _as_dag(replay: SearchReplay, move: int) -> pgm.DAG:
    graph = replay.result.history[move].graph
    return replay.result.dag if graph.undirected else graph.to_dag()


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
    return [*plots, *distance_plots(replay, moves, axis, unit)]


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
