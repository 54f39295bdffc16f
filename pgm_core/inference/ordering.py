"""In which order to eliminate the variables (Koller and Friedman, section 9.4.3).

Any order gives the same answer, but the tables on the way can differ in size by many powers of ten.
"""

import heapq
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

from pgm_core.arrays import MAX_AXES, MAX_CELLS
from pgm_core.errors import TooLargeError


def elimination_order(
    scopes: Iterable[Sequence[str]], sizes: dict[str, int], keep: Collection[str] = (), *, last: Collection[str] = ()
) -> dict[str, int]:
    """Plan the elimination: the variables in order, each with the cells of its step. Refuse a step too large.

    Removing a variable leaves one table over all its neighbours. Next is always the variable that makes
    the fewest new links between them (the min-fill rule) per neighbour, then the one with the smallest table.
    The variables in `last` go after all others, and those in `keep` do not go.
    """
    graph = _Neighbourhoods(sizes)
    for scope in scopes:
        if len(scope) > 1:
            graph.connect(scope)

    def cost(name: str) -> tuple[bool, float, int, str]:
        return name in last, graph.missing_links[name] / (len(graph.neighbours[name]) or 1), graph.n_cells[name], name

    waiting = {name: cost(name) for name in sizes if name not in keep}
    queue = sorted(waiting.values())
    order = {}
    while waiting:
        _, _, n_cells, name = entry = heapq.heappop(queue)
        if waiting.get(name) is not entry:
            continue  # its cost has changed since it was queued
        if n_cells > MAX_CELLS or len(graph.neighbours[name]) >= MAX_AXES:
            raise TooLargeError(
                f"Exact inference would need a table of {n_cells:,} cells over {len(graph.neighbours[name]) + 1} "
                f"variables to sum out {name}, and the limit is {MAX_CELLS:,} cells and {MAX_AXES} variables. Use a "
                "sparser network, or estimate from a large sample."
            )
        order[name] = n_cells
        del waiting[name]
        for other in graph.remove(name):
            if other in waiting:
                waiting[other] = cost(other)
                heapq.heappush(queue, waiting[other])
    return order


def cells_in_order(scopes: Iterable[Sequence[str]], sizes: dict[str, int], order: Iterable[str]) -> dict[str, int]:
    """The cells of each step of an order that is given."""
    graph, cells = _Neighbourhoods(sizes), {}
    for scope in scopes:
        graph.connect(scope)
    for name in order:
        cells[name] = graph.n_cells[name]
        graph.remove(name)
    return cells


class _Neighbourhoods:
    """Which variables share a factor, with what it would cost to remove each one kept up to date."""

    def __init__(self, sizes: dict[str, int]) -> None:
        self.sizes = sizes
        self.neighbours: dict[str, set[str]] = {name: set() for name in sizes}
        self.missing_links = dict.fromkeys(sizes, 0)  # pairs of a variable's neighbours that are not neighbours
        self.n_cells = dict(sizes)  # of the table over a variable and its neighbours

    def connect(self, scope: Iterable[str]) -> set[str]:
        """Make the variables all neighbours of each other. Return those whose missing links this supplies."""
        neighbours, missing_links = self.neighbours, self.missing_links
        witnesses: set[str] = set()
        for one, other in combinations(scope, 2):
            if other not in neighbours[one]:
                witnesses |= (common := neighbours[one] & neighbours[other])
                for name in common:
                    missing_links[name] -= 1
                for name, newcomer in (one, other), (other, one):
                    missing_links[name] += len(neighbours[name]) - len(common)
                    neighbours[name].add(newcomer)
                    self.n_cells[name] *= self.sizes[newcomer]
        return witnesses

    def remove(self, name: str) -> set[str]:
        """Connect the variable's neighbours and drop it. Return the variables whose cost has changed."""
        around = self.neighbours[name]
        changed = around | self.connect(around) if self.missing_links[name] else around
        for other in around:
            self.missing_links[other] -= len(self.neighbours[other]) - len(around)
            self.neighbours[other].remove(name)
            self.n_cells[other] //= self.sizes[name]
        return changed
