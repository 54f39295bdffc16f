"""How near a learned graph is to the true one, pair by pair.

Data cannot tell equivalent DAGs apart, so by default their equivalence classes are compared. An edge that no data
could orient is then no mistake. A `PDAG` is compared as it stands.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pandas as pd

from pgm_core.errors import InputError, checks_types
from pgm_core.models.dag import DAG, Edge
from pgm_core.models.equivalence import PDAG, equivalence_class

Status = Literal["correct", "reversed", "misoriented", "spurious", "missing"]


class ComparedEdge(NamedTuple):
    """An edge as the learned graph has it or, if it is missing, as the truth has it.

    It is *misoriented* when it is an arrow in one graph and a line in the other.
    """

    parent: str
    child: str
    directed: bool
    status: Status


@dataclass(frozen=True)
class GraphComparison:
    """Every pair that either graph joins."""

    edges: tuple[ComparedEdge, ...]

    @property
    def counts(self) -> Counter[Status]:
        return Counter(edge.status for edge in self.edges)

    @property
    def shd(self) -> int:
        """The structural Hamming distance: the number of pairs on which the graphs differ."""
        return len(self.edges) - self.counts["correct"]

    @property
    def precision(self) -> float:
        """The share of learned edges whose pair the truth joins, in any direction. With no such edges, 1."""
        return self._share_in_both(versus="spurious")

    @property
    def recall(self) -> float:
        """The share of true edges whose pair the learned graph joins, in any direction. With no such edges, 1."""
        return self._share_in_both(versus="missing")

    def to_frame(self) -> pd.DataFrame:
        """A row per edge."""
        return pd.DataFrame(self.edges, columns=list(ComparedEdge._fields))

    def _share_in_both(self, versus: Status) -> float:
        counts = self.counts
        in_both = len(self.edges) - counts["spurious"] - counts["missing"]
        return in_both / (in_both + counts[versus]) if counts[versus] else 1.0


@checks_types
def compare_graphs(learned: DAG | PDAG, truth: DAG | PDAG, *, as_classes: bool = True) -> GraphComparison:
    """Label each edge of either graph. With `as_classes=False`, every arrow of a DAG counts as drawn."""
    found, true = _edges_by_pair(learned, as_classes), _edges_by_pair(truth, as_classes)
    if unshared := sorted(set(learned.variables) ^ set(truth.variables)):
        raise InputError(f"Only one of the graphs has {', '.join(unshared)}. Compare graphs over the same variables.")
    edges = [
        ComparedEdge(*edge, directed, _status(edge, directed, *true[pair]) if pair in true else "spurious")
        for pair, (edge, directed) in found.items()
    ]
    edges += [ComparedEdge(*edge, directed, "missing") for pair, (edge, directed) in true.items() if pair not in found]
    return GraphComparison(tuple(edges))


@checks_types
def shd(learned: DAG | PDAG, truth: DAG | PDAG) -> int:
    """The structural Hamming distance between two equivalence classes. A pair that differs counts 1.

    >>> shd(DAG(["A", "B"], [("A", "B")]), DAG(["A", "B"], [("B", "A")]))
    0
    """
    return compare_graphs(learned, truth).shd


def _edges_by_pair(graph: DAG | PDAG, as_class: bool) -> dict[frozenset[str], tuple[Edge, bool]]:
    if isinstance(graph, DAG) and not as_class:
        graph = PDAG(graph.variables, graph.edges)
    elif not isinstance(graph, PDAG):
        graph = equivalence_class(graph)
    kinds = {True: graph.directed, False: graph.undirected}
    return {frozenset(edge): (edge, directed) for directed, edges in kinds.items() for edge in edges}


def _status(edge: Edge, directed: bool, true_edge: Edge, truly_directed: bool) -> Status:
    if directed != truly_directed:
        return "misoriented"
    return "reversed" if directed and edge != true_edge else "correct"
