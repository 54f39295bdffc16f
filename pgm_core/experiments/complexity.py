"""The overfitting experiment: one sample, models of rising complexity, three ways to judge each.

Training loss keeps falling. Validation loss and the exact risk fall while edges capture real dependence,
and rise once they only capture the sample's accidents (Koller and Friedman, section 16.3.1).
"""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.errors import Seed, check_count, check_strength, checks_types, generator
from pgm_core.evaluation.divergence import entropy
from pgm_core.evaluation.estimate import SampledTruth
from pgm_core.evaluation.likelihood import ZeroCell
from pgm_core.experiments.loss_curve import LossCurve
from pgm_core.experiments.path_fit import PathFit
from pgm_core.experiments.replicates import replicate
from pgm_core.learning.parameters import fit
from pgm_core.learning.path import ModelPath, greedy_path
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.records import Columns, Record, columns_of, one_below_another, values_of


@dataclass(frozen=True, eq=False)
class ComplexityCurve(LossCurve):
    """The losses of each model on a path, in nats per row. Step k is the model with k edges."""

    train: Dataset
    validation: Dataset
    path: ModelPath
    equivalent_sample_size: float
    validation_zero_cells: list[ZeroCell | None]  # for each step, the cause of an infinite loss
    true_zero_cells: list[ZeroCell | None]
    kl_standard_error: Floats | None  # None unless the truth is a SampledTruth

    def model(self, step: int) -> Network:
        """The fitted network at a step."""
        return fit(self.path.dag(step), self.train, equivalent_sample_size=self.equivalent_sample_size)

    def table(self) -> Columns:
        """A row per step. `parent` and `child` name the edge that the step adds."""
        return {
            "n_edges": np.arange(len(self.path)),
            "n_parameters": self.path.n_parameters,
            **self.losses(),
            **columns_of([("", ""), *self.path.edges], ["parent", "child"]),
        }


@checks_types
def draw_samples(truth: Network, n_train: int, n_validation: int, rng: Seed = None) -> tuple[Dataset, Dataset]:
    """Training and validation rows, from separate streams: resizing one leaves the other as it is."""
    check_count("n_train", n_train, least=1)
    check_count("n_validation", n_validation, least=1)
    train_rng, validation_rng = generator(rng).spawn(2)
    return truth.sample(n_train, rng=train_rng), truth.sample(n_validation, rng=validation_rng)


@checks_types
def complexity_curve(
    truth: Network, n_train: int, n_validation: int, *, equivalent_sample_size: float = 1.0, rng: Seed = None
) -> ComplexityCurve:
    """Sample the truth, grow a path of models on the training rows alone, and score each one three ways."""
    check_strength("equivalent_sample_size", equivalent_sample_size)
    train, validation = draw_samples(truth, n_train, n_validation, rng)
    path = greedy_path(train)
    models = PathFit(path, train, equivalent_sample_size=equivalent_sample_size)
    return ComplexityCurve(
        train,
        validation,
        path,
        equivalent_sample_size,
        entropy=entropy(truth),
        train_log_loss=models.log_loss(train),
        validation_log_loss=models.log_loss(validation),
        true_log_loss=models.log_loss(truth),
        validation_zero_cells=models.zero_cells(validation),
        true_zero_cells=models.zero_cells(truth),
        kl_standard_error=models.kl_standard_error(truth) if isinstance(truth, SampledTruth) else None,
    )


@dataclass(frozen=True, eq=False)
class ComplexityReplicates(Record):
    """Complexity curves of independent samples. Each sample grows its own path."""

    tables: tuple[Columns, ...]

    def values(self, column: str, positions: Floats, *, along: str = "n_edges") -> Floats:
        """Replicates by positions: each replicate's value for its largest model within each position."""
        curves = [(values_of(table[along]), values_of(table[column])) for table in self.tables]
        return np.array([values[sizes.searchsorted(positions, side="right") - 1] for sizes, values in curves])

    def table(self) -> Columns:
        """A row per replicate and step."""
        return one_below_another(self.tables, "replicate", range(len(self.tables)))


@checks_types
def complexity_replicates(
    truth: Network,
    n_train: int,
    n_validation: int,
    *,
    n_replicates: int = 20,
    equivalent_sample_size: float = 1.0,
    rng: Seed = None,
    executor: Executor | None = None,
) -> ComplexityReplicates:
    """Repeat `complexity_curve` on other samples."""
    trial = partial(_curve_table, truth, n_train, n_validation, equivalent_sample_size)
    return ComplexityReplicates(tuple(replicate(trial, n_replicates, rng, executor)))


def _curve_table(truth: Network, n_train: int, n_validation: int, strength: float, seed: int) -> Columns:
    return complexity_curve(truth, n_train, n_validation, equivalent_sample_size=strength, rng=seed).table()
