"""What can be read from P(targets | x), for many rows of evidence x at once (Koller and Friedman, section 13.2).

The distribution is held as factors over the targets, in logarithms. Its whole table is built only on request.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from pgm_core.arrays import Floats, Integers
from pgm_core.inference.elimination import Removal, remove_variables, walk_back
from pgm_core.inference.factors import (
    LOG_MAX_PRODUCT,
    LOG_SUM_PRODUCT,
    Algebra,
    Factor,
    finite,
    product,
    sum_to,
    with_axes,
)

Codes = Mapping[str, Integers]  # for each variable, its state in each row

DECISIONS = ("map", "marginal")
NO_DECISION = -1  # for evidence that the model calls impossible
TIED_STATES = 1e-10  # states that differ only by rounding are equal, and the first of them wins


class Posterior:
    """P(targets | x) for each row x of some evidence. The rows are the last axis of every answer."""

    def __init__(self, factors: Iterable[Factor], order: Sequence[str], n_rows: int) -> None:
        self.order = order
        by_scope = defaultdict(list)  # each question below starts from these, so alike ones are merged once
        for factor in [Factor((), np.zeros(n_rows)), *factors]:
            by_scope[factor.variables].append(factor)
        self.factors = [Factor(scope, product(alike, scope, LOG_SUM_PRODUCT)) for scope, alike in by_scope.items()]

    def log_joint(self, targets: tuple[str, ...]) -> Floats:
        """The whole table of log P(targets, x), up to a constant in each row. It is -inf where x is impossible."""
        return with_axes(Factor(tuple(self.order), product(self.factors, self.order, LOG_SUM_PRODUCT)), targets)

    def log_probability(self, labels: Codes) -> Floats:
        """log P(y | x) = log P(y, x) - log P(x), for each row's own labels y."""
        log_joint = sum(_at(table, [labels[name] for name in scope]) for scope, table in self.factors)  # log P(y, x)
        return np.minimum(log_joint - finite(self._log_evidence), 0)  # only rounding can take it above 0

    @cached_property
    def marginals(self) -> dict[str, Floats]:
        """P(target | x) for each target by itself. It is NaN where x is impossible."""
        removals, _ = self._summed
        joints = walk_back(removals, lambda joined, message: np.exp(joined - finite(message)))
        defined = np.where(self._log_evidence > -np.inf, 1.0, np.nan)
        return {name: sum_to(joint, [name]) * defined for name, joint in joints.items()}

    def decide(self, decision: str) -> dict[str, Integers]:
        """The most probable states of all targets together ("map"), or of each by itself ("marginal")."""
        if decision == "map" or len(self.order) == 1:
            return self._joint_map
        possible = self._log_evidence > -np.inf
        return {name: np.where(possible, _best_state(own), NO_DECISION) for name, own in self.marginals.items()}

    @cached_property
    def _joint_map(self) -> dict[str, Integers]:
        """Maximise the targets out. Then walk back, choosing each one's best state given those already chosen."""
        removals, log_best = self._eliminate(LOG_MAX_PRODUCT)
        best: dict[str, Integers] = {}
        for (name, *others), table, _ in reversed(removals):
            best[name] = _best_state(_at(table, [best[other] for other in others]))
        return {name: np.where(log_best > -np.inf, states, NO_DECISION) for name, states in best.items()}

    @cached_property
    def _summed(self) -> tuple[list[Removal], Floats]:
        return self._eliminate(LOG_SUM_PRODUCT)

    @property
    def _log_evidence(self) -> Floats:
        return self._summed[1]

    def _eliminate(self, algebra: Algebra) -> tuple[list[Removal], Floats]:
        removals: list[Removal] = []
        left = remove_variables(self.factors, self.order, (), algebra, removals)
        return removals, product(left, (), algebra)


def _at(values: Floats, states: Sequence[Integers]) -> Floats:
    """Each row's own entries: fix the table's last variables at the states that the row has."""
    if not states:
        return values
    n_free = values.ndim - 1 - len(states)
    flat = np.ravel_multi_index((*states, np.arange(values.shape[-1])), values.shape[n_free:])
    return values.reshape(*values.shape[:n_free], -1).take(flat, axis=-1)


def _best_state(values: Floats) -> Integers:
    """Count the states that come before the first best one. Across rows, this is far quicker than argmax."""
    threshold = values.max(axis=0) - TIED_STATES
    searching = np.ones(threshold.shape, dtype=bool)
    best = np.zeros(threshold.shape, dtype=np.intp)
    for state in values[:-1]:
        searching &= state < threshold
        best += searching
    return best
