"""A path of nested graphs, from no edges to far too many.

Each step adds the edge that buys the most training likelihood per added parameter. Nothing is ever removed,
so each graph can express all that the one before it can, and maximum likelihood on the training rows never falls.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice

import numpy as np

from pgm_core.arrays import Floats, Integers, first_best
from pgm_core.errors import InputError, check_count, checks_types
from pgm_core.learning.ancestry import Ancestry
from pgm_core.learning.limits import MAX_TABLE_CELLS, countable_cells, table_bound
from pgm_core.learning.scores import FamilyScorer
from pgm_core.models.dag import DAG, Edge
from pgm_core.models.source import Source
from pgm_core.models.variables import Family, States, free_parameters

EDGES_PER_VARIABLE = 3


@dataclass(frozen=True)
class ModelPath:
    """The graph at step k has the first k edges."""

    states: States
    edges: tuple[Edge, ...]

    def __len__(self) -> int:
        return len(self.edges) + 1

    def dag(self, step: int) -> DAG:
        """The graph at a step. As in a list, -1 is the last."""
        check_count("step", step, least=-len(self))
        if step >= len(self):
            raise InputError(f"The path has no step {step}. Choose one from 0 to {len(self) - 1}.")
        return DAG(self.states, self.edges[: step % len(self)])

    def last_family(self, variable: str) -> Family:
        return [*self.families(variable).values()][-1]

    def families(self, variable: str) -> Mapping[int, Family]:
        """The variable's family at step 0, and at each step that gives it a parent."""
        return self._families[variable]

    @cached_property
    def _families(self) -> dict[str, dict[int, Family]]:
        families: dict[str, dict[int, Family]] = {variable: {0: (variable,)} for variable in self.states}
        for step, (parent, child) in enumerate(self.edges, start=1):
            own = families[child]
            own[step] = (*own[max(own)][:-1], parent, child)
        return families

    @property
    def n_parameters(self) -> Integers:
        """The number of free parameters at each step."""
        sizes = {variable: free_parameters(self.states, [variable]) for variable in self.states}
        added = [sum(sizes.values())]
        for parent, child in self.edges:
            added.append(sizes[child] * (len(self.states[parent]) - 1))
            sizes[child] += added[-1]
        return np.array(list(accumulate(added)))


@checks_types
def greedy_path(
    train: Source, *, max_edges: int | None = None, max_cells: int | None = None, max_pair_cells: int | None = None
) -> ModelPath:
    """Grow a graph edge by edge, by default to three edges a variable.

    No table gets over `max_cells` cells. By default that is 1,024, but a first parent may go as far as in a search.
    """
    for name, limit in {"max_cells": max_cells, "max_pair_cells": max_pair_cells}.items():
        check_count(name, 1 if limit is None else limit, least=1)
    check_count("max_edges", 0 if max_edges is None else max_edges)
    n_edges = EDGES_PER_VARIABLE * len(train.variables) if max_edges is None else max_edges
    first_limit = min(max_pair_cells or max_cells or table_bound(train), countable_cells(train))
    edges = best_edges(FamilyScorer(train, "log_likelihood"), first_limit, max_cells or MAX_TABLE_CELLS)
    return ModelPath(train.states, tuple(islice(edges, n_edges)))


def best_edges(scorer: FamilyScorer, max_pair_cells: int, max_cells: int) -> Iterator[Edge]:
    """Again and again, add the edge that gains the most likelihood per added parameter, and closes no cycle."""
    names, n = scorer.data.variables, len(scorer.data.variables)
    parents: list[list[int]] = [[] for _ in names]
    gain = np.column_stack([gain_per_parameter(scorer, max_pair_cells, [child]) for child in range(n)])
    ancestry = Ancestry(n)  # knows which edges would close a cycle
    while True:
        allowed = np.where(ancestry.closes_cycle, -np.inf, gain)  # a row for each parent, a column for each child
        parent, child = divmod(first_best(allowed), n)  # the row and the column of the largest gain
        if allowed[parent, child] == -np.inf:
            return
        yield names[parent], names[child]
        parents[child].append(parent)
        ancestry.add_edge(parent, child)
        gain[:, child] = gain_per_parameter(scorer, max_cells, [*parents[child], child])  # one family has changed


def gain_per_parameter(scorer: FamilyScorer, max_cells: int, family: list[int]) -> Floats:
    """What each variable would gain as one more parent, per parameter added. It is -inf where it may not be one."""
    q, r = scorer.counter.n_cells(family[:-1]), scorer.counter.sizes[family[-1]]  # the table's rows and columns
    allowed = scorer.counter.may_join(family, max_cells)
    gain = np.full(len(allowed), -np.inf)
    if r == 1 or not np.count_nonzero(allowed):
        return gain
    with_it, without_it = scorer.fit_with_each_parent(family)  # log-likelihoods
    return np.divide(with_it - without_it, (scorer.counter.n_states - 1) * q * (r - 1), out=gain, where=allowed)
