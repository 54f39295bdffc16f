"""Scores for a graph. Higher is better (Koller and Friedman, section 18.3).

With ℓ the maximised log-likelihood and d the number of free parameters:

    log_likelihood = ℓ        aic = ℓ - d        bic = ℓ - (d / 2) ln M

`bdeu` and `k2` are log marginal likelihoods, with a pseudo-count of α / qr or 1 in each cell.

Every score is a sum over families, and every family's score has one shape:

    Σ_{x,u} term(N(x, u)) - Σ_u term(N(u)) - penalty · d

The term is N ln N for the likelihood, and ln Γ(a + N) - ln Γ(a) for a pseudo-count a. Both are 0 at N = 0,
so configurations that never occur can be left out. Counts need not be whole numbers.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pgm_core.arrays import MAX_CELLS, Floats, Integers, as_rows
from pgm_core.errors import InputError, TooLargeError, check_known, check_strength, checks_types
from pgm_core.learning.counting import CandidateCounter, Counts, counter_for
from pgm_core.models.dag import DAG
from pgm_core.models.source import Source, check_is_sample, counts
from pgm_core.models.variables import Family, check_table_sizes
from pgm_core.special import log_gamma, xlogy

SCORES = ("log_likelihood", "aic", "bic", "bdeu", "k2")
MANY_CONFIGURATIONS = 16  # from here, it pays to look for those that never occur

_N_LOG_N = xlogy(np.arange(2**16), np.arange(2**16))


@checks_types
def score(dag: DAG, data: Source, score: str = "bic", *, equivalent_sample_size: float = 1.0) -> float:
    """How well the graph explains the data, in nats."""
    return FamilyScorer(data, score, equivalent_sample_size=equivalent_sample_size).graph(dag)


def standard_penalty(score: str, n_rows: float) -> float:
    """The price per free parameter, in nats, that a score charges."""
    return {"aic": 1.0, "bic": math.log(n_rows) / 2}.get(score, 0.0)


class FamilyScorer:
    """Scores one variable given its parents, on one sample.

    `penalty` is a price per free parameter, in nats, that takes the place of the score's own.
    """

    def __init__(
        self, data: Source, score: str = "bic", *, equivalent_sample_size: float = 1.0, penalty: float | None = None
    ) -> None:
        check_known("score", score, SCORES)
        check_strength("equivalent_sample_size", equivalent_sample_size)
        if score == "bdeu" and equivalent_sample_size == 0:
            raise InputError("The BDeu score is undefined at prior strength 0. Use a strength above 0, or BIC.")
        check_is_sample(data)
        self.data = data
        self.score = score
        self.equivalent_sample_size = equivalent_sample_size
        self.is_bayesian = score in ("bdeu", "k2")
        if penalty is not None:
            check_strength("penalty", penalty)
            if self.is_bayesian:
                raise InputError(f"The {score} score has no price per parameter. Leave penalty out, or use 'bic'.")
        self.penalty = standard_penalty(score, data.n_rows) if penalty is None else float(penalty)

    def graph(self, dag: DAG) -> float:
        """The score of a whole graph is the sum over its families."""
        check_table_sizes(self.data.states, dag.families)
        return sum(map(self.family, dag.families))

    def family(self, family: Family) -> float:
        """One variable's share of the score: its fit, less the `penalty` for each of its free parameters."""
        table = as_rows(counts(self.data, family))  # N(x, u): a row for each u, a column for each x
        q, r = table.shape  # configurations of the parents, and states of the child
        return float(self.fit(table, self.pseudo_count(q * r))) - self.penalty * q * (r - 1)

    def fit(self, table: Counts, pseudo_count: float | Floats) -> Floats:
        """The score before its penalty: Σ term(N(x, u)) - Σ term(N(u)). With N ln N, that is the log-likelihood."""
        by_cell = self.terms(table, pseudo_count)
        by_row = self.terms(table.sum(axis=1, dtype=table.dtype), pseudo_count * table.shape[1])
        return by_cell.sum(axis=(0, 1)) - by_row.sum(axis=0)

    def terms(self, table: Counts, pseudo_count: float | Floats) -> Floats:
        """N ln N for each count N. Only the Bayesian scores have a pseudo-count, and another term."""
        return log_gamma_ratio(pseudo_count, table) if self.is_bayesian else n_log_n(table)

    def pseudo_count(self, n_cells: int | Integers) -> float | Floats:
        """What a Bayesian score's prior puts in each cell of a family's table."""
        return 1.0 if self.score == "k2" else self.equivalent_sample_size / n_cells

    def fit_with_each_parent(self, family: Sequence[int]) -> tuple[Floats, float]:
        """A family's `fit` with each variable as one more parent, and as it is. Members are positions."""
        counter = self.counter
        if (n_counts := counter.n_cells(family) * sum(counter.sizes)) > MAX_CELLS:
            raise TooLargeError(
                f"Trying each variable as a parent of {counter.names[family[-1]]} would take {n_counts:,} counts, "
                f"and the limit is {MAX_CELLS:,}. Merge states, or leave out variables that have many."
            )
        table = counter.against_all(family).reshape(-1, counter.sizes[family[-1]], len(self._states_of_owner))
        pseudo_count = self.pseudo_count(table[..., 0].size * self._states_of_owner) if self.is_bayesian else 0
        if len(table) > MANY_CONFIGURATIONS:
            table = table[table[..., -1].any(axis=1)]
        fits = np.add.reduceat(self.fit(table, pseudo_count), counter.first_state)
        return fits[:-1], fits.item(-1)

    @cached_property
    def counter(self) -> CandidateCounter:
        return counter_for(self.data, self.data.variables)

    @cached_property
    def _states_of_owner(self) -> Integers:
        """For each of the counter's candidates, how many states its variable has."""
        sizes = [*self.counter.sizes, 1]
        return np.repeat(sizes, sizes)


def n_log_n(table: Counts) -> Floats:
    """A search takes this of millions of small whole numbers, and looking it up beats taking logarithms."""
    return _N_LOG_N.take(table) if table.dtype == np.uint16 else xlogy(table, table)


def log_gamma_ratio(pseudo_count: float | Floats, table: Counts) -> Floats:
    """ln Γ(a + N) - ln Γ(a), which for a whole N is the logarithm of a (a + 1) ... (a + N - 1)."""
    of_prior = log_gamma(pseudo_count) if isinstance(pseudo_count, np.ndarray) else math.lgamma(pseudo_count)
    return log_gamma(np.add(pseudo_count, table, dtype=float)) - of_prior
