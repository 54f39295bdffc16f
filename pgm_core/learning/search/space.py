"""The families that a score-based search may use, each counted once.

Variables are numbered as in the data. A set of them is an integer with one bit per variable, so `parents | 1 << p`
adds p, and `parents & ~allowed` is 0 when all of the parents are allowed.
"""

import copy
import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.learning.scores import FamilyScorer
from pgm_core.learning.search.constraints import Constraints
from pgm_core.learning.search.result import HistoryEntry
from pgm_core.models.dag import Edge
from pgm_core.models.equivalence import PDAG

ROUNDING = 1e-11  # per row, counted or from the prior


def members(variables: int) -> list[int]:
    """The variables in a set, in order."""
    found = []
    while variables:
        lowest = variables & -variables
        found.append(lowest.bit_length() - 1)
        variables ^= lowest
    return found


class SearchSpace:
    """Family scores within the constraints. A family that breaks one scores -inf."""

    def __init__(self, scorer: FamilyScorer, constraints: Constraints) -> None:
        self.scorer = scorer
        self.counter = scorer.counter
        self.constraints = constraints
        self.penalty = scorer.penalty
        self.names = scorer.data.variables
        self.max_parents = len(self.names) if constraints.max_parents is None else constraints.max_parents
        prior_rows = scorer.equivalent_sample_size if scorer.score == "bdeu" else 0
        self.tolerance = ROUNDING * (scorer.data.n_rows + prior_rows + 100)  # scores this close are equal

        position, varies = self.counter.position, self.counter.n_states > 1
        self.required = [sum(1 << position[p] for p in constraints.required.parents[name]) for name in self.names]
        self.may_add = np.outer(varies, varies)  # [child, parent]
        np.fill_diagonal(self.may_add, False)
        for parent, child in constraints.forbidden:
            self.may_add[position[child], position[parent]] = False

        self.cells_counted = 0  # a measure of work that is the same on every machine
        self._n_states = self.counter.n_states.astype(float)
        # By (child, parents): the fit, or one per new parent, and the family's own number of parameters.
        self._families: dict[tuple[int, int], tuple[float, int]] = {}
        self._extensions: dict[tuple[int, int], tuple[Floats, int]] = {}

    def with_penalty(self, penalty: float) -> Self:
        """The same space at another price per parameter. The two share what they have counted."""
        other = copy.copy(self)
        other.penalty = penalty
        return other

    def family(self, child: int, parents: int) -> float:
        """The score of one family, whatever the constraints."""
        if (child, parents) not in self._families:
            self._families[child, parents] = self._fit_family(child, parents)
        fit, n_parameters = self._families[child, parents]
        return fit - self.penalty * n_parameters

    def with_each_parent(self, child: int, parents: int) -> Floats:
        """The family's score with each variable as one more parent."""
        if (child, parents) not in self._extensions:
            self._extensions[child, parents] = self._fit_extensions(child, parents)
        fits, n_parameters = self._extensions[child, parents]
        return fits - self.penalty * n_parameters * self._n_states

    def _fit_family(self, child: int, parents: int) -> tuple[float, int]:
        own = members(parents)
        for parent in own:  # most families have already been seen as an extension of a smaller one
            known = self._extensions.get((child, parents ^ 1 << parent))
            if known and known[0].item(parent) > -math.inf:
                return known[0].item(parent), known[1] * self.counter.sizes[parent]
        table = self.counter.table([*own, child]).reshape(-1, self.counter.sizes[child])
        return float(self.scorer.fit(table, self.scorer.pseudo_count(table.size))), table.size - len(table)

    def _fit_extensions(self, child: int, parents: int) -> tuple[Floats, int]:
        own, n_states = members(parents), self.counter.sizes[child]
        n_configurations = self.counter.n_cells(own)
        n_parameters = n_configurations * (n_states - 1)
        room = self.constraints.max_cells // (n_configurations * n_states)
        if len(own) >= self.max_parents or room < 2 or n_states == 1:
            return np.full(len(self.names), -math.inf), n_parameters
        fits, present = self.scorer.fit_with_each_parent([*own, child])
        self._families.setdefault((child, parents), (present, n_parameters))
        if own:  # every search begins with the pairs, so they come free
            self.cells_counted += n_configurations * n_states + 50  # a pass over the rows costs about 50 cells
        allowed = self.may_add[child] & self.counter.fitting(room)
        for parent in own:
            allowed[parent] = False
        return np.where(allowed, fits, -math.inf), n_parameters


class History:
    """Writes down the steps of a search that moves from DAG to DAG, starting from the required edges."""

    def __init__(self, space: SearchSpace) -> None:
        self.space = space
        self.parents = list(space.required)
        self.scores = [space.family(child, parents) for child, parents in enumerate(self.parents)]
        self.edges = dict.fromkeys(space.constraints.required.edges)
        reason = "Start with the required edges only." if self.edges else "Start with no edges."
        self.steps = [HistoryEntry("start", (), reason, PDAG(space.names, tuple(self.edges)), sum(self.scores))]

    def record(self, action: str, reason: str, parents: Sequence[int]) -> None:
        """Note that the search has moved to the graph in which each variable has these parents."""
        names = self.space.names
        added: list[Edge] = []
        removed: list[Edge] = []
        for child, (old, new) in enumerate(zip(self.parents, parents, strict=True)):
            if old != new:
                added += [(names[parent], names[child]) for parent in members(new & ~old)]
                removed += [(names[parent], names[child]) for parent in members(old & ~new)]
                self.parents[child], self.scores[child] = new, self.space.family(child, new)
        for edge in removed:
            del self.edges[edge]
        self.edges.update(dict.fromkeys(added))
        changed = (*added, *[edge for edge in removed if edge[::-1] not in self.edges])
        score, before = sum(self.scores), self.steps[-1].score or 0.0
        self.steps.append(HistoryEntry(action, changed, reason, PDAG(names, tuple(self.edges)), score, score - before))
