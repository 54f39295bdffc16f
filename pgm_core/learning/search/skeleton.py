"""The first half of PC: which pairs are joined at all?

A pair is unjoined if some set of neighbours makes it independent. Sets are tried by size: none, one, two and so
on. Within one size the neighbours stay as they were at its start, so the order of the pairs does not matter
(the *stable* variant of Colombo and Maathuis, 2014).
"""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, zip_longest
from typing import NamedTuple

from pgm_core.learning.search.constraints import Constraints
from pgm_core.learning.search.independence import GTest, critical_value
from pgm_core.models.dag import Edge
from pgm_core.models.source import Source

MOST_SETS = 250  # per size and end of a pair; around a variable with thirty neighbours there would be millions

Pair = tuple[int, int]


class Separation(NamedTuple):
    """The test that removed an edge."""

    pair: Edge
    given: tuple[str, ...]
    p_value: float


class Skeleton:
    """Starts from every pair that may be joined. `separations` lists the edges removed, smallest sets first."""

    def __init__(self, data: Source, constraints: Constraints, significance: float) -> None:
        self.names = sorted(data.variables)  # so that the order of the columns does not matter either
        self.test = GTest(data, self.names)
        self.sizes = self.test.counter.sizes
        self.significance, self.max_cells = significance, constraints.max_cells
        self.start: list[Edge] = []
        self.separations: list[Separation] = []
        self.removable: dict[Pair, None] = {}
        self.neighbours: list[set[int]] = [set() for _ in self.names]
        self.strength = [[math.inf] * len(self.names) for _ in self.names]  # G of each pair on its own, once known

        required, forbidden = set(constraints.required.edges), set(constraints.forbidden)
        for (x, one), (y, other) in combinations(enumerate(self.names), 2):
            if (one, other) not in required and (other, one) not in required:
                ruled_out = (one, other) in forbidden and (other, one) in forbidden
                if ruled_out or self.sizes[x] * self.sizes[y] > self.max_cells:
                    continue
                self.removable[x, y] = None
            self.start.append((one, other))
            self.neighbours[x].add(y)
            self.neighbours[y].add(x)

    def thin(self) -> None:
        """Remove every edge whose ends some set separates."""
        self._ask(list(self.removable))
        for size in range(1, len(self.names) - 1):
            stable = [own.copy() for own in self.neighbours]
            untried = {
                (x, y): self._candidate_sets(x, y, size, stable)
                for x, y in self.removable
                if max(len(stable[x]), len(stable[y])) > size
            }
            if not untried:
                return
            n_sets = size**2  # each pair tries its first few sets, then more and more; most need only the first
            while questions := [(*given, *pair) for pair, sets in untried.items() for given in islice(sets, n_sets)]:
                self._ask(questions)
                untried = {pair: sets for pair, sets in untried.items() if pair in self.removable}
                n_sets *= 3

    def _ask(self, questions: Sequence[tuple[int, ...]]) -> None:
        statistics, p_values = self.test(questions)
        names = self.names
        for (*given, x, y), g, p_value in zip(questions, statistics.round(6).tolist(), p_values.tolist(), strict=True):
            if not given:
                self.strength[x][y] = self.strength[y][x] = g
            if p_value > self.significance and (x, y) in self.removable:
                del self.removable[x, y]
                self.neighbours[x].remove(y)
                self.neighbours[y].remove(x)
                self.separations.append(Separation((names[x], names[y]), tuple([names[u] for u in given]), p_value))

    def _candidate_sets(self, x: int, y: int, size: int, neighbours: list[set[int]]) -> Iterator[tuple[int, ...]]:
        """Sets of neighbours of either end. Those tied most strongly to both ends come first."""
        sizes, of_x, of_y = self.sizes, self.strength[x], self.strength[y]
        room = self.max_cells // (sizes[x] * sizes[y])
        around = (neighbours[x] | neighbours[y]) - {x, y}
        ties = sorted([(-of_x[u] if of_x[u] < of_y[u] else -of_y[u], u) for u in around])  # the weaker of the two
        if size == 1:
            # Given u, G is at least G(x, y) - min(G(x, u), G(y, u)). If even that rejects, the test is not needed.
            freedom = (sizes[x] - 1) * (sizes[y] - 1)
            for minus_tie, u in ties:
                if sizes[u] <= room and of_x[y] + minus_tie < critical_value(freedom * sizes[u], self.significance) + 1:
                    yield (u,)
            return
        sides = [islice(_subsets([u for _, u in ties if u in neighbours[end]], size), MOST_SETS) for end in (x, y)]
        seen = set()
        for given in chain.from_iterable(zip_longest(*sides)):
            if given and given not in seen and self.test.counter.n_cells(given) <= room:
                seen.add(given)
                yield given


def _subsets(ranked: list[int], size: int) -> Iterator[tuple[int, ...]]:
    """Every subset of the first k variables comes before any that needs the next one."""
    for index, last in enumerate(ranked):
        for rest in combinations(ranked[:index], size - 1):
            yield (*rest, last)
