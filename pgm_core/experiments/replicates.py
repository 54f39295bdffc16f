"""The same experiment on many independent samples."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import NamedTuple, TypeVar

import numpy as np

from pgm_core.errors import Seed, check_count, generator
from pgm_core.models.variables import Floats

Result = TypeVar("Result")


def replicate(
    trial: Callable[[int], Result], n_replicates: int, rng: Seed, executor: Executor | None = None
) -> list[Result]:
    """Call `trial` once per replicate, with a seed of its own.

    The seeds are drawn first, so the results are the same with or without an executor.
    """
    check_count("n_replicates", n_replicates, least=1)
    seeds = generator(rng).integers(2**63, size=n_replicates).tolist()
    return list(executor.map(trial, seeds) if executor else map(trial, seeds))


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
