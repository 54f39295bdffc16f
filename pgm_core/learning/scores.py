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

from pgm_core.errors import InputError, check_known, check_strength
from pgm_core.learning.counting import CandidateCounter
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.variables import Floats, Integers

SCORES = ("log_likelihood", "aic", "bic", "bdeu", "k2")


def score(dag: DAG, data: Dataset, score: str = "bic", *, equivalent_sample_size: float = 1.0) -> float:
    """How well the graph explains the data, in nats."""
    scorer = FamilyScorer(data, score, equivalent_sample_size=equivalent_sample_size)
    return sum(scorer.family(variable, dag.parents[variable]) for variable in dag.variables)


class FamilyScorer:
    """Scores one variable given its parents, on one data set."""

    def __init__(self, data: Dataset, score: str = "bic", *, equivalent_sample_size: float = 1.0) -> None:
        check_known("score", score, SCORES)
        check_strength("equivalent_sample_size", equivalent_sample_size)
        if score == "bdeu" and equivalent_sample_size == 0:
            raise InputError("The BDeu score is undefined at prior strength 0. Use a strength above 0, or BIC.")
        if not isinstance(data, Dataset) or not len(data):
            raise InputError("A score needs a Dataset with at least one row. Sample one, or use Dataset.from_frame.")
        self.data = data
        self.score = score
        self.equivalent_sample_size = equivalent_sample_size
        self.penalty = {"aic": 1.0, "bic": math.log(len(data)) / 2}.get(score, 0.0)

    def family(self, child: str, parents: Sequence[str]) -> float:
        """The score of one family."""
        counts = self.data.counts([*parents, child])
        counts = counts.reshape(-1, counts.shape[-1], 1)
        n_configurations, n_states, _ = counts.shape
        return float(self._fit(counts, n_configurations)[0]) - self.penalty * n_configurations * (n_states - 1)

    def with_each_parent(self, child: str, parents: Sequence[str]) -> Floats:
        """For each variable of the data, the family's score with that variable as one more parent.

        The entries for the child and for its present parents mean nothing.
        """
        counter = self._counter
        counts = counter.counts([*parents, child])
        counts = counts.reshape(-1, *counts.shape[-2:])
        n_configurations = len(counts) * counter.n_states
        fit_by_state = self._fit(counts[counts.any(axis=(1, 2))], np.repeat(n_configurations, counter.n_states))
        fit = np.add.reduceat(fit_by_state, counter.first_state)
        return fit - self.penalty * n_configurations * (counts.shape[1] - 1)

    def _fit(self, counts: Integers, n_configurations: int | Integers) -> Floats:
        """The score before its penalty. The axes of `counts` are configuration, child and candidate."""
        totals = counts.sum(axis=1)
        if self.score in ("bdeu", "k2"):
            n_states = counts.shape[1]
            per_row = n_states if self.score == "k2" else self.equivalent_sample_size / n_configurations
            cell_terms, row_terms = _log_rising(per_row / n_states, counts), _log_rising(per_row, totals)
        else:
            cell_terms, row_terms = self._n_log_n(counts), self._n_log_n(totals)
        return cell_terms.sum(axis=(0, 1)) - row_terms.sum(axis=0)

    def _n_log_n(self, counts: Integers) -> Floats:
        """N ln N. For many counts, looking it up beats taking logarithms."""
        if counts.size * 50 < len(self.data):
            return xlogy(counts, counts)
        return self._n_log_n_table.take(counts)

    @cached_property
    def _n_log_n_table(self) -> Floats:
        every_count = np.arange(len(self.data) + 1.0)
        return every_count * np.log(np.maximum(every_count, 1))

    @cached_property
    def _counter(self) -> CandidateCounter:
        return CandidateCounter(self.data)


def _log_rising(imaginary_rows: float | Floats, counts: Integers) -> Floats:
    """ln of a (a + 1) ... (a + N - 1)."""
    return gammaln(imaginary_rows + counts) - gammaln(imaginary_rows)
