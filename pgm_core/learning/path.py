"""A path of nested graphs, from no edges to far too many.

Each step adds the edge that buys the most training likelihood per added parameter. Nothing is ever removed,
so each graph can express all that the one before it can, and maximum likelihood on the training rows never falls.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from pgm_core.errors import InputError, check_count, checks_types
from pgm_core.learning.scores import FamilyScorer
from pgm_core.models.dag import DAG, Edge
from pgm_core.models.dataset import Dataset
from pgm_core.models.variables import Floats, Integers, States, free_parameters

EDGES_PER_VARIABLE = 3
MAX_TABLE_CELLS = 1024  # with much smaller tables, some truths never overfit clearly
TIE = 1e-9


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

    def families(self, variable: str) -> Mapping[int, tuple[str, ...]]:
        """The variable's family at step 0, and at each step that gives it a parent."""
        return self._families[variable]

    @cached_property
    def _families(self) -> dict[str, dict[int, tuple[str, ...]]]:
        families: dict[str, dict[int, tuple[str, ...]]] = {variable: {0: (variable,)} for variable in self.states}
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
def greedy_path(train: Dataset, *, max_edges: int | None = None, max_cells: int = MAX_TABLE_CELLS) -> ModelPath:
    """Grow a graph edge by edge, by default to three edges a variable, with no table over `max_cells` cells."""
    names = train.variables
    max_edges = EDGES_PER_VARIABLE * len(names) if max_edges is None else max_edges
    check_count("max_edges", max_edges)
    check_count("max_cells", max_cells, least=1)
    scorer = FamilyScorer(train, "log_likelihood")
    counter = scorer.counter
    parents: list[list[int]] = [[] for _ in names]
    extra_states = np.maximum(counter.n_states - 1, 1)
    can_be_parent = np.where(counter.n_states > 1, counter.n_states, np.inf)

    def value_of_each_parent(child: int) -> Floats:
        """Likelihood gained per parameter added, or -inf where the edge is not allowed."""
        family = [*parents[child], child]
        n_cells, n_states = counter.n_cells(family), counter.sizes[child]
        allowed = can_be_parent <= max_cells // n_cells
        allowed[family] = False
        if n_states == 1 or not np.count_nonzero(allowed):
            return np.full(len(names), -np.inf)
        n_added = extra_states * (n_cells - n_cells // n_states)
        return np.where(allowed, scorer.likelihood_gains(family) / n_added, -np.inf)

    value = np.column_stack([value_of_each_parent(child) for child in range(len(names))])  # [parent, child]
    reaches = np.eye(len(names), dtype=bool)  # [a, b]: a directed path leads from a to b
    edges: list[Edge] = []
    while len(edges) < max_edges:
        acyclic = np.where(reaches.T, -np.inf, value)
        parent, child = divmod(first_best(acyclic), len(names))
        if acyclic[parent, child] == -np.inf:
            break
        edges.append((names[parent], names[child]))
        parents[child].append(parent)
        reaches[reaches[:, parent]] |= reaches[child]
        value[:, child] = value_of_each_parent(child)  # one edge changes one family
    return ModelPath(train.states, tuple(edges))


def first_best(values: Floats) -> int:
    """The flat index of the first largest value. Values that differ only by rounding count as equal."""
    best = values.item(values.argmax())  # on a small array, twice as fast as max()
    return int((values >= (best - TIE * max(1, abs(best)) if math.isfinite(best) else best)).argmax())
