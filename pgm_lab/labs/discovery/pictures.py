"""The true and the learned graph side by side, and how far apart they are."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.discovery import PenaltyPath, SearchReplay, true_graph
from pgm_core.experiments.recovery import EdgeConfidence
from pgm_lab.bench import Bench
from pgm_lab.labs.discovery.settings import AS_CLASSES
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.graph import ABOUT_LINES, Arrow, Graph, Node, as_arrows, plain_arrows
from pgm_lab.panels.plot import Line, Mark, Plot
from pgm_lab.parts.losses import per_row
from pgm_lab.scene import Column
from pgm_lab.units import Unit


def judged_steps(record: SearchReplay | PenaltyPath, as_classes: bool) -> list[list[Arrow]]:
    return as_arrows(record.comparisons, as_classes=as_classes)


def graph_columns(
    bench: Bench,
    truth: pgm.Network,
    hidden: str | None,
    steps: list[list[Arrow]],
    confidence: EdgeConfidence | None = None,
) -> list[Column]:
    as_classes = bench[AS_CLASSES]
    true_arrows = plain_arrows(true_graph(truth, as_classes=as_classes))
    if confidence:
        weights = {frozenset(edge[:2]): edge.confidence for edge in confidence.edges}
        steps = [
            [a if a.kind == "missing" else a._replace(weight=weights.get(frozenset(a[:2]), 0.0)) for a in step]
            for step in steps
        ]
    nodes = {hidden: Node(["hidden"])} if hidden else {}
    kinds = ["correct", "misoriented" if as_classes else "reversed", "spurious", "missing"]
    kinds += ["undecided"] if any(arrow.kind == "undecided" for arrow in steps[0]) else []
    lines = ABOUT_LINES if as_classes else ""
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


def distance_plots(
    record: SearchReplay | PenaltyPath, x: np.ndarray, axis: Axis, unit: Unit, marks: Sequence[int] = ()
) -> list[Plot]:
    kl = unit(np.array(record.kl, dtype=float))
    shd = Line("Wrong", "a", record.shd, readout="shd")
    plots = [Plot("shd", "Wrong edges", "fewer is better", x, [shd], axis, Axis(from_zero=True), show="{:.0f}".format)]
    if not np.isnan(kl).all():
        line = Line("KL", "truth", kl, readout="kl")
        plots.insert(0, Plot("kl", "KL", per_row(unit), x, [line], axis, Axis(from_zero=True)))
    y = np.asarray(plots[0].lines[0].y)
    named = [Mark(name, "b", x[step], y[step]) for name, step in zip(("AIC", "BIC"), marks, strict=False)]
    return [replace(plots[0], marks=named), *plots[1:]]
