"""When exact inference is refused, a large fresh sample can stand in for the truth."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pgm_core.arrays import Floats
from pgm_core.errors import check_type, checks_types
from pgm_core.evaluation.likelihood import log_loss, row_log_probabilities
from pgm_core.inference.factors import Factor
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.variables import States, table_shape

TRACE = 1e-200
REFERENCE_ROWS = 50_000
REFERENCE_SEED = 2**40  # far from any seed that a person picks for a training sample


def standard_error(values: Floats) -> float:
    """How far the mean of independent values tends to lie from their expectation."""
    return float(values.std(ddof=1)) / math.sqrt(len(values))


class Support:
    """Which cells a truth can produce, however rarely, where exact inference cannot say."""

    def __init__(self, truth: Network) -> None:
        self._truth = truth

    def possible(self, variables: Sequence[str]) -> NDArray[np.bool_]:
        if self._even_rows is None:
            return np.ones(table_shape(self._truth.states, variables), dtype=bool)
        return self._even_rows.marginal(variables) > 0

    def meets_zeros(self, log_factors: Iterable[Factor]) -> bool:
        """Whether the truth can produce a row that these factors call impossible."""
        zeros = [(names, values == -np.inf) for names, values in log_factors]
        return any(is_zero.any() and self.possible(names)[is_zero].any() for names, is_zero in zeros)

    @cached_property
    def _even_rows(self) -> Dataset | None:
        """Rows in which all that can happen is equally likely, so that nothing is rare. None if everything can."""
        truth = self._truth
        if all(table.all() for table in truth.tables.values()):
            return None
        even = {name: (table > 0) / (table > 0).sum(axis=-1, keepdims=True) for name, table in truth.tables.items()}
        return Network(truth.dag, truth.states, even).sample(REFERENCE_ROWS, rng=REFERENCE_SEED)


class SampledTruth(Network):
    """A truth that answers by counting in rows of its own. Every risk and KL against it is an estimate."""

    @checks_types
    def __init__(self, truth: Network, *, reference: Dataset | None = None) -> None:
        check_type("reference", reference, Dataset, type(None))
        super().__init__(truth.dag, truth.states, truth.tables)
        self.reference = truth.sample(REFERENCE_ROWS, rng=REFERENCE_SEED) if reference is None else reference
        self._support = Support(truth)

    def marginal(self, variables: Sequence[str]) -> Floats:
        """A cell that can happen, but not in these rows, gets a trace of probability: ruling it out costs infinity."""
        shares = self.reference.marginal(variables)
        return shares if shares.all() else np.maximum(shares, TRACE * self._support.possible(variables))

    def check_family_marginals(self) -> None:
        """Counting is never refused."""

    def with_states(self, states: States) -> Network:
        reordered = super().with_states(states)
        return self if reordered is self else SampledTruth(reordered, reference=self.reference.with_states(states))

    @checks_types
    def kl_standard_error(self, model: Network) -> float:
        """The standard error of `kl_divergence(self, model)`, the mean of log P*(row) / P̃(row)."""
        log_ratios = self._own_log_probabilities - row_log_probabilities(model, self.reference)
        if np.isinf(log_loss(model, self)):
            return 0.0  # one impossible row proves that KL is infinite
        return standard_error(log_ratios)

    @cached_property
    def _own_log_probabilities(self) -> Floats:
        return row_log_probabilities(self, self.reference)
