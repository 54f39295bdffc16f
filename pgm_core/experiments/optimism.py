"""The winner's optimism: the best of K validation scores flatters its model, and more so as K grows.

Each candidate's score is its real quality plus luck. Picking the best picks good luck too. That is why a model
chosen on a validation set still needs a test set.
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from pgm_core.arrays import MAX_CELLS, Floats, Integers, first_best
from pgm_core.errors import Seed, TooLargeError, check_count, check_strength, checked_sizes, checks_types, generator
from pgm_core.experiments.complexity import draw_samples
from pgm_core.experiments.replicates import replicate
from pgm_core.learning.table_fit import TableFit
from pgm_core.models.network import Network
from pgm_core.models.stacks import Groups
from pgm_core.records import Columns, Nats, Record
from pgm_core.special import fair_coin_cdf


@dataclass(frozen=True, eq=False)
class Optimism(Record):
    """The winner's mean score on the validation rows and under the truth, for each number of candidates."""

    measure: str  # accuracy or log_loss
    n_candidates: Integers
    on_validation: Floats
    in_truth: Floats
    n_infinite: Integers  # splits in which the winner's risk is infinite

    def table(self) -> Columns:
        """A row per number of candidates."""
        scores = {f"validation_{self.measure}": self.on_validation, f"true_{self.measure}": self.in_truth}
        with_unit = {name: Nats(values) if self.measure == "log_loss" else values for name, values in scores.items()}
        return {"n_candidates": self.n_candidates, **with_unit, "n_infinite": self.n_infinite}


def guesser_optimism(n_candidates: Sequence[int], n_validation: int = 30) -> Optimism:
    """Candidates that toss a coin for each yes-or-no label. The winner's expected accuracy is exact."""
    check_count("n_validation", n_validation, least=1)
    counts = np.unique(checked_sizes("n_candidates", n_candidates))
    at_most = fair_coin_cdf(n_validation)[:-1]  # P(at most j right)
    best = (1 - at_most ** counts[:, None]).sum(axis=1)  # E[best] = Σ P(best > j)
    return Optimism("accuracy", counts, best / n_validation, np.full(len(counts), 0.5), np.zeros_like(counts))


@checks_types
def refit_optimism(
    truth: Network,
    n_candidates: Sequence[int],
    n_train: int,
    n_validation: int = 30,
    *,
    n_replicates: int = 200,
    equivalent_sample_size: float = 1.0,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Optimism:
    """Candidates that are the true graph fitted to bootstrap resamples of one training set, over many splits."""
    check_strength("equivalent_sample_size", equivalent_sample_size)
    check_count("n_train", n_train, least=1)
    counts = np.unique(checked_sizes("n_candidates", n_candidates))
    if counts[-1] * max(n_train, *(table.size for table in truth.tables.values())) > MAX_CELLS:
        raise TooLargeError(f"{counts[-1]:,} refits on {n_train:,} rows are too many. Use fewer candidates or rows.")
    split = partial(_winners, truth, counts, n_train, n_validation, equivalent_sample_size)
    on_validation, in_truth = np.stack(replicate(split, n_replicates, rng, executor), axis=1)
    return Optimism(
        "log_loss", counts, on_validation.mean(axis=0), in_truth.mean(axis=0), np.isinf(in_truth).sum(axis=0)
    )


def _winners(
    truth: Network, n_candidates: Integers, n_train: int, n_validation: int, strength: float, seed: int
) -> Floats:
    """The validation loss and the risk of the best among the first K refits, for each K."""
    streams, most = generator(seed), int(n_candidates[-1])
    train, validation = draw_samples(truth, n_train, n_validation, streams)
    resamples = train.take(streams.integers(n_train, size=most * n_train))
    refits = TableFit(Groups(resamples, np.repeat(np.arange(most), n_train)).each(), strength)
    losses = np.array([refits.log_loss(truth.dag.families, source) for source in (validation, truth)])
    return losses[:, [first_best(-losses[0, :k]) for k in n_candidates]]
