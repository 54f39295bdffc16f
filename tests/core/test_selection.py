import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import pgm_core as pgm
from pgm_core.learning import cross_validation
from tests.brute_force import networks, rival, seeds

COMMUTE = pgm.load_network("commute")


@given(networks(zeros=True), seeds, st.sampled_from([2, 7, 23]), st.sampled_from([0, 1.0]))
def test_cross_validation_refits_without_each_fold(truth, seed, n_splits, strength):
    data, dag = truth.sample(23, rng=seed), rival(truth, seed).dag
    folds = cross_validation.assign_folds(23, n_splits, seed)
    expected = [
        pgm.log_loss(pgm.fit(dag, data.take(folds != fold), equivalent_sample_size=strength), data.take(folds == fold))
        for fold in range(n_splits)
    ]
    assert pgm.cross_validate(dag, data, n_splits, equivalent_sample_size=strength, rng=seed) == approx(expected)


def test_counting_folds_in_batches_changes_nothing(monkeypatch):
    data = COMMUTE.sample(50, rng=0)
    at_once = pgm.cross_validate(COMMUTE.dag, data, 50, rng=0)
    monkeypatch.setattr(cross_validation, "CELLS_AT_ONCE", 24)
    assert pgm.cross_validate(COMMUTE.dag, data, 50, rng=0) == approx(at_once)


@given(networks(min_variables=3), seeds)
def test_each_method_picks_the_best_step_by_its_own_measure(truth, seed):
    data = truth.sample(40, rng=seed)
    selection = pgm.select_model(data, pgm.Rules(max_parents=1), rng=seed)
    dags = [selection.path.dag(step) for step in range(len(selection.path))]
    for score in ("log_likelihood", "aic", "bic", "bdeu"):
        scores = [pgm.score(dag, data, score) for dag in dags]
        assert scores[selection.picks[score]] == approx(max(scores))
    within = [max(map(len, dag.parents.values())) <= 1 for dag in dags]
    assert selection.picks["parent_bound"] == sum(within) - 1


def test_each_fold_grows_its_own_path():
    data = COMMUTE.sample(60, rng=4)
    selection = pgm.select_model(data, pgm.Rules(n_splits=3), rng=4)
    splits = [(data.take(selection.folds != fold), data.take(selection.folds == fold)) for fold in range(3)]
    honest = np.mean([pgm.log_loss(pgm.fit(pgm.greedy_path(train).dag(9), train), held) for train, held in splits])
    assert selection.criteria["cross_validation"][9] == approx(honest)


def test_on_noise_a_leaked_path_would_look_good_and_honest_folds_do_not():
    gains = []
    for seed in range(10):
        data = pgm.random_network(20, 0, rng=0).sample(60, rng=seed)
        selection = pgm.select_model(data, rng=seed)
        leaked = [pgm.cross_validate(selection.path.dag(step), data, rng=seed).mean() for step in (0, 5)]
        gains.append([-np.diff(selection.criteria["cross_validation"][[0, 5]])[0], leaked[0] - leaked[1]])
    honest, leaked = np.mean(gains, axis=0)
    assert honest < 0 < leaked


def test_training_likelihood_has_the_most_regret_with_or_without_an_executor():
    frame = pgm.selection_replicates(COMMUTE, 100, n_replicates=6, rng=0).to_frame()
    assert frame.groupby("method").regret.mean().idxmax() == "log_likelihood"
    assert (frame.regret >= 0).all()
    with ThreadPoolExecutor(2) as pool:
        assert pgm.selection_replicates(COMMUTE, 100, n_replicates=6, rng=0, executor=pool).to_frame().equals(frame)


def test_without_a_prior_regret_is_infinite_and_bdeu_names_its_remedy():
    trial = pgm.selection_trial(COMMUTE, 60, pgm.Rules(equivalent_sample_size=0), rng=0)
    assert trial.regret(trial.selection.picks["log_likelihood"]) == math.inf
    assert not trial.to_frame().isna().any(axis=None)
    assert "strength above 0" in trial.selection.refused["bdeu"]


def test_the_best_guesser_matches_a_simulation():
    exact = pgm.guesser_optimism([1, 10, 100]).on_validation
    accuracies = np.random.default_rng(0).binomial(30, 0.5, size=(5000, 100)) / 30
    assert exact == approx([accuracies[:, :k].max(axis=1).mean() for k in (1, 10, 100)], abs=0.004)


def test_optimism_grows_with_the_number_of_refits():
    optimism = pgm.refit_optimism(COMMUTE, [1, 10, 100], 100, rng=0)
    gap = optimism.in_truth - optimism.on_validation
    assert abs(gap[0]) < 0.08
    assert gap[0] < gap[1] < gap[2]


@pytest.mark.parametrize(
    ("rules", "remedy"),
    [
        (pgm.Rules(n_splits=11), "fewer folds"),
        (pgm.Rules(n_splits=1), "at least 2"),
        (pgm.Rules(validation_share=0.01), "empty"),
        (pgm.Rules(validation_share=1), "empty"),
    ],
)
def test_impossible_splits_name_the_remedy(rules, remedy):
    with pytest.raises(pgm.InputError, match=remedy):
        pgm.select_model(COMMUTE.sample(10, rng=0), rules)
