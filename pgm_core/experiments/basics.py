"""The definitions, term by term, on examples small enough to check with a pencil."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import rel_entr, xlogy

from pgm_core.errors import Seed, checked_sizes, checks_types
from pgm_core.evaluation.divergence import check_same_variables
from pgm_core.evaluation.likelihood import log_loss, row_log_probabilities
from pgm_core.experiments.complexity import draw_samples
from pgm_core.learning.parameters import fit
from pgm_core.models.network import Network
from pgm_core.models.variables import Floats, Integers


@checks_types
def outcome_table(truth: Network, model: Network) -> pd.DataFrame:
    """A row for every outcome, with its term in the entropy, the risk and KL, in nats."""
    check_same_variables(truth.variables, model.variables)
    true = truth.marginal(truth.variables).ravel()
    believed = model.with_states(truth.states).marginal(truth.variables).ravel()
    with np.errstate(divide="ignore"):
        columns = {
            "true": true,
            "model": believed,
            "true_code_length": 0.0 - np.log(true),
            "model_code_length": 0.0 - np.log(believed),
            "entropy_term": 0.0 - xlogy(true, true),
            "risk_term": 0.0 - xlogy(true, believed),
            "kl_term": rel_entr(true, believed),  # P* log(P* / P̃)
        }
    return pd.DataFrame(columns, pd.MultiIndex.from_product(list(truth.states.values()), names=truth.variables))


@dataclass(frozen=True, eq=False)
class LikelihoodCurve:
    """Scores on the first M rows of one sample, for each size M. Losses are in nats per row."""

    sizes: Integers
    product: Floats  # the fixed model's likelihood, multiplied out in floating point
    empirical_risk: Floats  # of the fixed model, which never saw these rows
    risk: float
    truths_loss: Floats  # of the truth itself
    fitted_loss: Floats  # of the maximum-likelihood model of those same M rows

    def to_frame(self) -> pd.DataFrame:
        """A row per size."""
        return pd.DataFrame(vars(self))


@checks_types
def likelihood_curve(truth: Network, sizes: Sequence[int], *, rng: Seed = None) -> LikelihoodCurve:
    """Score a fixed model, the truth and a fitted model on a growing sample."""
    counts = np.unique(checked_sizes("sizes", sizes))
    rows, earlier_rows = draw_samples(truth, int(counts[-1]), 30, rng)
    fixed = fit(truth.dag, earlier_rows, equivalent_sample_size=5)
    log_probabilities = row_log_probabilities(fixed, rows)
    samples = [rows.take(slice(size)) for size in counts]
    return LikelihoodCurve(
        counts,
        product=np.exp(log_probabilities).cumprod()[counts - 1],
        empirical_risk=-log_probabilities.cumsum()[counts - 1] / counts,
        risk=log_loss(fixed, truth),
        truths_loss=np.array([log_loss(truth, sample) for sample in samples]),
        fitted_loss=np.array(
            [log_loss(fit(truth.dag, sample, equivalent_sample_size=0), sample) for sample in samples]
        ),
    )
