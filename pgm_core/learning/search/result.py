"""What a search hands back: the graph that it found, and every step on the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from pgm_core.models.dag import DAG, Edge
from pgm_core.models.equivalence import PDAG


class Step(NamedTuple):
    """One entry of a search's history. Scores are in nats; `reason` holds no number that has a unit."""

    action: str
    edges: tuple[Edge, ...]  # those that this step added, removed or turned, as they now point
    reason: str
    graph: PDAG  # after the step
    score: float | None = None  # None while the graph has undirected edges
    gain: float | None = None  # over the step before
    p_value: float | None = None  # of the independence test behind the step


@dataclass(frozen=True)
class SearchResult:
    """The last step's graph is `dag`. `conflicts` says where PC's tests contradicted each other."""

    method: str
    dag: DAG
    history: tuple[Step, ...]
    conflicts: tuple[str, ...] = ()

    @property
    def score(self) -> float | None:
        return self.history[-1].score

    def to_frame(self) -> pd.DataFrame:
        """A row per step."""
        frame = pd.DataFrame(self.history).drop(columns=["edges", "graph"])
        frame["n_edges"] = [len(step.graph.directed) + len(step.graph.undirected) for step in self.history]
        return frame.astype(dict.fromkeys(["score", "gain", "p_value"], float))


def in_words(names: Sequence[str]) -> str:
    """A list as a sentence has it: 'A, B and C'."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
