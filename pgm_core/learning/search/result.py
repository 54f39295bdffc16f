"""What a search hands back: the graph that it found, and every step on the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pgm_core.models.dag import DAG, Edge
from pgm_core.models.equivalence import PDAG
from pgm_core.records import Columns, Nats, Record, columns_of


class HistoryEntry(NamedTuple):
    """One entry of a search's history. Scores are in nats; `reason` holds no number that has a unit."""

    action: str
    edges: tuple[Edge, ...]  # those that this step added, removed or turned, as they now point
    reason: str
    graph: PDAG  # after the step
    score: float | None = None  # None while the graph has undirected edges
    gain: float | None = None  # over the step before
    p_value: float | None = None  # of the independence test behind the step


@dataclass(frozen=True)
class SearchResult(Record):
    """The last step's graph is `dag`. `conflicts` says where PC's tests contradicted each other."""

    method: str
    dag: DAG
    history: tuple[HistoryEntry, ...]
    conflicts: tuple[str, ...] = ()

    @property
    def score(self) -> float | None:
        return self.history[-1].score

    @property
    def graphs(self) -> list[DAG | PDAG]:
        """The graph after each step: a DAG, unless it has lines."""
        return [step.graph if step.graph.undirected else step.graph.to_dag() for step in self.history]

    def table(self) -> Columns:
        """A row per step."""
        steps = columns_of(self.history, HistoryEntry._fields)
        return {
            "action": steps["action"],
            "reason": steps["reason"],
            "score": Nats(np.array(steps["score"], dtype=float)),
            "gain": Nats(np.array(steps["gain"], dtype=float)),
            "p_value": np.array(steps["p_value"], dtype=float),
            "n_edges": [len(graph.directed) + len(graph.undirected) for graph in steps["graph"]],
        }


def in_words(names: Sequence[str]) -> str:
    """A list as a sentence has it: 'A, B and C'."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
