"""Ties, rare cells and very wide variables."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import pgm_core as pgm
from pgm_core.experiments.own_data import ColumnPrediction

STATES = ("a", "b")


@given(st.lists(st.sampled_from([0.25, 0.5, 0.75]), min_size=7, max_size=7), st.permutations("XYZ"))
def test_a_tied_joint_map_goes_to_the_first_states_of_the_first_targets(chances, targets):
    rows = [[chance, 1 - chance] for chance in chances]
    model = pgm.Network.from_tables(
        {"X": (STATES, [], rows[0]), "Y": (STATES, ["X"], rows[1:3]), "Z": (STATES, ["X", "Y"], rows[3:])}
    )
    first_best = list(itertools.product(STATES, repeat=3))[model.marginal(targets).argmax()]
    assert pgm.map_query(model, targets) == dict(zip(targets, first_best, strict=True))


@pytest.mark.parametrize("rare", [0, 1e-12])
def test_an_estimate_is_infinite_exactly_if_the_exact_value_is(rare):
    def network(chance):
        return pgm.Network.from_tables(
            {"X": (STATES, [], [chance, 1 - chance]), "Y": (STATES, ["X"], [[1, 0], [0.5, 0.5]])}
        )

    truth, model = network(rare), network(0)
    assert (
        pgm.kl_divergence(pgm.SampledTruth(truth), model) == pgm.kl_divergence(truth, model) == (np.inf if rare else 0)
    )


def test_an_estimated_conditional_log_likelihood_is_infinite_where_kl_is():
    truth = pgm.random_network(20, 40, n_states=3, edge_strength=1, rng=0)
    curve = pgm.complexity_curve(pgm.SampledTruth(truth), 20_000, 10, equivalent_sample_size=0, rng=0)
    losses = pgm.prediction_curve(truth, curve, truth.variables[:1])
    assert losses.is_estimate and np.isinf(curve.kl).any()
    assert np.isinf(losses.true.conditional_log_likelihood).tolist() == np.isinf(curve.kl).tolist()


@pytest.mark.parametrize("n_rows", [500, 1500])
def test_a_path_gives_a_first_parent_wherever_a_search_may(n_rows):
    codes = np.arange(n_rows) % 33
    data = pgm.Dataset(dict.fromkeys("AB", tuple(map(str, range(33)))), {"A": codes, "B": codes})
    assert (
        len(pgm.greedy_path(data).edges)
        == len(pgm.learn_structure(data, score="log_likelihood").dag.edges)
        == (n_rows > 33**2)
    )
    assert not pgm.greedy_path(data, max_cells=1024).edges


@given(st.integers(0, 12), st.integers(1, 25))
def test_a_clear_lead_is_one_by_the_sign_test(n_own, n_others):
    own = np.array([True] * n_own + [False] * n_others + [True, False])
    result = ColumnPrediction({}, {}, {"own": own, "other": np.append(~own[:-2], [True, False])})
    p_value = binomtest(n_own, n_own + n_others, alternative="less").pvalue
    assert result.clearly_beats("own", "other") == (p_value < 0.05 / 3)
