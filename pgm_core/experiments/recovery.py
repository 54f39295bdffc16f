"""Structure learning on many samples: how much data does a method need, and which edges can be trusted?"""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pgm_core.errors import InputError, Seed, check_known, checked_sizes, checks_types, generator
from pgm_core.evaluation.graphs import compare_graphs
from pgm_core.experiments.discovery import draw_visible
from pgm_core.experiments.replicates import replicate
from pgm_core.learning.search.learn import check_method, learn_structure
from pgm_core.learning.search.result import SearchResult
from pgm_core.models.dag import Edge
from pgm_core.models.dataset import Dataset
from pgm_core.models.equivalence import PDAG, equivalence_class
from pgm_core.models.network import Network
from pgm_core.models.variables import Floats, distinct_names

MEASURES = ("shd", "precision", "recall", "n_edges")

Search = Callable[[Dataset], SearchResult]


@dataclass(frozen=True, eq=False)
class RecoveryCurve:
    """Each measure of each search. The axes of `measures` are method, size, replicate and measure."""

    methods: tuple[str, ...]
    train_sizes: tuple[int, ...]
    measures: Floats

    def values(self, method: str, measure: str = "shd") -> Floats:
        """Replicates by sizes, as `band` wants them."""
        check_known("method", method, self.methods)
        check_known("measure", measure, MEASURES)
        return self.measures[self.methods.index(method), :, :, MEASURES.index(measure)].T

    def to_frame(self) -> pd.DataFrame:
        """A row per method, size and replicate."""
        index = pd.MultiIndex.from_product(
            [self.methods, self.train_sizes, range(self.measures.shape[2])], names=["method", "n_train", "replicate"]
        )
        frame = pd.DataFrame(self.measures.reshape(len(index), -1), index, list(MEASURES))
        return frame.astype({"shd": int, "n_edges": int}).reset_index()


@checks_types
def recovery_curve(
    truth: Network,
    train_sizes: Sequence[int],
    methods: Sequence[str] = ("hill_climb", "order", "pc"),
    *,
    n_replicates: int = 10,
    score: str = "bic",
    equivalent_sample_size: float = 1.0,
    significance: float = 0.05,
    rng: Seed = None,
    executor: Executor | None = None,
) -> RecoveryCurve:
    """Run each method at each size. Within a replicate all see the same rows, and a larger sample extends a smaller."""
    methods, sizes = distinct_names("method", methods), checked_sizes("train_sizes", train_sizes)
    if not methods:
        raise InputError("methods must list at least one method, such as ['hill_climb'].")
    for method in methods:
        check_method(method, len(truth.variables))
    learn = partial(
        learn_structure, score=score, equivalent_sample_size=equivalent_sample_size, significance=significance
    )
    seed = int(generator(rng).integers(2**63))
    measures = [
        [
            replicate(partial(_measure, truth, size, partial(learn, method=method)), n_replicates, seed, executor)
            for size in sizes
        ]
        for method in methods
    ]
    return RecoveryCurve(methods, sizes, np.array(measures))


def _measure(truth: Network, n_train: int, learn: Search, seed: int) -> tuple[float, ...]:
    train, true_dag = draw_visible(truth, n_train, None, seed)
    dag = learn(train).dag
    comparison = compare_graphs(dag, true_dag)
    return comparison.shd, comparison.precision, comparison.recall, len(dag.edges)


class EdgeShares(NamedTuple):
    """How often a pair was joined. `confidence` is the sum of the three ways in which a class can join it."""

    parent: str
    child: str
    confidence: float
    forward: float  # as parent → child, which is never the rarer direction
    backward: float
    undirected: float


@dataclass(frozen=True)
class EdgeConfidence:
    """Every pair that some resample joined, the most confident first."""

    edges: tuple[EdgeShares, ...]
    n_replicates: int

    def of(self, one: str, other: str) -> float:
        """The share of resamples that joined two variables, in any direction."""
        return next((edge.confidence for edge in self.edges if {one, other} == {edge.parent, edge.child}), 0.0)

    def to_frame(self) -> pd.DataFrame:
        """A row per pair."""
        return pd.DataFrame(self.edges, columns=list(EdgeShares._fields))


@checks_types
def edge_confidence(
    data: Dataset,
    method: str = "hill_climb",
    *,
    n_replicates: int = 50,
    rng: Seed = None,
    executor: Executor | None = None,
    **options: Any,
) -> EdgeConfidence:
    """The bootstrap: draw M of the M rows with replacement, learn again, and count how often each edge returns.

    It needs no truth. `options` go to `learn_structure` (Friedman, Goldszmidt and Wyner, 1999).
    """
    data.check_has_rows()
    check_method(method, len(data.variables))
    learn = partial(learn_structure, method=method, **options)
    classes = replicate(partial(_resampled_class, data, learn), n_replicates, rng, executor)
    arrows = Counter(edge for graph in classes for edge in graph.directed)
    lines = Counter(frozenset(edge) for graph in classes for edge in graph.undirected)

    def shares(pair: frozenset[str]) -> EdgeShares:
        one, other = sorted(pair)
        edge: Edge = (other, one) if arrows[other, one] > arrows[one, other] else (one, other)
        counts = arrows[edge], arrows[edge[::-1]], lines[pair]
        return EdgeShares(*edge, *(count / n_replicates for count in (sum(counts), *counts)))

    edges = map(shares, {*map(frozenset, arrows), *lines})
    return EdgeConfidence(tuple(sorted(edges, key=lambda edge: (-edge.confidence, edge))), n_replicates)


def _resampled_class(data: Dataset, learn: Search, seed: int) -> PDAG:
    return equivalence_class(learn(data.take(generator(seed).integers(len(data), size=len(data)))).dag)
