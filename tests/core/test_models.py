import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import chisquare

import pgm_core as pgm
from pgm_core.inference.elimination import eliminate
from pgm_core.inference.factors import Algebra
from tests.brute_force import joint, networks, rows, seeds

COIN = (["h", "t"], [], [0.5, 0.5])


@given(networks(max_variables=6, zeros=True), st.data())
def test_a_marginal_is_a_sum_over_the_joint(network, data):
    wanted = data.draw(st.lists(st.sampled_from(network.variables), unique=True))
    axes = [network.variables.index(name) for name in wanted]
    assert network.marginal(wanted) == approx(np.einsum(joint(network), range(len(network.variables)), axes))


@given(networks())
def test_eliminating_by_maximum_finds_the_most_probable_row(network):
    assert eliminate(network.factors(network.variables), [], Algebra(np.multiply, np.maximum.reduce)) == approx(
        joint(network).max()
    )


@given(networks(max_variables=3, zeros=True), seeds)
def test_samples_follow_the_joint(network, seed):
    expected = joint(network) * 20_000
    counts = network.sample(20_000, rng=seed).counts(network.variables)
    assert not counts[expected == 0].any()
    if (common := expected > 10).sum() > 1:
        assert chisquare(counts[common], expected[common], sum_check=False).pvalue > 1e-6


@given(networks(), seeds, st.integers(0, 50))
def test_a_larger_sample_extends_a_smaller_one(network, seed, size):
    assert network.sample(size, rng=seed).to_frame().equals(network.sample(80, rng=seed).to_frame().head(size))


@given(networks(), seeds, st.sampled_from([1, 63, 64, 65, 5000, 40_001]))
def test_counts_agree_with_counting_row_by_row(network, seed, size):
    data, wanted = network.sample(size, rng=seed), network.variables[::-2]
    expected = np.zeros([len(data.states[name]) for name in wanted], dtype=int)
    np.add.at(expected, tuple(data.codes[name] for name in wanted), 1)
    assert np.array_equal(data.counts(wanted), expected)


@pytest.mark.parametrize("n_states", [255, 256, 257])
def test_many_states_do_not_overflow_the_narrow_codes(n_states):
    states = [str(i) for i in range(n_states)]
    network = pgm.Network.from_tables({"A": (states, [], np.eye(n_states)[-1]), "B": (states, ["A"], np.eye(n_states))})
    data = pgm.Dataset.from_frame(network.sample(5, rng=0).to_frame())
    assert data.counts(["A"])[-1] == data.counts(["A", "B"])[-1, -1] == 5


def test_a_frame_is_read_as_text_in_declared_order():
    frame = pd.DataFrame({"n": [10, 2, 2], 7: pd.Categorical(["lo", "hi", "lo"], ["lo", "mid", "hi"]), "b": [True] * 3})
    data = pgm.Dataset.from_frame(frame, states={"b": [False, True]})
    assert data.states == {"n": ("2", "10"), "7": ("lo", "mid", "hi"), "b": ("False", "True")}
    assert data.to_frame().iloc[0].tolist() == ["10", "lo", "True"]


def test_a_network_survives_pickling_with_its_fingerprint():
    asia = pgm.load_network("asia")
    assert (
        pickle.loads(pickle.dumps(asia)).fingerprint
        == asia.fingerprint
        != pgm.fit(asia.dag, asia.sample(9)).fingerprint
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pgm.DAG(list("ABC"), [("A", "B"), ("B", "C"), ("C", "A")]), "cycle: A → B → C → A"),
        (lambda: pgm.DAG(["A"], [("A", "A")]), "cycle"),
        (lambda: pgm.DAG(["Rain"], [("rain", "Rain")]), "'rain'. Did you mean 'Rain'"),
        (lambda: pgm.DAG(["A", "A"]), "'A' occurs twice"),
        (lambda: pgm.DAG(["A", "B"], ("A", "B")), "pair"),
        (lambda: pgm.DAG([1]), "must be text"),
        (lambda: rows("X", "a z", {"X": ["a", "b"]}), "X.*'z'"),
        (lambda: pgm.Dataset.from_frame(pd.DataFrame({"X": ["a", None]})), "X has an empty cell in row 2"),
        (lambda: pgm.Dataset.from_frame([1, 2]), "DataFrame"),
        (lambda: pgm.Network.from_tables({"X": (["h", "t"], [], [0.5, 0.6])}), "X.*sum to 1.1"),
        (lambda: pgm.Network.from_tables({"X": (["h", "t"], [], [1.5, -0.5])}), "below 0"),
        (lambda: pgm.Network.from_tables({"X": (["h", "t"], [], [np.nan, 1])}), "X"),
        (lambda: pgm.Network.from_tables({"X": COIN, "Y": (["a"], ["X"], [1.0])}), "Y.*needs 2 row"),
        (lambda: pgm.load_network("asia").sample(-1), "at least 0, not -1"),
        (lambda: pgm.load_network("asia").sample(2.5), "whole number"),
        (lambda: pgm.load_network("asia").sample(5, rng=-1), "rng"),
        (lambda: pgm.load_network("asia").marginal("tub"), "list"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(pgm.InputError, match=message):
        call()


def test_work_that_is_too_large_is_refused_before_it_allocates():
    alarm, tangled = pgm.load_network("alarm"), pgm.random_network(300, 1100, rng=0)
    star = pgm.DAG(alarm.variables, [(name, "HR") for name in alarm.variables if name != "HR"])
    data = alarm.sample(10, rng=0)
    tracemalloc.start()
    for call in (
        lambda: alarm.sample(10**12),
        lambda: pgm.fit(star, data),
        lambda: alarm.marginal(alarm.variables),
        lambda: tangled.marginal(tangled.variables[-12:]),
        lambda: pgm.random_network(50, 150, n_states=100),
    ):
        with pytest.raises(pgm.TooLargeError):
            call()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10e6


def test_a_marginal_is_the_same_in_the_whole_networks_order_and_in_its_own():
    alarm = pgm.load_network("alarm")
    for names in [("BP", "HISTORY"), ("PAP", "CVP", "EXPCO2"), ("HR",)]:
        assert alarm.marginal(names) == pytest.approx(eliminate(alarm.factors(names), names))


@pytest.mark.parametrize("cells", [[True, False, True], [2, 1, 2], [0.5, 0.25, 0.5], ["b", "a", "b"]])
def test_declared_states_read_any_kind_of_cell_as_text(cells):
    states = {"A": ["unseen", str(cells[0]), str(cells[1])]}
    assert pgm.Dataset.from_frame(pd.DataFrame({"A": cells}), states=states).codes["A"].tolist() == [1, 2, 1]
    with pytest.raises(pgm.InputError, match="empty cell in row 4"):
        pgm.Dataset.from_frame(pd.DataFrame({"A": [*cells, None]}), states=states)
