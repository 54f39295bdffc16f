"""What more data buys.

A learned model's KL splits exactly in two. The *structure error* is the KL of the best model that the graph can
express, and no data removes it. The rest is *estimation error*, which for d parameters and many rows averages
about d / 2M nats. So a graph that is too simple wins on few rows, and loses on many.
"""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from pgm_core.arrays import Floats, Integers
from pgm_core.errors import InputError, Seed, check_strength, check_type, checked_sizes, checks_types
from pgm_core.evaluation.divergence import entropy, kl_divergence, kl_from_risk
from pgm_core.evaluation.empirical import empirical_losses
from pgm_core.experiments.replicates import replicate
from pgm_core.learning.parameters import fit
from pgm_core.learning.table_fit import TableFit
from pgm_core.models.dag import DAG
from pgm_core.models.network import Network
from pgm_core.models.stacks import Groups, Stack
from pgm_core.models.variables import count_parameters
from pgm_core.records import Columns, Nats, Record, every_combination, one_below_another


class Learner(NamedTuple):
    """A fixed graph and the strength of its prior. No graph stands for the empirical distribution."""

    dag: DAG | None
    equivalent_sample_size: float = 1.0


@dataclass(frozen=True, eq=False)
class LearningCurve(Record):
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

    def table(self) -> Columns:
        """A row per size and replicate."""
        return {
            **every_combination(n_train=self.train_sizes, replicate=range(len(self.kl))),
            "train_log_loss": Nats(self.train_log_loss.T),
            "true_log_loss": Nats(self.kl.T + self.entropy),
            "kl": Nats(self.kl.T),
            "structure_error": Nats(self.structure_error),
            "estimation_error": Nats(self.estimation_error.T),
        }


@dataclass(frozen=True, eq=False)
class LearningCurves(Record):
    """Several learners, each given the same samples."""

    curves: Mapping[str, LearningCurve]

    def table(self) -> Columns:
        """A row per learner, size and replicate."""
        return one_below_another([curve.table() for curve in self.curves.values()], "learner", self.curves)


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
    check_type("learners", learners, dict, Mapping)
    if not learners:
        raise InputError("learners is empty. Give at least one, such as {'true': Learner(truth.dag)}.")
    for learner in learners.values():
        check_type("Each of learners", learner, Learner)
        check_strength("equivalent_sample_size", learner.equivalent_sample_size)
    limits = {name: _limit(truth, dag) for name, (dag, _) in learners.items()}
    floor = entropy(truth)
    trial = partial(_one_sample, truth, floor, list(learners.values()), sizes)
    losses = np.array(replicate(trial, n_replicates, rng, executor))
    return LearningCurves(
        {
            name: LearningCurve(sizes, n_parameters, floor, error, losses[:, index, 0], losses[:, index, 1])
            for index, (name, (n_parameters, error)) in enumerate(limits.items())
        }
    )


def structure_error(truth: Network, dag: DAG) -> float:
    """The KL that no amount of data removes. Fitting to the truth itself is fitting to infinitely many rows."""
    return kl_divergence(truth, fit(dag, truth))


def _limit(truth: Network, dag: DAG | None) -> tuple[float, float]:
    """The number of parameters, and the structure error."""
    if dag is None:
        return math.prod([float(len(states)) for states in truth.states.values()]) - 1, 0.0
    error = structure_error(truth, dag)
    return count_parameters(truth.states, dag.parents), error


def losses_by_size(truth: Network, floor: float, dag: DAG, strength: float, samples: Stack) -> tuple[Floats, Floats]:
    """Fit the graph to the first M rows, for each size M. Its KL is its risk under the truth, less the entropy."""
    fitted = TableFit(samples, strength)
    train_loss = fitted.log_loss(dag.families, samples)
    risk = fitted.log_loss(dag.families, truth)
    return train_loss, kl_from_risk(risk, floor)


def _one_sample(
    truth: Network, floor: float, learners: list[Learner], sizes: Integers, seed: int
) -> list[tuple[Floats, Floats]]:
    """Each learner's training loss and KL at each size. Rows are counted once, in the stretch where they arrive."""
    sample = truth.sample(int(sizes[-1]), rng=seed)
    samples = Groups(sample, np.repeat(np.arange(len(sizes)), np.diff(sizes, prepend=0))).up_to_each()
    return [
        losses_by_size(truth, floor, dag, strength, samples) if dag else empirical_losses(truth, sample, sizes)
        for dag, strength in learners
    ]
