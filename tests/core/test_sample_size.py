import itertools
import math
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import pgm_core as pgm
from pgm_core.experiments.complexity import draw_samples
from pgm_core.experiments.replicates import replicate_seeds
from tests.brute_force import networks, rival, seeds

COMMUTE = pgm.load_network("commute")


@given(networks(zeros=True), seeds)
def test_each_point_of_a_prior_curve_is_the_loss_of_its_model(truth, seed):
    dag = rival(truth, seed).dag
    curve = pgm.prior_curve(truth, dag, 15, 10, strengths=[0, 0.5, 30], rng=seed)
    train, validation = draw_samples(truth, 15, 10, seed)
    for index, point in curve.to_frame().iterrows():
        model = pgm.fit(dag, train, equivalent_sample_size=point.equivalent_sample_size)
        assert point.validation_log_loss == approx(pgm.log_loss(model, validation))
        assert point.kl == approx(pgm.kl_divergence(truth, model), abs=1e-12)
        assert curve.risk_shares[:, index] == approx(list(pgm.log_loss_by_variable(model, truth).values()))
    assert (np.diff(curve.train_log_loss) >= -1e-12).all()
    assert (curve.zero_cell is not None) == math.isinf(curve.kl[0])


@given(networks(zeros=True), seeds, st.sampled_from([0, 2.0]))
def test_a_learning_curve_fits_prefixes_and_splits_kl_exactly(truth, seed, strength):
    dag = rival(truth, seed).dag
    frame = pgm.learning_curve(
        truth, dag, [40, 3], n_replicates=2, equivalent_sample_size=strength, rng=seed
    ).to_frame()
    best = pgm.fit(dag, truth)
    for point in frame.itertuples():
        train = truth.sample(point.n_train, rng=replicate_seeds(2, seed)[point.replicate])
        model = pgm.fit(dag, train, equivalent_sample_size=strength)
        assert point.train_log_loss == approx(pgm.log_loss(model, train))
        assert point.kl == approx(pgm.kl_divergence(truth, model), abs=1e-12)
        assert point.estimation_error == approx(pgm.log_loss(model, truth) - pgm.log_loss(best, truth), abs=1e-12)


@given(networks(max_variables=3, zeros=True), seeds)
def test_the_empirical_distribution_is_the_complete_graph_without_a_prior(truth, seed):
    complete = pgm.DAG(truth.variables, itertools.combinations(truth.variables, 2))
    learners = {"empirical": pgm.Learner(None), "complete": pgm.Learner(complete, 0)}
    empirical, fitted = pgm.learning_curves(truth, learners, [5, 3000], n_replicates=2, rng=seed).curves.values()
    assert empirical.kl == approx(fitted.kl, abs=1e-12)
    assert empirical.train_log_loss == approx(fitted.train_log_loss, abs=1e-12)
    assert empirical.n_parameters == fitted.n_parameters


def test_distinct_rows_of_a_very_wide_table():
    data = pgm.random_network(150, 0, rng=0).sample(6, rng=0).take(np.array([0, 1, 0, 2, 1]))
    examples, kinds = data.distinct_rows()
    assert kinds[examples].tolist() == [0, 1, 2]
    assert [np.flatnonzero(kinds == kinds[row]).tolist() for row in (0, 1, 3)] == [[0, 2], [1, 4], [3]]


def test_estimation_error_follows_d_over_2m():
    curve = pgm.learning_curve(COMMUTE, COMMUTE.dag, [5000], n_replicates=200, rng=0)
    assert curve.estimation_error.mean() == approx(curve.expected_estimation_error[0], rel=0.08)


def test_the_simpler_graph_wins_on_few_rows_and_loses_on_many():
    simpler = pgm.simpler_graph(COMMUTE)
    assert set(COMMUTE.dag.edges) - set(simpler.edges) == {("Winter", "Overslept"), ("Rain", "Grumpy")}
    learners = {"simple": pgm.Learner(simpler), "true": pgm.Learner(COMMUTE.dag)}
    simple, true = pgm.learning_curves(COMMUTE, learners, [50, 2000], n_replicates=200, rng=0).curves.values()
    few, many = (simple.kl < true.kl).mean(axis=0)
    assert few > 0.85 and many < 0.03


@pytest.mark.parametrize("name", pgm.CATALOG)
def test_only_the_simpler_graph_lacks_true_edges(name):
    truth = pgm.load_network(name)
    assert set(pgm.simpler_graph(truth).edges) < set(truth.dag.edges) <= set(pgm.denser_graph(truth).edges)


def test_the_coronary_truth_is_its_table_with_half_a_row_in_each_cell():
    data, truth = pgm.coronary_data(), pgm.load_network("coronary")
    assert len(data) == 1841
    assert truth.marginal(data.variables) == approx((data.counts(data.variables) + 0.5) / (1841 + 32))


def test_more_rows_support_more_edges_with_or_without_an_executor():
    truth = pgm.load_network("sachs")
    kl_map = pgm.complexity_map(truth, [20, 5000], n_replicates=3, rng=1)
    assert (kl_map.best_n_edges[:, 0] < kl_map.best_n_edges[:, 1]).all()
    with ProcessPoolExecutor(1) as pool:
        assert (
            pgm.complexity_map(truth, [20, 5000], n_replicates=3, rng=1, executor=pool)
            .to_frame()
            .equals(kl_map.to_frame())
        )
        curve = pgm.learning_curve(truth, truth.dag, [10, 99], n_replicates=3, rng=1, executor=pool)
    assert curve.to_frame().equals(pgm.learning_curve(truth, truth.dag, [10, 99], n_replicates=3, rng=1).to_frame())


@pytest.mark.parametrize("sizes", [[], [0], [-3], [1.5], 100])
def test_bad_sizes_name_their_cause(sizes):
    with pytest.raises(pgm.InputError, match="train_sizes"):
        pgm.learning_curve(COMMUTE, COMMUTE.dag, sizes)
