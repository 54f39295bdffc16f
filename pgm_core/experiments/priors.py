"""Overfitting the parameters: one graph and one sample, under priors from none to far too strong.

With no prior the tables copy the sample's accidents, and call whatever it lacks impossible. With a very strong
one they ignore the sample. The prior is regularisation (Koller and Friedman, section 17.4).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pgm_core.errors import InputError, Seed, check_strength, checks_types
from pgm_core.evaluation.divergence import check_same_variables, entropy
from pgm_core.evaluation.likelihood import (
    ZeroCell,
    log_loss_by_variable,
    most_probable,
    stacked_log_loss,
    worst_zero_cell,
)
from pgm_core.experiments.complexity import draw_samples
from pgm_core.learning.parameters import estimate_rows, fit
from pgm_core.learning.path import first_best
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.variables import Floats, as_rows


@dataclass(frozen=True, eq=False)
class PriorCurve:
    """Losses in nats per row, for each strength of the prior."""

    dag: DAG
    train: Dataset
    strengths: Floats
    entropy: float
    train_log_loss: Floats
    validation_log_loss: Floats
    risk_shares: Floats  # variables by strengths
    least_shares: Floats  # each variable's share of the risk with infinite data
    zero_cell: ZeroCell | None  # what makes the risk infinite at strength 0

    @cached_property
    def true_log_loss(self) -> Floats:
        return self.risk_shares.sum(axis=0)

    @cached_property
    def kl(self) -> Floats:
        return np.maximum(self.true_log_loss - self.entropy, 0)

    @property
    def best_by_validation(self) -> int:
        return first_best(-self.validation_log_loss)

    @property
    def best_by_truth(self) -> int:
        return first_best(-self.true_log_loss)

    def to_frame(self) -> pd.DataFrame:
        """A row per strength."""
        losses = {
            name: getattr(self, name) for name in ("train_log_loss", "validation_log_loss", "true_log_loss", "kl")
        }
        return pd.DataFrame({"equivalent_sample_size": self.strengths, **losses})


@checks_types
def prior_curve(
    truth: Network,
    dag: DAG,
    n_train: int,
    n_validation: int,
    *,
    strengths: Sequence[float] = (0, 0.1, 1, 10, 100, 1000),
    rng: Seed = None,
) -> PriorCurve:
    """Fit one graph to one sample under each strength of the BDeu prior."""
    check_same_variables(truth.variables, dag.variables)
    if not len(strengths):
        raise InputError("strengths is empty. Give at least one prior strength.")
    for strength in strengths:
        check_strength("Each of strengths", strength)
    alphas = np.array(strengths, dtype=float)
    train, validation = draw_samples(truth, n_train, n_validation, rng)
    least_shares = log_loss_by_variable(fit(dag, truth), truth)

    shares = np.empty((3, len(dag.variables), len(alphas)))
    zero_cells = []
    for index, variable in enumerate(dag.variables):
        family = dag.family(variable)
        joints = [source.marginal(family) for source in (train, validation, truth)]
        tables = estimate_rows(as_rows(joints[0]), alphas[:, None, None] / (n_train * joints[0].size))
        shares[:, index] = [stacked_log_loss(as_rows(joint), tables) for joint in joints]
        zero_cells.append(worst_zero_cell(truth.states, family, joints[2], estimate_rows(joints[0], 0)))
    return PriorCurve(
        dag,
        train,
        alphas,
        entropy(truth),
        train_log_loss=shares[0].sum(axis=0),
        validation_log_loss=shares[1].sum(axis=0),
        risk_shares=shares[2],
        least_shares=np.array(list(least_shares.values())),
        zero_cell=most_probable(zero_cells),
    )
