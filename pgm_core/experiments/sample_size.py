"""What more data buys.

A learned model's KL splits exactly in two. The *structure error* is the KL of the best model that the graph can
express, and no data removes it. The rest is *estimation error*, which for d parameters and many rows averages
about d / 2M nats. So a graph that is too simple wins on few rows, and loses on many.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from pgm_core.errors import InputError, Seed, check_strength, check_type, checked_sizes, checks_types
from pgm_core.evaluation.divergence import entropy, kl_divergence
from pgm_core.evaluation.empirical import empirical_losses
from pgm_core.evaluation.likelihood import stacked_log_loss
from pgm_core.experiments.replicates import replicate
from pgm_core.learning.parameters import estimate_rows, fit
from pgm_core.models.dag import DAG
from pgm_core.models.network import Network
from pgm_core.models.variables import Floats, Integers, as_rows


class Learner(NamedTuple):
    """A fixed graph and the strength of its prior. No graph stands for the empirical distribution."""

    dag: DAG | None
    equivalent_sample_size: float = 1.0


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """One learner on growing samples. Arrays are replicates by sizes, in nats per row."""

    train_sizes: Integers
    n_parameters: float
    entropy: float
    structure_error: float
    train_log_loss: Floats
    kl: Floats

    @property
    def estimation_error(self) -> Floats:
        return np.maximum(self.kl - self.structure_error, 0)

    @property
    def expected_estimation_error(self) -> Floats:
        """The d / 2M law, for each size."""
        return self.n_parameters / (2 * self.train_sizes)

    def to_frame(self) -> pd.DataFrame:
        """A row per size and replicate."""
        replicates, sizes = np.meshgrid(range(len(self.kl)), self.train_sizes)
        return pd.DataFrame(
            {
                "n_train": sizes.ravel(),
                "replicate": replicates.ravel(),
                "train_log_loss": self.train_log_loss.T.ravel(),
                "true_log_loss": self.kl.T.ravel() + self.entropy,
                "kl": self.kl.T.ravel(),
                "structure_error": self.structure_error,
                "estimation_error": self.estimation_error.T.ravel(),
            }
        )


@dataclass(frozen=True, eq=False)
class LearningCurves:
    """Several learners, each given the same samples."""

    curves: Mapping[str, LearningCurve]

    def to_frame(self) -> pd.DataFrame:
        """A row per learner, size and replicate."""
        return pd.concat(
            [curve.to_frame().assign(learner=name) for name, curve in self.curves.items()], ignore_index=True
        )


@checks_types
def learning_curve(
    truth: Network,
    dag: DAG,
    train_sizes: Sequence[int],
    *,
    n_replicates: int = 20,
    equivalent_sample_size: float = 1.0,
    rng: Seed = None,
    executor: Executor | None = None,
) -> LearningCurve:
    """Fit one graph to samples of each size. Within a replicate, a larger sample extends a smaller one."""
    learners = {"": Learner(dag, equivalent_sample_size)}
    found = learning_curves(truth, learners, train_sizes, n_replicates=n_replicates, rng=rng, executor=executor)
    return found.curves[""]


@checks_types
def learning_curves(
    truth: Network,
    learners: Mapping[str, Learner],
    train_sizes: Sequence[int],
    *,
    n_replicates: int = 20,
    rng: Seed = None,
    executor: Executor | None = None,
) -> LearningCurves:
    """`learning_curve` for several learners at once."""
    sizes = np.unique(checked_sizes("train_sizes", train_sizes))
    if not learners:
        raise InputError("learners is empty. Give at least one, such as {'true': Learner(truth.dag)}.")
    for learner in learners.values():
        check_type("Each of learners", learner, Learner)
        check_strength("equivalent_sample_size", learner.equivalent_sample_size)
    limits = {name: _limit(truth, dag) for name, (dag, _) in learners.items()}
    losses = np.array(
        replicate(partial(_one_sample, truth, list(learners.values()), sizes), n_replicates, rng, executor)
    )
    floor = entropy(truth)
    return LearningCurves(
        {
            name: LearningCurve(sizes, n_parameters, floor, structure_error, losses[:, index, 0], losses[:, index, 1])
            for index, (name, (n_parameters, structure_error)) in enumerate(limits.items())
        }
    )


def _limit(truth: Network, dag: DAG | None) -> tuple[float, float]:
    """The number of parameters, and the KL that remains with infinite data."""
    if dag is None:
        return float(np.prod([float(len(states)) for states in truth.states.values()])) - 1, 0.0
    best = fit(dag, truth)
    return best.n_parameters, kl_divergence(truth, best)


def _one_sample(truth: Network, learners: list[Learner], sizes: Integers, seed: int) -> list[tuple[Floats, Floats]]:
    """Each learner's training loss and KL at each size. Rows are counted once, in the stretch where they arrive."""
    sample, floor = truth.sample(int(sizes[-1]), rng=seed), entropy(truth)
    stretches = np.repeat(np.arange(len(sizes), dtype=np.min_scalar_type(len(sizes))), np.diff(sizes, prepend=0))
    families = dict.fromkeys(dag.family(variable) for dag, _ in learners if dag for variable in dag.variables)
    counts = {family: sample.counts_by_group(family, stretches, len(sizes)).cumsum(axis=0) for family in families}

    def losses(dag: DAG, strength: float) -> tuple[Floats, Floats]:
        train_loss, risk = np.zeros((2, len(sizes)))
        for family in map(dag.family, dag.variables):
            tables = estimate_rows(counts[family], strength / counts[family][0].size)
            train_loss += stacked_log_loss(counts[family], tables) / sizes
            risk += stacked_log_loss(as_rows(truth.marginal(family)), tables)
        return train_loss, np.maximum(risk - floor, 0)

    return [losses(dag, strength) if dag else empirical_losses(truth, sample, sizes) for dag, strength in learners]
