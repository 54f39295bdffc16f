"""P(targets | evidence), for many rows of evidence at once (Koller and Friedman, sections 9.3 and 13.2).

Evidence x fixes some axes of each table. What is left is a factor over the unobserved variables, with one more
axis that runs over the rows. Sum out the *hidden* variables, which are neither targets Y nor evidence, and the
product of the remaining factors is P(Y, x). All factors hold logarithms, so that nothing underflows.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from pgm_core.errors import TooLargeError
from pgm_core.models.elimination import (
    Factor,
    Reduction,
    Step,
    elimination_order,
    finite,
    log_sum,
    product,
    remove_variables,
    sizes_of,
    step_marginals,
    sum_to,
    with_axes,
)
from pgm_core.models.network import Network
from pgm_core.models.variables import MAX_CELLS, Floats, Integers, cell_index

Codes = Mapping[str, Integers]  # for each variable, its state in each row

DECISIONS = ("map", "marginal")
NO_DECISION = -1  # for evidence that the model calls impossible
TIE = 1e-10  # states that differ only by rounding are equal, and the first of them wins
CELLS_PER_BATCH = 2**23
ROWS_PER_BATCH = 2**15


class Predictor:
    """The part of a model that bears on the targets, with a plan to eliminate it. Tables hold logarithms."""

    def __init__(self, log_tables: Sequence[Factor], targets: Sequence[str], features: Collection[str]) -> None:
        self.log_tables = log_tables
        self.targets = tuple(targets)
        sizes = sizes_of(log_tables)
        self.features = tuple([name for name in sizes if name in features])
        for name in self.features:
            del sizes[name]
        scopes = [[name for name in table.variables if name in sizes] for table in log_tables]
        self.order = elimination_order(scopes, sizes, last=set(targets))
        self.cells_per_row = sum(self.order.values()) + sum([math.prod(map(sizes.__getitem__, own)) for own in scopes])
        if (held := sum(self.order[name] for name in targets)) > 2 * MAX_CELLS:
            raise TooLargeError(
                f"Predicting these {len(targets)} targets together would hold {held:,} cells, and the limit is "
                f"{2 * MAX_CELLS:,}. Use fewer targets or a sparser network."
            )

    @classmethod
    def of(
        cls, model: Network, targets: Sequence[str], features: Iterable[str], *, harmless: Collection[str] = ()
    ) -> "Predictor":
        """Keep the tables that unobserved variables link to a target. Any other is the same for all its states.

        Except that a zero anywhere can rule the evidence out. So tables with a zero are kept as well, unless
        their variables are `harmless`: known never to meet those zeros.
        """
        observed = set(features)
        tables = {table.variables[-1]: table for table in model.factors([*targets, *observed])}
        mentions = defaultdict(list)
        for child, table in tables.items():
            for name in table.variables:
                if name not in observed:
                    mentions[name].append(child)
        frontier = [*targets, *(name for name in model.variables_with_zeros if name in tables and name not in harmless)]
        kept = set(frontier)
        while frontier:
            for name in tables[frontier.pop()].variables:
                linked = set(mentions.pop(name, ())) - kept
                frontier += linked
                kept |= linked
        return cls(logarithms(table for child, table in tables.items() if child in kept), targets, observed)

    def posterior(self, evidence: "Evidence") -> "Posterior":
        """Enter the evidence, and sum out the hidden variables."""
        order = list(self.order)
        n_hidden = len(order) - len(self.targets)
        factors = [evidence.enter(table) for table in self.log_tables]
        left = remove_variables(factors, order[:n_hidden], order[n_hidden:], reduce=log_sum, multiply=np.add)
        return Posterior(left, order[n_hidden:], evidence.n_rows)

    def posteriors(self, codes: Codes, n_rows: int) -> Iterator["Posterior"]:
        """The posterior of each batch of rows in turn."""
        for _, evidence in batches([self], codes, n_rows):
            yield self.posterior(evidence)


class Evidence:
    """The observed states in some rows."""

    def __init__(self, codes: Codes, n_rows: int) -> None:
        self.codes = codes
        self.n_rows = n_rows
        self._latest: dict[str, tuple[Factor, Factor]] = {}  # neighbours on a path of models share most tables

    def enter(self, table: Factor) -> Factor:
        """Fix the observed axes of a family's table at each row's states."""
        child = table.variables[-1]
        if child not in self._latest or self._latest[child][0] is not table:
            self._latest[child] = table, self._look_up(table)
        return self._latest[child][1]

    def _look_up(self, table: Factor) -> Factor:
        free = tuple([name for name in table.variables if name not in self.codes])
        if len(free) == len(table.variables):
            return Factor(free, table.values[..., np.newaxis])
        observed = [name for name in table.variables if name in self.codes]
        values = with_axes(table, (*free, *observed))
        if self.n_rows == 1:  # a view, much quicker than the look-up below
            return Factor(free, values[..., *[self.codes[name].item() for name in observed], np.newaxis])
        cells = cell_index([self.codes[name] for name in observed], values.shape[len(free) :], self.n_rows)
        return Factor(free, values.reshape(*values.shape[: len(free)], -1).take(cells, axis=-1))


class Posterior:
    """P(targets | x) for each row x of some evidence. The rows are the last axis of every answer."""

    def __init__(self, factors: Iterable[Factor], order: Sequence[str], n_rows: int) -> None:
        self.order = order
        by_scope = defaultdict(list)  # each question below starts from these, so alike ones are merged once
        for factor in [Factor((), np.zeros(n_rows)), *factors]:
            by_scope[factor.variables].append(factor)
        self.factors = [Factor(scope, product(alike, scope, np.add)) for scope, alike in by_scope.items()]

    def log_joint(self, targets: tuple[str, ...]) -> Floats:
        """The whole table of log P(targets, x), up to a constant in each row. It is -inf where x is impossible."""
        return with_axes(Factor(tuple(self.order), product(self.factors, self.order, np.add)), targets)

    def log_probability(self, labels: Codes) -> Floats:
        """log P(labels | x). It is -inf where the evidence itself is impossible."""
        log_joint = sum(_at(values, [labels[name] for name in names]) for names, values in self.factors)
        return np.minimum(log_joint - finite(self._sums[1]), 0)

    @cached_property
    def marginals(self) -> dict[str, Floats]:
        """P(target | x) for each target by itself. It is NaN where x is impossible."""
        steps, log_evidence = self._sums
        joints = step_marginals(steps)
        defined = np.where(log_evidence > -np.inf, 1.0, np.nan)
        return {name: sum_to(joint, [name]) * defined for name, joint in joints.items()}

    def decide(self, decision: str) -> dict[str, Integers]:
        """The most probable states of all targets together ("map"), or of each by itself ("marginal")."""
        if decision == "map" or len(self.order) == 1:
            return self._joint_map
        possible = self._sums[1] > -np.inf
        return {name: np.where(possible, _first_best(own), NO_DECISION) for name, own in self.marginals.items()}

    @cached_property
    def _joint_map(self) -> dict[str, Integers]:
        """Maximise the targets out. Then walk back, choosing each one's best state given those already chosen."""
        steps, log_best = self._eliminate(self.factors, np.maximum.reduce, np.add)
        best: dict[str, Integers] = {}
        for (name, *others), table, _ in reversed(steps):
            best[name] = _first_best(_at(table, [best[other] for other in others]))
        return {name: np.where(log_best > -np.inf, states, NO_DECISION) for name, states in best.items()}

    @cached_property
    def _sums(self) -> tuple[list[Step], Floats]:
        """Sum the targets out: the steps, as probabilities, and the logarithm of each row's total.

        Plain numbers add up much faster than logarithms, and the processor reports if one of them underflows.
        """
        scales = [finite(values.max(axis=tuple(range(len(names))))) for names, values in self.factors]
        try:
            with np.errstate(under="raise", over="raise", divide="ignore"):
                scaled = zip(self.factors, scales, strict=True)
                plain = [Factor(names, np.exp(values - scale)) for (names, values), scale in scaled]
                steps, total = self._eliminate(plain, np.add.reduce, np.multiply)
                return steps, np.log(total) + sum(scales)
        except FloatingPointError:
            steps, log_total = self._eliminate(self.factors, log_sum, np.add)
            return [Step(scope, np.exp(table - finite(sums)), np.ones(())) for scope, table, sums in steps], log_total

    def _eliminate(self, factors: list[Factor], reduce: Reduction, multiply: np.ufunc) -> tuple[list[Step], Floats]:
        steps: list[Step] = []
        left = remove_variables(factors, self.order, reduce=reduce, multiply=multiply, steps=steps)
        return steps, product(left, (), multiply)


def batches(predictors: Sequence[Predictor], codes: Codes, n_rows: int) -> Iterator[tuple[slice, Evidence]]:
    """Cut the rows into pieces that keep memory bounded, whichever of the predictors is asked."""
    size = min(CELLS_PER_BATCH // max(predictor.cells_per_row for predictor in predictors) or 1, ROWS_PER_BATCH)
    features = {name for predictor in predictors for name in predictor.features}
    for start in range(0, n_rows, size):
        rows = slice(start, min(start + size, n_rows))
        yield rows, Evidence({name: codes[name][rows] for name in features}, rows.stop - start)


def logarithms(tables: Iterable[Factor]) -> list[Factor]:
    with np.errstate(divide="ignore"):
        return [Factor(names, np.log(values)) for names, values in tables]


def _at(values: Floats, states: Sequence[Integers]) -> Floats:
    """Each row's own entries: fix the table's last variables at the states that the row has."""
    if not states:
        return values
    n_free = values.ndim - 1 - len(states)
    flat = np.ravel_multi_index((*states, np.arange(values.shape[-1])), values.shape[n_free:])
    return values.reshape(*values.shape[:n_free], -1).take(flat, axis=-1)


def _first_best(values: Floats) -> Integers:
    """Count the states that come before the first best one. Across rows, this is far quicker than argmax."""
    threshold = values.max(axis=0) - TIE
    searching = np.ones(threshold.shape, dtype=bool)
    best = np.zeros(threshold.shape, dtype=np.intp)
    for state in values[:-1]:
        searching &= state < threshold
        best += searching
    return best
