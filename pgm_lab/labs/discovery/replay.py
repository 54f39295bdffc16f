"""One search, move by move, and why it ends where it does."""

from typing import Any

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.discovery import SearchReplay
from pgm_core.learning.limits import can_be_fitted, largest_table
from pgm_lab.bench import Bench
from pgm_lab.labs.discovery.conclusion import conclusion
from pgm_lab.labs.discovery.pictures import distance_plots, graph_columns, judged_steps
from pgm_lab.labs.discovery.settings import (
    AS_CLASSES,
    N_ROWS,
    PARENT_BOUND,
    REPLAYED_METHOD,
    REPLAYED_SCORE,
    hidden_choice,
)
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.plot import Line, Plot
from pgm_lab.parts.search import CONFIDENCE, SIGNIFICANCE, fitted_on_request
from pgm_lab.scene import Column, Outcome, Picker, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Position
from pgm_lab.settings.shared import PRIOR, SEED
from pgm_lab.units import Unit, counted


def scene(bench: Bench) -> Scene:
    truth, unit, method = bench.truth, bench.unit, bench[REPLAYED_METHOD]
    hidden = bench[hidden_choice(truth)] or None
    options: dict[str, Any] = {"score": bench[REPLAYED_SCORE], "equivalent_sample_size": bench[PRIOR]}
    options |= {"significance": bench[SIGNIFICANCE]} if method == "pc" else {"max_parents": bench[PARENT_BOUND]}
    experiment = {"hidden": hidden, "as_classes": bench[AS_CLASSES], "rng": bench[SEED]}
    replay = bench.run(pgm.search_replay, truth, n_train=bench[N_ROWS], method=method, **options, **experiment)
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
        verdicts=[
            *(_reason(replay, step, unit) for step in range(last)),
            conclusion(replay, options.get("max_parents"), unit),
        ],
        scrubber=Slider(scrubber, [f"{move} of {last}" for move in moves]),
        controls=[Slider(N_ROWS), Picker(REPLAYED_METHOD), new_sample(bench)],
        hint="Press play to replay the search. Which edges does it get wrong, and why?",
        notes=_notes(replay),
        outcome=Outcome("Wrong edges in the result", str(replay.shd[-1])),
        facts={
            "shd": replay.shd[-1],
            "n_train": len(replay.train),
            "stuck": replay.got_stuck,
            "joined": sorted(f"{a}-{b}" for pair in found for a in pair for b in pair - {a}),
            "lines": [f"{a} – {b}" for a, b in pgm.equivalence_class(replay.result.dag).undirected],
        },
        samples={"training": lambda: replay.train},
        model=fitted_on_request(_as_dag(replay, bench[scrubber]), replay.train, bench[PRIOR]),
    )


def _notes(replay: SearchReplay) -> list[str]:
    notes = list(replay.result.conflicts)
    if len(notes) > 2:
        notes = [f"{notes[0]} There are {counted(len(notes) - 1, 'more conflict')}."]
    if not can_be_fitted(replay.result.dag, replay.train):
        n_cells = largest_table(replay.result.dag, replay.train)
        notes.append(f"There is no KL here: this graph has a table of {n_cells:,} cells, which is too large to fit.")
    return notes


def _as_dag(replay: SearchReplay, move: int) -> pgm.DAG:
    graph = replay.result.history[move].graph
    return replay.result.dag if graph.undirected else graph.to_dag()


def _progress_plots(replay: SearchReplay, moves: np.ndarray, unit: Unit) -> list[Plot]:
    axis, n_rows = Axis("Move"), len(replay.train)
    scores = np.array([step.score for step in replay.result.history], dtype=float)
    plots = []
    if np.isfinite(scores).sum() > 1:
        lines = [Line("Search", "train", unit(scores) / n_rows, readout="score")]
        if not replay.hidden:  # without one of its variables, the true graph is no longer the truth
            lines.append(Line("True graph", "guide", np.full(len(moves), unit(replay.true_score) / n_rows)))
        plots.append(Plot("score", "Score", f"{unit.name}/row, higher is better", moves, lines, axis))
    return [*plots, *distance_plots(replay, moves, axis, unit)]


def _reason(replay: SearchReplay, move: int, unit: Unit) -> str:
    step = replay.result.history[move]
    gain = (
        f" The score {'rises' if step.gain > 0 else 'falls'} by {unit.say(abs(step.gain))} in all." if step.gain else ""
    )
    return f"Move {move}: {step.reason}{gain}"
