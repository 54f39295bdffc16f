"""KL over sample size and complexity together: the more rows, the more edges they can support."""

import itertools
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from pgm_core.arrays import Floats, Integers
from pgm_core.errors import Seed, check_strength, checked_sizes, checks_types
from pgm_core.experiments.complexity import draw_samples
from pgm_core.experiments.path_fit import PathFit, extended
from pgm_core.experiments.replicates import replicate_seeds, run_pieces
from pgm_core.learning.path import greedy_path
from pgm_core.models.network import Network
from pgm_core.records import Columns, Nats, Record, every_combination


@dataclass(frozen=True, eq=False)
class ComplexityMap(Record):
    """`kl` has the axes replicate, size and number of edges. A path that ends early keeps its last model."""

    train_sizes: Integers
    kl: Floats

    @property
    def best_n_edges(self) -> Integers:
        """Replicates by sizes."""
        return self.kl.argmin(axis=2)

    def table(self) -> Columns:
        """A row per replicate, size and number of edges."""
        n_replicates, _, n_steps = self.kl.shape
        cases = every_combination(replicate=range(n_replicates), n_train=self.train_sizes, n_edges=range(n_steps))
        return {**cases, "kl": Nats(self.kl)}


@checks_types
def complexity_map(
    truth: Network,
    train_sizes: Sequence[int],
    *,
    n_replicates: int = 1,
    equivalent_sample_size: float = 1.0,
    rng: Seed = None,
    executor: Executor | None = None,
) -> ComplexityMap:
    """Grow a path of models anew at each sample size."""
    check_strength("equivalent_sample_size", equivalent_sample_size)
    sizes = np.unique(checked_sizes("train_sizes", train_sizes))
    pieces = itertools.product(replicate_seeds(n_replicates, rng), sizes.tolist())
    curves = run_pieces(partial(_kl_curve, truth, equivalent_sample_size), pieces, executor)
    n_steps = max(map(len, curves))
    return ComplexityMap(
        sizes, np.reshape([extended(kl, n_steps) for kl in curves], (n_replicates, len(sizes), n_steps))
    )


def _kl_curve(truth: Network, strength: float, piece: tuple[int, int]) -> Floats:
    seed, size = piece
    train, _ = draw_samples(truth, size, 1, seed)
    return PathFit(greedy_path(train), train, equivalent_sample_size=strength).kl(truth)
