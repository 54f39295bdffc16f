import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import pgm_core as pgm
from pgm_core.catalog.random import most_random_edges
from tests.brute_force import seeds

# Variables and edges as published, and entropy in nats as computed from pyAgrum's marginals.
PUBLISHED = {
    "cancer": (5, 4, 2.0997806),
    "earthquake": (5, 4, 0.4413963),
    "survey": (6, 6, 3.9501489),
    "asia": (8, 8, 2.2370290),
    "sachs": (11, 17, 7.1745727),
    "child": (20, 25, 12.1957670),
    "insurance": (27, 52, 13.0633048),
    "alarm": (37, 46, 10.4379616),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_networks_have_their_numbers_and_credit(name):
    truth = pgm.load_network(name)
    assert (len(truth.variables), len(truth.dag.edges), pgm.entropy(truth)) == approx(PUBLISHED[name], abs=1e-6)
    assert "CC BY-SA 3.0" in pgm.CATALOG[name].credit


@given(st.integers(1, 12), st.integers(2, 4), st.floats(0, 1), seeds)
def test_a_random_network_has_the_size_asked_for(n_variables, n_states, share, seed):
    n_edges = round(share * most_random_edges(n_variables))
    truth = pgm.random_network(n_variables, n_edges, n_states=n_states, rng=seed)
    assert (len(truth.variables), len(truth.dag.edges)) == (n_variables, n_edges)
    assert {len(states) for states in truth.states.values()} == {n_states}


def test_edge_strength_sets_how_much_the_edges_matter():
    truths = [pgm.random_network(edge_strength=strength, rng=5) for strength in (0, 0.3, 0.6, 1)]
    dependence = [pgm.kl_divergence(truth, pgm.fit(pgm.DAG(truth.variables), truth)) for truth in truths]
    assert dependence[0] == approx(0, abs=1e-12)
    assert dependence == sorted(dependence)
    assert len({truth.dag for truth in truths}) == 1


def test_bad_input_names_its_cause():
    with pytest.raises(pgm.InputError, match="Did you mean 'alarm'"):
        pgm.load_network("alram")
    with pytest.raises(pgm.InputError, match="at most 3"):
        pgm.random_network(3, 4)
    with pytest.raises(pgm.InputError, match="between 0 and 1"):
        pgm.random_network(edge_strength=2)
