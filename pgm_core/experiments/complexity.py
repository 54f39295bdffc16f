"""The overfitting experiment: one sample, models of rising complexity, three ways to judge each.

Training loss keeps falling. Validation loss and the exact risk fall while edges capture real dependence,
and rise once they only capture the sample's accidents (Koller and Friedman, section 16.3.1).
"""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from pgm_core.errors import Seed, check_count, check_strength, checks_types, generator
from pgm_core.evaluation.divergence import entropy
from pgm_core.evaluation.estimate import SampledTruth
from pgm_core.evaluation.likelihood import ZeroCell
from pgm_core.experiments.path_fit import PathFit
from pgm_core.experiments.replicates import replicate
from pgm_core.learning.parameters import fit
from pgm_core.learning.path import ModelPath, first_best, greedy_path
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.variables import Floats


@dataclass(frozen=True, eq=False)
class ComplexityCurve:
    """The losses of each model on a path, in nats per row. Step k is the model with k edges."""

    train: Dataset
    validation: Dataset
    path: ModelPath
    equivalent_sample_size: float
    entropy: float
    train_log_loss: Floats
    validation_log_loss: Floats
    true_log_loss: Floats
    validation_zero_cells: list[ZeroCell | None]  # for each step, the cause of an infinite loss
    true_zero_cells: list[ZeroCell | None]
    kl_standard_error: Floats | None  # None unless the truth is a SampledTruth

    @cached_property
    def kl(self) -> Floats:
        return np.maximum(self.true_log_loss - self.entropy, 0)

    @cached_property
    def best_by_validation(self) -> int:
        """The step that a practitioner would pick. Of equal models, the simplest."""
        return first_best(-self.validation_log_loss)

    @cached_property
    def best_by_truth(self) -> int:
        """The step nearest the truth, which only a simulation can know."""
        return first_best(-self.true_log_loss)

    def model(self, step: int) -> Network:
        """The fitted network at a step."""
        return fit(self.path.dag(step), self.train, equivalent_sample_size=self.equivalent_sample_size)

    def to_frame(self) -> pd.DataFrame:
        """A row per step. `parent` and `child` name the edge that the step adds."""
        return pd.DataFrame(
            {
                "n_edges": np.arange(len(self.path)),
                "n_parameters": self.path.n_parameters,
                "train_log_loss": self.train_log_loss,
                "validation_log_loss": self.validation_log_loss,
                "true_log_loss": self.true_log_loss,
                "kl": self.kl,
                "parent": ["", *(parent for parent, _ in self.path.edges)],
                "child": ["", *(child for _, child in self.path.edges)],
            }
        )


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
        entropy(truth),
        train_log_loss=models.log_loss(train),
        validation_log_loss=models.log_loss(validation),
        true_log_loss=models.log_loss(truth),
        validation_zero_cells=models.zero_cells(validation),
        true_zero_cells=models.zero_cells(truth),
        kl_standard_error=models.kl_standard_error(truth) if isinstance(truth, SampledTruth) else None,
    )


@dataclass(frozen=True, eq=False)
class ComplexityReplicates:
    """Complexity curves of independent samples. Each sample grows its own path."""

    frames: tuple[pd.DataFrame, ...]

    def values(self, column: str, positions: Floats, *, along: str = "n_edges") -> Floats:
        """Replicates by positions: each replicate's value for its largest model within each position."""
        return np.array(
            [frame[column].to_numpy()[frame[along].searchsorted(positions, side="right") - 1] for frame in self.frames]
        )

    def to_frame(self) -> pd.DataFrame:
        """A row per replicate and step."""
        return pd.concat([frame.assign(replicate=index) for index, frame in enumerate(self.frames)], ignore_index=True)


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
    trial = partial(_curve_frame, truth, n_train, n_validation, equivalent_sample_size)
    return ComplexityReplicates(tuple(replicate(trial, n_replicates, rng, executor)))


def _curve_frame(truth: Network, n_train: int, n_validation: int, strength: float, seed: int) -> pd.DataFrame:
    return complexity_curve(truth, n_train, n_validation, equivalent_sample_size=strength, rng=seed).to_frame()
