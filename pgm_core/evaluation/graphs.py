"""How near a learned graph is to the true one, pair by pair.

Data cannot tell equivalent DAGs apart, so by default their equivalence classes are compared. An edge that no data
could orient is then no mistake. A `PDAG` is compared as it stands.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from pgm_core.errors import InputError, check_type
from pgm_core.models.dag import DAG, Edge
from pgm_core.models.equivalence import PDAG, equivalence_class
from pgm_core.records import Columns, Record, columns_of

Status = Literal["correct", "reversed", "misoriented", "undecided", "spurious", "missing"]


class ComparedEdge(NamedTuple):
    """An edge as the learned graph has it or, if it is missing, as the truth has it.

    It is *misoriented* when it is an arrow in one graph and a line in the other. In the middle of a search, a line
    that may still become the truth's arrow is *undecided*, and no mistake.
    """

    parent: str
    child: str
    directed: bool
    status: Status


@dataclass(frozen=True)
class GraphComparison(Record):
    """Every pair that either graph joins."""

    edges: tuple[ComparedEdge, ...]

    @property
    def counts(self) -> Counter[Status]:
        return Counter(edge.status for edge in self.edges)

    @property
    def shd(self) -> int:
        """The structural Hamming distance: the number of pairs on which the graphs differ."""
        return len(self.edges) - (counts := self.counts)["correct"] - counts["undecided"]

    @property
    def precision(self) -> float:
        """The share of learned edges whose pair the truth joins, in any direction. With no such edges, 1."""
        return self._share_in_both(versus="spurious")

    @property
    def recall(self) -> float:
        """The share of true edges whose pair the learned graph joins, in any direction. With no such edges, 1."""
        return self._share_in_both(versus="missing")

    def table(self) -> Columns:
        """A row per edge."""
        return columns_of(self.edges, ComparedEdge._fields)

    def _share_in_both(self, versus: Status) -> float:
        counts = self.counts
        in_both = len(self.edges) - counts["spurious"] - counts["missing"]
        return in_both / (in_both + counts[versus]) if counts[versus] else 1.0


class EdgeJudge:
    """Compares any number of graphs with one truth. They share most of their edges, and each is judged once."""

    def __init__(self, truth: DAG | PDAG, *, as_classes: bool) -> None:
        self.as_classes = as_classes
        self.truth = self._as_compared(truth)
        self._verdicts: dict[tuple[Edge, bool], ComparedEdge] = {}
        self._true_edges = {
            frozenset(edge): ComparedEdge(*edge, directed, "missing") for edge, directed in _edges(self.truth)
        }

    def compare(self, learned: DAG | PDAG) -> GraphComparison:
        found = [self._verdicts.get(edge) or self._judge(*edge) for edge in _edges(self._as_compared(learned))]
        joined = {edge[:2] for edge in found}
        missing = [true for true in self._true_edges.values() if joined.isdisjoint([true[:2], true[1::-1]])]
        return GraphComparison((*found, *missing))

    def compare_unfinished(self, learned: DAG | PDAG) -> GraphComparison:
        return GraphComparison(tuple(map(_as_unfinished, self.compare(learned).edges)))

    def _judge(self, edge: Edge, directed: bool) -> ComparedEdge:
        true = self._true_edges.get(frozenset(edge))
        status: Status
        if true is None:
            status = "spurious"
        elif directed != true.directed:
            status = "misoriented"
        else:
            status = "reversed" if directed and edge != true[:2] else "correct"
        self._verdicts[edge, directed] = verdict = ComparedEdge(*edge, directed, status)
        return verdict

    def _as_compared(self, graph: DAG | PDAG) -> PDAG:
        if isinstance(graph, PDAG):
            return graph
        return equivalence_class(graph) if self.as_classes else PDAG(graph.variables, graph.edges)


def compare_graphs(learned: DAG | PDAG, truth: DAG | PDAG, *, as_classes: bool = True) -> GraphComparison:
    """Label each edge of either graph. With `as_classes=False`, every arrow of a DAG counts as drawn."""
    check_type("learned", learned, DAG, PDAG)
    check_type("truth", truth, DAG, PDAG)
    check_type("as_classes", as_classes, bool, np.bool_)
    if unshared := sorted(set(learned.variables) ^ set(truth.variables)):
        raise InputError(f"Only one of the graphs has {', '.join(unshared)}. Compare graphs over the same variables.")
    return EdgeJudge(truth, as_classes=as_classes).compare(learned)


def shd(learned: DAG | PDAG, truth: DAG | PDAG) -> int:
    """The structural Hamming distance between two equivalence classes. A pair that differs counts 1.

    >>> shd(DAG(["A", "B"], [("A", "B")]), DAG(["A", "B"], [("B", "A")]))
    0
    """
    return compare_graphs(learned, truth).shd


def _as_unfinished(edge: ComparedEdge) -> ComparedEdge:
    return edge._replace(status="undecided") if edge.status == "misoriented" and not edge.directed else edge


def _edges(graph: PDAG) -> list[tuple[Edge, bool]]:
    """Each edge, and whether it is an arrow."""
    return [(edge, True) for edge in graph.directed] + [(edge, False) for edge in graph.undirected]
