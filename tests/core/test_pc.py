import itertools

import numpy as np
import pytest
from hypothesis import given
from pytest import approx
from scipy.stats import chi2, chi2_contingency

import pgm_core as pgm
from pgm_core.evaluation.graphs import shd
from pgm_core.learning.search.constraints import Constraints
from pgm_core.learning.search.independence import GTest
from pgm_core.learning.search.learn import learn_structure
from pgm_core.learning.search.pc import Orienter
from pgm_core.learning.search.skeleton import Separation
from pgm_core.models.equivalence import equivalence_class
from tests.brute_force import networks, rows, seeds
from tests.core.test_search import obeys, random_constraints


def scipy_p_value(data, x, y, given):
    counts = data.counts([*given, x, y])
    tables = [table[table.any(axis=1)][:, table.any(axis=0)] for table in counts.reshape(-1, *counts.shape[-2:])]
    tests = [chi2_contingency(t, correction=False, lambda_="log-likelihood") for t in tables if min(t.shape) > 1]
    return chi2.sf(sum(test.statistic for test in tests), sum(test.dof for test in tests)) if tests else 1


@given(networks(min_variables=4, zeros=True), seeds)
def test_the_g_test_agrees_with_scipy(truth, seed):
    data, questions = truth.sample(60, rng=seed), [(0, 1), (2, 0, 1), (1, 3, 0, 2), (3, 2)]
    named = [[data.variables[index] for index in question] for question in questions]
    assert GTest(data, data.variables)(questions)[1] == approx(
        [scipy_p_value(data, x, y, given) for *given, x, y in named], abs=1e-6
    )


def test_no_degrees_of_freedom_means_independent():
    assert GTest(rows("ABC", "000 111 " * 30), "ABC")([(2, 0, 1)])[1] == [1]


@given(networks(min_variables=3, max_variables=5), seeds)
def test_the_skeleton_is_that_of_trying_every_set(truth, seed):
    data = truth.sample(300, rng=seed)
    pairs = set(map(frozenset, itertools.combinations(data.variables, 2)))
    for size in range(len(data.variables) - 1):
        pairs -= {
            frozenset([x, y])
            for pair in pairs
            for x, y in itertools.permutations(pair)
            for given in itertools.combinations([u for u in data.variables if u != y and {x, u} in pairs], size)
            if scipy_p_value(data, x, y, given) > 0.05
        }
    assert set(map(frozenset, learn_structure(data, "pc").dag.edges)) == pairs


def test_enough_rows_give_the_true_class():
    truth = pgm.load_network("commute")
    result = learn_structure(truth.sample(200_000, rng=0), "pc", significance=0.001)
    assert (shd(result.dag, truth.dag), result.conflicts) == (0, ())
    assert result.history[-2].graph == equivalence_class(truth.dag)
    assert len(result.history[0].graph.undirected) == 28


@pytest.mark.parametrize("name", ["child", "alarm"])
def test_the_order_of_the_columns_changes_nothing(name):
    data = pgm.load_network(name).sample(1000, rng=0)
    shuffled = data.select(map(str, np.random.default_rng(0).permutation(data.variables)))
    one, other = learn_structure(data, "pc"), learn_structure(shuffled, "pc")
    assert (one.dag, one.conflicts) == (other.dag, other.conflicts)
    assert len(one.history) < 300


@given(networks(min_variables=3, max_variables=7), seeds)
def test_pc_obeys_required_and_forbidden_edges(truth, seed):
    constraints = random_constraints(truth.variables, seed) | {"max_parents": None}
    assert obeys(learn_structure(truth.sample(500, rng=seed), "pc", **constraints).dag, **constraints)


def orienter(lines, **constraints):
    data = rows("ABCD", "0000")
    return Orienter(data.variables, tuple(map(tuple, lines.split())), Constraints.checked(data, **constraints))


def test_of_two_colliders_that_conflict_the_surer_wins():
    chain = orienter("AB BC CD")
    chain.add_colliders([Separation(("A", "C"), (), 0.2), Separation(("B", "D"), (), 0.9)])
    assert {("B", "C"), ("D", "C")} <= set(chain.pick_dag().edges)
    assert chain.conflicts == ["The collider A → B ← C was left out: it contradicts earlier arrows."]


def test_a_ring_that_no_dag_fits_is_oriented_and_reported():
    ring = orienter("AB BC CD AD")
    assert len(ring.pick_dag().edges) == 4
    assert "no DAG fits" in ring.conflicts[0]


def test_forbidden_directions_never_force_a_cycle():
    triangle = orienter("AB BC AC", forbidden=[("B", "A"), ("C", "B"), ("A", "C")])
    assert len(triangle.pick_dag().edges) == 2
    assert "closes a cycle" in triangle.conflicts[0]
