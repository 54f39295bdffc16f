"""Structure learning on many samples: how much data does a method need, and which edges can be trusted?"""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.errors import InputError, Seed, check_known, checked_sizes, checks_types, generator
from pgm_core.evaluation.graphs import compare_graphs
from pgm_core.experiments.discovery import draw_visible
from pgm_core.experiments.replicates import replicate
from pgm_core.learning.search.learn import check_method, learn_structure
from pgm_core.learning.search.result import SearchResult
from pgm_core.models.dataset import Dataset
from pgm_core.models.equivalence import PDAG, equivalence_class
from pgm_core.models.network import Network
from pgm_core.models.source import check_is_sample
from pgm_core.models.variables import distinct_names
from pgm_core.records import Columns, Record, columns_of, every_combination

MEASURES = ("shd", "precision", "recall", "n_edges")

Search = Callable[[Dataset], SearchResult]


@dataclass(frozen=True, eq=False)
class RecoveryCurve(Record):
    """Each measure of each search. The axes of `measures` are method, size, replicate and measure."""

    methods: tuple[str, ...]
    train_sizes: tuple[int, ...]
    measures: Floats

    def values(self, method: str, measure: str = "shd") -> Floats:
        """Replicates by sizes, as `band` wants them."""
        check_known("method", method, self.methods)
        check_known("measure", measure, MEASURES)
        return self.measures[self.methods.index(method), :, :, MEASURES.index(measure)].T

    def table(self) -> Columns:
        """A row per method, size and replicate."""
        cases = every_combination(
            method=self.methods, n_train=self.train_sizes, replicate=range(self.measures.shape[2])
        )
        shd, precision, recall, n_edges = np.moveaxis(self.measures, -1, 0)
        return {
            **cases,
            "shd": shd.astype(int),
            "precision": precision,
            "recall": recall,
            "n_edges": n_edges.astype(int),
        }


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
class EdgeConfidence(Record):
    """Every pair that some resample joined, the most confident first."""

    edges: tuple[EdgeShares, ...]
    n_replicates: int

    def of(self, one: str, other: str) -> float:
        """The share of resamples that joined two variables, in any direction."""
        return next((edge.confidence for edge in self.edges if {one, other} == {edge.parent, edge.child}), 0.0)

    def table(self) -> Columns:
        """A row per pair."""
        return columns_of(self.edges, EdgeShares._fields)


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
    check_is_sample(data)
    check_method(method, len(data.variables))
    learn = partial(learn_structure, method=method, **options)
    return edge_shares(replicate(partial(bootstrap_class, data, learn), n_replicates, rng, executor))


def bootstrap_class(data: Dataset, learn: Search, seed: int) -> PDAG:
    """Draw M of the M rows with replacement, and learn an equivalence class from those."""
    drawn = generator(seed).integers(len(data), size=len(data))
    return equivalence_class(learn(data.take(drawn)).dag)


def edge_shares(classes: Sequence[PDAG]) -> EdgeConfidence:
    """A pair's confidence is the share of the classes that join it, by an arrow either way or by a line."""
    arrows = Counter(edge for graph in classes for edge in graph.directed)
    lines = Counter(frozenset(edge) for graph in classes for edge in graph.undirected)
    pairs = {frozenset(edge) for edge in [*arrows, *lines]}
    edges, n = [], len(classes)
    for pair in pairs:
        a, b = sorted(pair)
        parent, child = (b, a) if arrows[b, a] > arrows[a, b] else (a, b)  # the more common direction
        forward, backward, undirected = arrows[parent, child], arrows[child, parent], lines[pair]
        confidence = (forward + backward + undirected) / n
        edges.append(EdgeShares(parent, child, confidence, forward / n, backward / n, undirected / n))
    edges.sort(key=lambda edge: (-edge.confidence, edge))
    return EdgeConfidence(tuple(edges), n)
