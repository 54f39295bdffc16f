"""The first half of PC: which pairs are joined at all?

A pair is unjoined if some set of neighbours makes it independent. Sets are tried by size: none, one, two and so
on. Within one size the neighbours stay as they were at its start, so the order of the pairs does not matter
(the *stable* variant of Colombo and Maathuis, 2014).
"""

import math
from collections.abc import Iterator
from itertools import combinations, count, islice, zip_longest
from typing import NamedTuple

from pgm_core.learning.search.constraints import Constraints
from pgm_core.learning.search.independence import GTest
from pgm_core.models.dag import Edge
from pgm_core.models.dataset import Dataset

MOST_SETS = 250  # per size and end of a pair; around a variable with thirty neighbours there would be millions

Pair = tuple[int, int]


class Separation(NamedTuple):
    """The test that removed an edge."""

    pair: Edge
    given: tuple[str, ...]
    p_value: float


def find_skeleton(data: Dataset, constraints: Constraints, significance: float) -> tuple[list[Edge], list[Separation]]:
    """The pairs that may be joined, and the separations found among them, smallest sets first."""
    names = sorted(data.variables)  # so that the order of the columns does not matter either
    test = GTest(data.select(names))
    required, forbidden = set(map(frozenset, constraints.required.edges)), set(constraints.forbidden)
    joined: dict[Pair, Edge] = {}
    for (x, one), (y, other) in combinations(enumerate(names), 2):
        fits = test.counter.n_cells([x, y]) <= constraints.max_cells
        if frozenset([one, other]) in required or (fits and not {(one, other), (other, one)} <= forbidden):
            joined[x, y] = one, other
    start, separations = list(joined.values()), []
    strength: list[dict[int, float]] = [{} for _ in names]  # G of each joined pair on its own
    for x, y in joined:
        strength[x][y] = strength[y][x] = 0.0

    for size in count():
        neighbours = [dict(own) for own in strength]
        untried = {
            pair: _candidate_sets(pair, size, neighbours, test.counter.sizes, constraints.max_cells)
            for pair, edge in joined.items()
            if frozenset(edge) not in required
        }
        # Every open pair tries its next few sets, then twice as many. Most need only the first.
        for attempt in count():
            questions = [(*given, *pair) for pair, sets in untried.items() for given in islice(sets, 2**attempt)]
            if not questions:
                break
            statistics, p_values = test(questions)
            for (*given, x, y), g, p_value in zip(questions, statistics.tolist(), p_values.tolist(), strict=True):
                if p_value > significance and (x, y) in joined:
                    separations.append(Separation(joined.pop((x, y)), tuple(names[u] for u in given), p_value))
                    del untried[x, y], strength[x][y], strength[y][x]
                elif not size:
                    strength[x][y] = strength[y][x] = round(g, 6)
        if not attempt:
            break
    return start, separations


def _candidate_sets(
    pair: Pair, size: int, neighbours: list[dict[int, float]], n_states: list[int], max_cells: int
) -> Iterator[tuple[int, ...]]:
    """Sets of neighbours of either end. Those tied most strongly to both ends come first."""
    if not size:
        yield ()
        return
    x, y = pair
    of_x, of_y = neighbours[x], neighbours[y]
    ranked = sorted((-min(of_x.get(u, 0), of_y.get(u, 0)), u) for u in (of_x.keys() | of_y.keys()) - {x, y})
    room = max_cells // (n_states[x] * n_states[y])
    sides = [islice(_subsets([u for _, u in ranked if u in own], size), MOST_SETS) for own in (of_x, of_y)]
    seen = set()
    for one_of_each in zip_longest(*sides):
        for given in one_of_each:
            if given and given not in seen and math.prod([n_states[u] for u in given]) <= room:
                seen.add(given)
                yield given


def _subsets(ranked: list[int], size: int) -> Iterator[tuple[int, ...]]:
    """Every subset of the first k variables comes before any that needs the next one."""
    for index, last in enumerate(ranked):
        for rest in combinations(ranked[:index], size - 1):
            yield (*rest, last)
