"""The definitions, term by term, on examples small enough to check with a pencil."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pgm_core.arrays import Floats, Integers
from pgm_core.errors import Seed, checked_sizes, checks_types
from pgm_core.evaluation.divergence import check_same_variables
from pgm_core.evaluation.likelihood import log_loss, row_log_probabilities
from pgm_core.experiments.complexity import draw_samples
from pgm_core.learning.parameters import fit
from pgm_core.models.network import Network
from pgm_core.records import Columns, Nats, Record
from pgm_core.special import log, xlogy


@dataclass(frozen=True, eq=False)
class OutcomeTerms(Record):
    """The true and the believed probability of every outcome, the last variable changing fastest."""

    true: Floats
    model: Floats

    def table(self) -> Columns:
        """A row per outcome, with its code lengths and its term in the entropy, the risk and KL."""
        entropy, risk = (0.0 - xlogy(self.true, chances) for chances in (self.true, self.model))
        return {
            "true": self.true,
            "model": self.model,
            "true_code_length": Nats(0.0 - log(self.true)),
            "model_code_length": Nats(0.0 - log(self.model)),
            "entropy_term": Nats(entropy),
            "risk_term": Nats(risk),
            "kl_term": Nats(risk - entropy),
        }


@checks_types
def outcome_terms(truth: Network, model: Network) -> OutcomeTerms:
    check_same_variables(truth.variables, model.variables)
    true, believed = (each.marginal(truth.variables).ravel() for each in (truth, model.with_states(truth.states)))
    return OutcomeTerms(true, believed)


@dataclass(frozen=True, eq=False)
class LikelihoodCurve(Record):
    """Scores on the first M rows of one sample, for each size M. Losses are in nats per row."""

    sizes: Integers
    product: Floats  # the fixed model's likelihood, multiplied out in floating point
    empirical_risk: Floats  # of the fixed model, which never saw these rows
    risk: float
    truths_loss: Floats  # of the truth itself
    fitted_loss: Floats  # of the maximum-likelihood model of those same M rows

    def table(self) -> Columns:
        """A row per size."""
        losses = {name: Nats(getattr(self, name)) for name in ("empirical_risk", "risk", "truths_loss", "fitted_loss")}
        return {"sizes": self.sizes, "product": self.product, **losses}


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
