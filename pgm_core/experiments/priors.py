"""Overfitting the parameters: one graph and one sample, under priors from none to far too strong.

With no prior the tables copy the sample's accidents, and call whatever it lacks impossible. With a very strong
one they ignore the sample. The prior is regularisation (Koller and Friedman, section 17.4).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.errors import InputError, Seed, check_strength, checked_list, checks_types
from pgm_core.evaluation.divergence import check_same_variables, entropy
from pgm_core.evaluation.likelihood import ZeroCell, most_probable, worst_zero_cell
from pgm_core.experiments.complexity import draw_samples
from pgm_core.experiments.loss_curve import LossCurve
from pgm_core.learning.table_fit import TableFit
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.variables import check_table_sizes
from pgm_core.records import Columns


@dataclass(frozen=True, eq=False)
class PriorCurve(LossCurve):
    """The losses under each strength of the prior."""

    dag: DAG
    train: Dataset
    strengths: Floats
    risk_shares: Floats  # variables by strengths
    least_shares: Floats  # each variable's share of the risk with infinite data
    zero_cell: ZeroCell | None  # what makes the risk infinite at strength 0

    def table(self) -> Columns:
        """A row per strength."""
        return {"equivalent_sample_size": self.strengths, **self.losses()}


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
    if not checked_list("strengths", strengths):
        raise InputError("strengths is empty. Give at least one prior strength.")
    for strength in strengths:
        check_strength("Each of strengths", strength)
    alphas = np.array(strengths, dtype=float)
    train, validation = draw_samples(truth, n_train, n_validation, rng)
    check_table_sizes(truth.states, families := dag.families)
    fitted, without_prior, best_possible = TableFit(train, alphas), TableFit(train, 0), TableFit(truth, 0)
    return PriorCurve(
        dag,
        train,
        alphas,
        risk_shares=np.array([fitted.family_loss(family, truth) for family in families]),
        least_shares=np.array([best_possible.family_loss(family, truth) for family in families]),
        zero_cell=most_probable(
            worst_zero_cell(truth.states, family, truth.marginal(family), without_prior.log_table(family))
            for family in families
        ),
        entropy=entropy(truth),
        train_log_loss=fitted.log_loss(families, train),
        validation_log_loss=fitted.log_loss(families, validation),
        true_log_loss=fitted.log_loss(families, truth),
    )
