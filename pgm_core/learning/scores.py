"""Scores for a graph. Higher is better (Koller and Friedman, section 18.3).

With ℓ the maximised log-likelihood and d the number of free parameters:

    log_likelihood = ℓ        aic = ℓ - d        bic = ℓ - (d / 2) ln M

`bdeu` and `k2` are log marginal likelihoods, with α / qr or 1 imaginary row in each cell.

Every score is a sum over families, and every family's score has one shape:

    Σ_{x,u} term(N(x, u)) - Σ_u term(N(u)) - penalty · d

The term is N ln N for the likelihood, and ln Γ(a + N) - ln Γ(a) for a imaginary rows. Both are 0 at N = 0,
so configurations that never occur can be left out.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.special import gammaln, xlogy

from pgm_core.errors import InputError, check_known, check_strength, checks_types
from pgm_core.learning.counting import CandidateCounter
from pgm_core.learning.small_tables import SmallTables
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.variables import Floats, Integers, as_rows, check_table_sizes

SCORES = ("log_likelihood", "aic", "bic", "bdeu", "k2")
MOST_STATES_IN_PAIRS = 1500  # in all variables together; beyond that, `fit_of_each_pair` needs too much memory
MANY_CONFIGURATIONS = 16  # from here, it pays to look for those that never occur


@checks_types
def score(dag: DAG, data: Dataset, score: str = "bic", *, equivalent_sample_size: float = 1.0) -> float:
    """How well the graph explains the data, in nats."""
    return FamilyScorer(data, score, equivalent_sample_size=equivalent_sample_size).graph(dag)


class FamilyScorer:
    """Scores one variable given its parents, on one data set.

    `penalty` is a price per free parameter, in nats, that takes the place of the score's own.
    """

    def __init__(
        self, data: Dataset, score: str = "bic", *, equivalent_sample_size: float = 1.0, penalty: float | None = None
    ) -> None:
        check_known("score", score, SCORES)
        check_strength("equivalent_sample_size", equivalent_sample_size)
        if score == "bdeu" and equivalent_sample_size == 0:
            raise InputError("The BDeu score is undefined at prior strength 0. Use a strength above 0, or BIC.")
        data.check_has_rows()
        self.data = data
        self.score = score
        self.equivalent_sample_size = equivalent_sample_size
        self.is_bayesian = score in ("bdeu", "k2")
        if penalty is not None:
            check_strength("penalty", penalty)
            if self.is_bayesian:
                raise InputError(f"The {score} score has no price per parameter. Leave penalty out, or use 'bic'.")
        self.penalty = standard_penalty(score, len(data)) if penalty is None else float(penalty)

    def graph(self, dag: DAG) -> float:
        """The score of a whole graph."""
        if not self.is_bayesian and (tables := SmallTables(dag, self.data)).are_small:
            return tables.penalised_log_likelihood(self.penalty)
        check_table_sizes(self.data.states, map(dag.family, dag.variables))
        return sum(self.family(variable, dag.parents[variable]) for variable in dag.variables)

    def family(self, child: str, parents: Sequence[str]) -> float:
        """The score of one family."""
        counts = as_rows(self.data.counts([*parents, child]))
        return self.fit(counts) - self.penalty * (counts.size - len(counts))

    def likelihood_gains(self, family: Sequence[int]) -> Floats:
        """For a likelihood score, what each variable would add to `fit` as one more parent. Members are positions."""
        counts = self.counter.against_all(family)
        fits = self.fit_with_each_parent(counts.reshape(-1, self.counter.sizes[family[-1]], counts.shape[-1]))
        if len(family) > 1:
            return fits - fits[family[0]]  # a parent taken a second time changes nothing, and so gives the present fit
        return fits - self.fit(self.counter.table(family)[np.newaxis])

    def fit(self, counts: Integers) -> float:
        """A family's score before its penalty. The axes of `counts` are configuration and child."""
        per_cell = self.imaginary_rows(counts.size)
        by_cell = self.terms(counts.ravel(), per_cell)
        by_row = self.terms(np.add.reduce(counts, axis=1), per_cell * counts.shape[1])
        return float(np.add.reduce(by_cell) - np.add.reduce(by_row))

    def fit_with_each_parent(self, counts: Integers) -> Floats:
        """`fit` with each variable as one more parent. The last axis of `counts` runs over all their states."""
        n_configurations, n_states, _ = counts.shape
        per_cell = self.imaginary_rows(n_configurations * n_states * self._states_of_owner) if self.is_bayesian else 0
        if n_configurations > MANY_CONFIGURATIONS:
            counts = counts[counts[..., : self.counter.sizes[0]].any(axis=(1, 2))]  # those that occur
        by_cell = self.terms(counts.reshape(-1, counts.shape[-1]), per_cell)
        by_row = self.terms(np.add.reduce(counts, axis=1), per_cell * n_states)
        return np.add.reduceat(np.add.reduce(by_cell) - np.add.reduce(by_row), self.counter.first_state)

    def fit_of_each_pair(self) -> tuple[Floats, Floats]:
        """`fit` of each variable alone, and of each child (first axis) with each variable as its one parent."""
        counts, first = self.counter.all_pairs(), self.counter.first_state
        totals, n_states, owner = counts.diagonal(), self.counter.n_states, self._states_of_owner
        alone = np.add.reduceat(self.terms(totals, self.imaginary_rows(owner)), first)
        alone -= self.terms(np.full(len(first), len(self.data)), self.imaginary_rows(n_states) * n_states)
        per_cell = self.imaginary_rows(np.outer(owner, owner)) if self.is_bayesian else 0
        per_row = self.imaginary_rows(np.outer(n_states, owner)) * n_states[:, np.newaxis] if self.is_bayesian else 0
        by_state = np.add.reduceat(self.terms(counts, per_cell), first) - self.terms(totals, per_row)
        return alone, np.add.reduceat(by_state, first, axis=1)

    def imaginary_rows(self, n_cells: int | Integers) -> float | Floats:
        """What a Bayesian score's prior puts in each cell of a family's table."""
        return 1.0 if self.score == "k2" else self.equivalent_sample_size / n_cells

    def terms(self, counts: Integers, imaginary_rows: float | Floats = 0) -> Floats:
        """Each count's term: ln of a (a + 1) ... (a + N - 1) for a Bayesian score, and otherwise N ln N."""
        if self.is_bayesian:
            return gammaln(imaginary_rows + counts) - gammaln(imaginary_rows)
        if counts.size * 50 < self.data.n_rows:
            return xlogy(counts, counts)
        return self._n_log_n.take(counts)  # for many counts, looking it up beats taking logarithms

    @cached_property
    def counter(self) -> CandidateCounter:
        return CandidateCounter(self.data)

    @cached_property
    def _n_log_n(self) -> Floats:
        every_count = np.arange(len(self.data) + 1.0)
        return every_count * np.log(np.maximum(every_count, 1))

    @cached_property
    def _states_of_owner(self) -> Integers:
        """For each state in the counter's row, how many states its variable has."""
        return np.repeat(self.counter.n_states, self.counter.n_states)


def standard_penalty(score: str, n_rows: int) -> float:
    """The price per free parameter, in nats, that a score charges."""
    return {"aic": 1.0, "bic": math.log(n_rows) / 2}.get(score, 0.0)
