"""The parts that show a path of nested models: its slider, its axis, its graph and a variable's table."""

from bisect import bisect_right

import numpy as np

import pgm_core as pgm
from pgm_core.arrays import Floats, first_best
from pgm_core.learning.path import ModelPath
from pgm_core.models.equivalence import PDAG
from pgm_lab.bench import Bench
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.graph import KINDS, Arrow, Graph, judged
from pgm_lab.panels.table import Table
from pgm_lab.parts.microscope import LEGEND, selectable, table_sheet
from pgm_lab.parts.truth import variable_choice
from pgm_lab.scene import Outcome, Panel, Slider
from pgm_lab.settings.kinds import Choice, Number
from pgm_lab.settings.shared import PRIOR
from pgm_lab.units import counted

AXIS = Choice(
    "axis",
    "Measure complexity in",
    "Each new parent multiplies a table's size, so parameters grow much faster than edges.",
    default="edges",
    options={"edges": "edges", "parameters": "parameters"},
    in_view=True,
    only_shows=True,
)


def complexity_slider(path: ModelPath, default: int) -> Slider:
    help = "Each step adds the edge that buys the most training likelihood per added parameter."
    captions = [
        f"{counted(step, 'edge')}, {counted(d, 'parameter')}" for step, d in enumerate(path.n_parameters.tolist())
    ]
    return Slider(Number("step", "Model complexity", help, default, stops=range(len(path))), captions)


def complexity_axis(bench: Bench, path: ModelPath) -> tuple[Floats, Axis]:
    if bench[AXIS] == "edges":
        return np.arange(len(path), dtype=float), Axis("Model complexity (edges)")
    return path.n_parameters.astype(float), Axis("Model complexity (free parameters)", log=True)


def path_panels(bench: Bench, path: ModelPath, train: pgm.Dataset, truth: pgm.Network | None) -> list[Panel]:
    """The learned graph at each step, and under it the table of the variable that was clicked."""
    variable = bench[variable_choice("variable", "Variable", "Whose table to show.", train.variables)]
    graphs = [PDAG(train.variables, path.edges[:step]) for step in range(len(path))]
    graph = Graph(
        "graph",
        "Learned graph",
        frame=truth.dag if truth else path.dag(min(len(path) - 1, len(train.variables))),
        steps=judged(graphs, truth.dag) if truth else [[Arrow(*edge) for edge in graph.directed] for graph in graphs],
        nodes=selectable(train.variables, variable),
        hint="click a variable to see its table",
        opens="table",
        legend=list(KINDS) if truth else (),
        height=1.5,
    )
    if not variable:
        return [graph]
    families = path.families(variable)
    table = Table(
        "table",
        f"Table of {variable}",
        sheets=[table_sheet(family, train, bench[PRIOR], truth) for family in families.values()],
        sheet_at=[bisect_right(list(families), step) - 1 for step in range(len(path))],
        scale=LEGEND if truth else "estimate, and count out of the row's total",
        close={"variable": ""},
    )
    return [graph, table]


def best_model(kl: Floats, where: str = "") -> Outcome | None:
    """The model of a path that is nearest the truth, unless all are infinitely far."""
    best = first_best(-kl)
    return Outcome(f"Best model{where}", str(best), "edge" if best == 1 else "edges") if np.isfinite(kl[best]) else None
