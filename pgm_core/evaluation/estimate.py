"""When exact inference is refused, a large fresh sample can stand in for the truth."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.errors import check_type, checks_types
from pgm_core.evaluation.likelihood import row_log_probabilities
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.variables import States

REFERENCE_ROWS = 50_000
REFERENCE_SEED = 2**40  # far from any seed that a person picks for a training sample


def standard_error(values: Floats) -> float:
    """How far the mean of independent values tends to lie from their expectation."""
    return float(values.std(ddof=1)) / math.sqrt(len(values))


class SampledTruth(Network):
    """A truth that answers by counting in rows of its own. Every risk and KL against it is an estimate."""

    @checks_types
    def __init__(self, truth: Network, *, reference: Dataset | None = None) -> None:
        check_type("reference", reference, Dataset, type(None))
        super().__init__(truth.dag, truth.states, truth.tables)
        self.reference = truth.sample(REFERENCE_ROWS, rng=REFERENCE_SEED) if reference is None else reference

    def marginal(self, variables: Sequence[str]) -> Floats:
        return self.reference.marginal(variables)

    def check_family_marginals(self) -> None:
        """Counting is never refused."""

    def with_states(self, states: States) -> Network:
        reordered = super().with_states(states)
        return self if reordered is self else SampledTruth(reordered, reference=self.reference.with_states(states))

    @checks_types
    def kl_standard_error(self, model: Network) -> float:
        """The standard error of `kl_divergence(self, model)`, the mean of log P*(row) / P̃(row)."""
        log_ratios = self._own_log_probabilities - row_log_probabilities(model, self.reference)
        if np.isinf(log_ratios).any():
            return 0.0  # one impossible row proves that KL is infinite
        return standard_error(log_ratios)

    @cached_property
    def _own_log_probabilities(self) -> Floats:
        return row_log_probabilities(self, self.reference)
