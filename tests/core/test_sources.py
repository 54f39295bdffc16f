"""Anything with the documented members is a source, and any list of factors can be asked."""

import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import gammaln

import pgm_core as pgm
from pgm_core.inference.elimination import eliminate
from pgm_core.inference.factors import Factor
from pgm_core.inference.predictor import Predictor
from pgm_core.learning.scores import SCORES
from pgm_core.learning.search.learn import METHODS
from tests.brute_force import cross_entropy, joint, networks, rival, seeds


class JointTable:
    """A source that is neither a network nor a data set: exactly the members of the protocol."""

    def __init__(self, states, table, n_rows):
        self.variables, self.states, self.n_rows, self._table = tuple(states), states, n_rows, table

    def marginal(self, variables):
        return np.einsum(self._table, range(self._table.ndim), [self.variables.index(name) for name in variables])

    def with_states(self, states):
        assert states.items() <= self.states.items()
        return self


def as_table(data):
    return JointTable(data.states, data.marginal(data.variables), len(data))


@given(networks(min_variables=2), seeds)
def test_another_source_is_fitted_scored_and_judged_as_its_rows_are(truth, seed):
    data, dag = truth.sample(40, rng=seed), rival(truth, seed).dag
    model, table, target = pgm.fit(dag, data), as_table(data), truth.variables[:1]
    assert joint(pgm.fit(dag, table)) == approx(joint(model))
    assert pgm.log_likelihood(model, table) == approx(pgm.log_likelihood(model, data))
    assert pgm.prediction_losses(model, table, target) == approx(pgm.prediction_losses(model, data, target))
    assert [pgm.score(dag, table, name) for name in SCORES] == approx([pgm.score(dag, data, name) for name in SCORES])


@pytest.mark.parametrize("method", METHODS)
def test_every_search_runs_on_another_source(method):
    data = pgm.load_network("commute").sample(500, rng=0)
    assert pgm.shd(pgm.learn_structure(as_table(data), method).dag, pgm.learn_structure(data, method).dag) == 0
    assert pgm.greedy_path(as_table(data)) == pgm.greedy_path(data)


def test_counts_may_be_fractions():
    counts, dag = np.array([[1.5, 0.25], [0.0, 0.75]]), pgm.DAG(["A", "B"], [("A", "B")])
    source = JointTable(dict.fromkeys("AB", ("0", "1")), counts / 2.5, 2.5)
    assert pgm.fit(dag, source).tables["B"] == approx(np.array([[1.75, 0.5], [0.25, 1]]) / [[2.25], [1.25]])
    assert pgm.score(dag, source, "log_likelihood") == approx(2.5 * -cross_entropy(counts / 2.5, counts / 2.5))
    whole_table = (gammaln(counts + 0.25) - gammaln(0.25)).sum() - gammaln(3.5)  # BDeu on a complete graph
    assert pgm.score(dag, source, "bdeu") == approx(whole_table)


def test_a_truth_has_no_score_and_no_likelihood():
    truth = pgm.load_network("cancer")
    for call in (partial(pgm.score, truth.dag), partial(pgm.log_likelihood, truth), pgm.learn_structure):
        with pytest.raises(pgm.InputError, match=r"needs rows.*network\.sample"):
            call(truth)


@given(st.lists(st.lists(st.sampled_from("ABCDE"), min_size=1, max_size=3, unique=True), min_size=1, max_size=7), seeds)
def test_inference_takes_factors_that_come_from_no_graph(scopes, seed):
    """Several may end in one variable, or have the same variables, and none sums to one."""
    rng, names = np.random.default_rng(seed), sorted(set().union(*scopes))
    factors = [
        Factor(tuple(scope), rng.choice([0, 0.5, 2, 7], [2] * len(scope), p=[0.1, 0.3, 0.3, 0.3])) for scope in scopes
    ]
    whole = np.einsum(",".join(map("".join, scopes)) + "->" + "".join(names), *(factor.values for factor in factors))
    assert eliminate(factors, names[:1]) == approx(whole.reshape(2, -1).sum(axis=1))

    target, *others = names
    observed = {name: rng.integers(2, size=1) for name in others[::2]}
    weights = whole[(slice(None), *(observed[name].item() if name in observed else slice(None) for name in others))]
    [posterior] = Predictor.of(factors, [target], observed).posteriors(observed, 1)
    expected = weights.reshape(2, -1).sum(axis=1) / (weights.sum() or math.nan)
    assert posterior.marginals[target].ravel() == approx(expected, nan_ok=True)
