"""A path of nested graphs, from no edges to far too many.

Each step adds the edge that buys the most training likelihood per added parameter. Nothing is ever removed,
so each graph can express all that the one before it can, and maximum likelihood on the training rows never falls.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate

import numpy as np

from pgm_core.arrays import Floats, Integers, first_best
from pgm_core.errors import InputError, check_count, checks_types
from pgm_core.learning.ancestry import Ancestry
from pgm_core.learning.scores import FamilyScorer
from pgm_core.models.dag import DAG, Edge
from pgm_core.models.source import Source
from pgm_core.models.variables import Family, States, free_parameters

EDGES_PER_VARIABLE = 3
MAX_TABLE_CELLS = 1024  # with much smaller tables, some truths never overfit clearly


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
def greedy_path(train: Source, *, max_edges: int | None = None, max_cells: int = MAX_TABLE_CELLS) -> ModelPath:
    """Grow a graph edge by edge, by default to three edges a variable, with no table over `max_cells` cells."""
    check_count("max_edges", 0 if max_edges is None else max_edges)
    check_count("max_cells", max_cells, least=1)
    names, n = train.variables, len(train.variables)
    gains = partial(gain_per_parameter, FamilyScorer(train, "log_likelihood"), max_cells)
    parents: list[list[int]] = [[] for _ in names]
    value = np.column_stack([gains([child]) for child in range(n)])  # of each edge: [parent, child]
    ancestry = Ancestry(n)
    edges: list[Edge] = []
    for _ in range(EDGES_PER_VARIABLE * n if max_edges is None else max_edges):
        allowed = np.where(ancestry.closes_cycle, -np.inf, value)
        parent, child = divmod(first_best(allowed), n)
        if allowed[parent, child] == -np.inf:
            break
        edges.append((names[parent], names[child]))
        parents[child].append(parent)
        ancestry.add_edge(parent, child)
        value[:, child] = gains([*parents[child], child])  # one edge changes one family
    return ModelPath(train.states, tuple(edges))


def gain_per_parameter(scorer: FamilyScorer, max_cells: int, family: list[int]) -> Floats:
    """What each variable would gain as one more parent, per parameter added. It is -inf where it may not be one."""
    n_states, n_cells, r = scorer.counter.n_states, scorer.counter.n_cells(family), scorer.counter.sizes[family[-1]]
    allowed = scorer.counter.fitting(max_cells // n_cells).copy()
    for member in family:
        allowed[member] = False
    value = np.full(len(allowed), -np.inf)
    if r == 1 or not np.count_nonzero(allowed):
        return value
    extended, present = scorer.fit_with_each_parent(family)
    return np.divide(extended - present, (n_states - 1) * (n_cells // r * (r - 1)), out=value, where=allowed)
