"""Where a graph's variables go: in rows, parents above children, related variables near one another."""

import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

import networkx as nx

from pgm_core import DAG
from pgm_core.models.dag import Edge

Rows = list[list[tuple[str, float]]]  # from the top; each variable with its x between 0 and 1


def layered(dag: DAG) -> Rows:
    return _layered(dag.variables, dag.edges)


@lru_cache(maxsize=64)
def _layered(variables: tuple[str, ...], edges: tuple[Edge, ...]) -> Rows:
    dag = DAG(variables, edges)
    width = max(3, round(0.8 * math.sqrt(len(variables))))
    from_the_bottom = _rows(DAG(variables, [(child, parent) for parent, child in edges]), width)[::-1]
    rows = min(_rows(dag, width), from_the_bottom, key=lambda rows: _stretch(rows, edges))
    if len(rows) == len(variables) > 3:
        return _ring(dag.topological_order)  # in one column, every edge would hide the others
    neighbours = {name: [a if b == name else b for a, b in edges if name in (a, b)] or [name] for name in variables}
    x = {name: (place + 0.5) / len(row) for row in rows for place, name in enumerate(row)}
    gap = 1 / max(2, *map(len, rows))
    for sweep in range(12):  # down and up in turn, each variable drawn towards its neighbours
        for row in rows[:: 1 if sweep % 2 else -1]:
            wanted = {name: fmean(x[other] for other in neighbours[name]) for name in row}
            row.sort(key=wanted.__getitem__)
            x.update(zip(row, _spread([wanted[name] for name in row], gap), strict=True))
    return [[(name, round(x[name], 3)) for name in row] for row in rows]


def _rows(dag: DAG, width: int) -> list[list[str]]:
    """Fill rows from the top, the variables with the longest line of descendants first."""
    graph = dag.to_networkx()
    layers = nx.topological_generations(graph.reverse())
    children, depth_below = graph.succ, {name: depth for depth, layer in enumerate(layers) for name in layer}
    row_of: dict[str, int] = {}
    rows: list[list[str]] = []
    while len(row_of) < len(dag.variables):
        ready = [name for name in dag.variables if name not in row_of and row_of.keys() >= set(dag.parents[name])]
        rows.append(sorted(ready, key=lambda name: -depth_below[name])[:width])
        row_of.update(dict.fromkeys(rows[-1], len(rows) - 1))
    for name in reversed(dag.topological_order):  # then lower a variable towards its children, if edges get shorter
        if len(children[name]) > len(dag.parents[name]):
            lowest = min(row_of[child] for child in children[name]) - 1
            free = next((row for row in range(lowest, row_of[name], -1) if len(rows[row]) < width), row_of[name])
            rows[row_of[name]].remove(name)
            rows[free].append(name)
            row_of[name] = free
    return [row for row in rows if row]


def _stretch(rows: list[list[str]], edges: Sequence[Edge]) -> int:
    """Long edges are the hard ones to follow."""
    row_of = {name: index for index, row in enumerate(rows) for name in row}
    return sum((row_of[child] - row_of[parent]) ** 2 for parent, child in edges)


def _spread(wanted: Sequence[float], gap: float) -> list[float]:
    """Positions near the wanted ones that are `gap` apart: the mean of pushing right and pushing left."""
    places = range(len(wanted))
    right = [max(wanted[j] + (i - j) * gap for j in places[: i + 1]) for i in places]
    left = [min(wanted[j] - (j - i) * gap for j in places[i:]) for i in places]
    return [min(max((right[i] + left[i]) / 2, (i + 0.5) * gap), 1 - (len(wanted) - i - 0.5) * gap) for i in places]


def _ring(names: Sequence[str]) -> Rows:
    first, *rest = names
    pairs = [rest[start : start + 2] for start in range(0, len(rest), 2)]
    return [[(first, 0.5)], *(list(zip(pair, (0.15, 0.85) if pair[1:] else (0.5,), strict=True)) for pair in pairs)]
