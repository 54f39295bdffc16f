"""The same experiment on many independent samples."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from typing import NamedTuple, TypeVar

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.errors import Seed, TooLargeError, check_count, check_type, generator

Piece = TypeVar("Piece")
Result = TypeVar("Result")

MAX_REPLICATES = 1_000_000


def replicate(
    trial: Callable[[int], Result], n_replicates: int, rng: Seed, executor: Executor | None = None
) -> list[Result]:
    """Call `trial` once per replicate, with a seed of its own."""
    return run_pieces(trial, replicate_seeds(n_replicates, rng), executor)


def replicate_seeds(n_replicates: int, rng: Seed) -> list[int]:
    """The seeds are drawn first, so the results are the same with or without an executor."""
    check_count("n_replicates", n_replicates, least=1)
    if n_replicates > MAX_REPLICATES:
        raise TooLargeError(f"{n_replicates:,} replicates are too many. Ask for at most {MAX_REPLICATES:,}.")
    return generator(rng).integers(2**63, size=n_replicates).tolist()


def run_pieces(work: Callable[[Piece], Result], pieces: Iterable[Piece], executor: Executor | None) -> list[Result]:
    """Do independent pieces of work, here or on the executor, and keep their order."""
    check_type("executor", executor, Executor, type(None))
    return list(executor.map(work, list(pieces)) if executor else map(work, pieces))


class Band(NamedTuple):
    """The spread of replicates at each position of a curve."""

    low: Floats
    median: Floats
    high: Floats
    n_infinite: Floats


def band(values: Floats) -> Band:
    """The 10th, 50th and 90th percentile over the first axis.

    Each is one of the replicates' own values, so an infinite replicate counts like any other.
    """
    low, median, high = np.quantile(values, [0.1, 0.5, 0.9], axis=0, method="nearest")
    return Band(low, median, high, np.isinf(values).sum(axis=0))
