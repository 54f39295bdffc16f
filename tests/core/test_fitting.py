import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import pgm_core as pgm
from pgm_core.evaluation.likelihood import row_log_probabilities
from pgm_core.learning.table_fit import TableFit
from pgm_core.models.stacks import Groups
from tests.brute_force import cross_entropy, joint, networks, random_tables, rival, rows, seeds


def test_the_prior_is_pseudo_counts_spread_evenly():
    data = rows("AB", "0x 0x 0y", {"A": list("01"), "B": list("xyz")})
    dag = pgm.DAG(list("AB"), [("A", "B")])
    uniform = [1 / 3] * 3
    assert pgm.fit(dag, data, equivalent_sample_size=0).tables["B"] == approx(np.array([[2 / 3, 1 / 3, 0], uniform]))
    assert pgm.fit(dag, data, equivalent_sample_size=6).tables["B"] == approx(
        np.array([[3 / 6, 2 / 6, 1 / 6], uniform])
    )


@given(networks(zeros=True), seeds)
def test_entropy_risk_and_kl_agree_with_the_full_joint(truth, seed):
    model = rival(truth, seed, zeros=seed % 2)
    p, q = joint(truth), joint(model)
    assert pgm.entropy(truth) == approx(cross_entropy(p, p))
    assert pgm.log_loss(model, truth) == approx(cross_entropy(p, q))
    assert pgm.kl_divergence(truth, model) == approx(cross_entropy(p, q) - cross_entropy(p, p), abs=1e-12)


@given(networks(), seeds)
def test_log_likelihood_sums_the_logs_of_the_rows(truth, seed):
    data, model = truth.sample(30, rng=seed), rival(truth, seed)
    by_row = np.log(joint(model)[tuple(data.codes.values())])
    assert row_log_probabilities(model, data) == approx(by_row)
    assert pgm.log_likelihood(model, data) == approx(by_row.sum())


@given(networks(), seeds)
def test_no_tables_beat_maximum_likelihood_on_its_own_rows(truth, seed):
    data = truth.sample(25, rng=seed)
    best = pgm.log_likelihood(pgm.fit(truth.dag, data, equivalent_sample_size=0), data)
    for other in (truth, pgm.fit(truth.dag, data), random_tables(truth.dag, truth.states, np.random.default_rng(seed))):
        assert pgm.log_likelihood(other, data) <= best + 1e-9


@given(networks(), seeds)
def test_fitting_the_truth_gives_the_nearest_model_of_that_graph(truth, seed):
    other = rival(truth, seed)
    assert pgm.kl_divergence(truth, pgm.fit(other.dag, truth)) <= pgm.kl_divergence(truth, other) + 1e-12
    assert pgm.kl_divergence(truth, pgm.fit(truth.dag, truth)) == approx(0, abs=1e-12)


@given(networks(), seeds)
def test_states_are_matched_by_name(truth, seed):
    model, data = rival(truth, seed), truth.sample(20, rng=seed)
    backwards = {name: states[::-1] for name, states in truth.states.items()}
    assert pgm.kl_divergence(truth.with_states(backwards), model) == approx(pgm.kl_divergence(truth, model), abs=1e-12)
    as_typed = pgm.Dataset.from_frame(data.to_frame().astype(str).iloc[:, ::-1])
    assert pgm.log_loss(model, as_typed) == approx(pgm.log_loss(model, data))


def test_a_long_chain_needs_no_joint():
    chain = {f"X{i}": (["a", "b"], [f"X{i - 1}"], [[0.9, 0.1], [0.1, 0.9]]) for i in range(1, 223)}
    truth = pgm.Network.from_tables({"X0": (["a", "b"], [], [0.5, 0.5]), **chain})
    per_link = -0.9 * math.log(0.9) - 0.1 * math.log(0.1)
    assert pgm.entropy(truth) == approx(math.log(2) + 222 * per_link)
    assert pgm.kl_divergence(truth, pgm.fit(pgm.DAG(truth.variables), truth)) == approx(222 * (math.log(2) - per_link))


def test_an_estimate_lies_within_a_few_standard_errors():
    truth = pgm.load_network("child")
    model, sampled = pgm.fit(truth.dag, truth.sample(200, rng=0)), pgm.SampledTruth(truth)
    error = sampled.kl_standard_error(model)
    assert 0 < abs(pgm.kl_divergence(sampled, model) - pgm.kl_divergence(truth, model)) < 4 * error < 0.05


def test_bad_input_names_its_cause():
    asia, data = pgm.load_network("asia"), rows("X", "a b")
    for strength in (-1, math.nan, math.inf, "1"):
        with pytest.raises(pgm.InputError, match="equivalent_sample_size"):
            pgm.fit(pgm.DAG(["X"]), data, equivalent_sample_size=strength)
    with pytest.raises(pgm.InputError, match="'Y'"):
        pgm.fit(pgm.DAG(["Y"]), data)
    with pytest.raises(pgm.InputError, match="no rows"):
        pgm.fit(asia.dag, asia.sample(0))
    with pytest.raises(pgm.InputError, match=r"X.*'c'"):
        pgm.log_loss(pgm.fit(pgm.DAG(["X"]), data), rows("X", "c"))
    with pytest.raises(pgm.InputError, match="only one has"):
        pgm.kl_divergence(asia, pgm.fit(pgm.DAG(["tub"]), asia))
    with pytest.raises(pgm.InputError, match="X has the states"):
        pgm.kl_divergence(pgm.fit(pgm.DAG(["X"]), data), pgm.fit(pgm.DAG(["X"]), rows("X", "a b c")))


@given(networks(zeros=True), seeds, st.sampled_from([0, 1e-9, 2.5]))
def test_a_stack_of_training_sets_scores_as_each_one_alone(truth, seed, strength):
    data, dag = truth.sample(30, rng=seed), rival(truth, seed).dag
    group = np.random.default_rng(seed).permutation(np.arange(30) % 3)
    groups = Groups(data, group)
    for stack, belongs in {
        groups.each(): np.equal,
        groups.all_but_each(): np.not_equal,
        groups.up_to_each(): np.less_equal,
    }.items():
        models = [pgm.fit(dag, data.take(belongs(group, k)), equivalent_sample_size=strength) for k in range(3)]
        expected = [cross_entropy(joint(truth), joint(model)) for model in models]
        assert TableFit(stack, strength).log_loss(dag.families, truth) == approx(expected)


@pytest.mark.parametrize("n_states", [15, 16, 17, 255, 256, 257])
def test_cells_are_numbered_without_overflow(n_states):
    cells = np.random.default_rng(0).integers(n_states, size=(2000, 2))
    data = pgm.Dataset.from_frame(pd.DataFrame(cells, columns=list("AB")), states=dict.fromkeys("AB", range(n_states)))
    expected = np.zeros((n_states, n_states))
    np.add.at(expected, tuple(cells.T), 1)
    assert (data.counts(["A", "B"]) == expected).all()
