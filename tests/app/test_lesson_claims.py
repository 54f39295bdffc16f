"""What the lessons state as fixed text must hold for other seeds than the default."""

import itertools
import math

import numpy as np
import pytest
from pytest import approx

import pgm_core as pgm
from pgm_lab.course.marking import is_right
from pgm_lab.course.steps import facts_for
from tests.app.test_lesson_answers import COMMUTE, LESSONS, QUESTIONS

SEEDS = range(10)


def facts(lesson, step_id, seeds=SEEDS):
    [step] = [step for step in LESSONS[f"lesson-{lesson}"].steps if step.id == step_id]
    return [facts_for(LESSONS[f"lesson-{lesson}"], step, seed) for seed in seeds]


@pytest.mark.parametrize("name", [name for name, (_, step) in QUESTIONS.items() if step.question.options])
def test_the_explanation_after_a_question_fits_its_result_for_every_seed(name):
    lesson, step = QUESTIONS[name]
    seeds = SEEDS if any(isinstance(option.right, str) for option in step.question.options) else [0]
    outcomes = {
        tuple(is_right(option, facts_for(lesson, step, seed)) for option in step.question.options) for seed in seeds
    }
    assert [sum(outcome) for outcome in outcomes] == [1]


def test_1_ten_rows_miss_a_kind_and_a_hundred_times_the_rows_buy_a_digit():
    assert all(each["unseen"] > 0 for each in facts(1, "ten-rows"))
    true = COMMUTE.marginal(["Rain", "Late"])
    gaps = [
        np.mean([np.abs(COMMUTE.sample(size, rng=seed).marginal(["Rain", "Late"]) - true).max() for seed in range(50)])
        for size in (100, 10_000)
    ]
    assert gaps[0] / gaps[1] == approx(10, rel=0.25)


def test_1_the_coronary_table_needs_every_edge():
    truth = pgm.load_network("coronary")
    assert len(truth.dag.edges) == 15
    for edge in truth.dag.edges:
        assert pgm.kl_divergence(truth, pgm.fit(pgm.DAG(truth.variables, set(truth.dag.edges) - {edge}), truth)) > 1e-4


def test_3_a_fitted_model_beats_the_truth_at_every_size():
    for seed in SEEDS:
        curve = pgm.likelihood_curve(COMMUTE, [1, 20, 3000], rng=seed)
        assert (curve.fitted_loss < curve.truths_loss).all()


def test_4_eight_variables_allow_783_billion_graphs():
    counts = [1]  # Robinson's recurrence
    for n in range(1, 9):
        counts.append(
            sum((-1) ** (k + 1) * math.comb(n, k) * 2 ** (k * (n - k)) * counts[n - k] for k in range(1, n + 1))
        )
    assert (counts[3], counts[8] // 10**9) == (25, 783)


def test_5_there_is_a_red_cell_and_no_prior_fits_the_training_rows_best():
    for each in facts(5, "table"):
        assert each["variable"] in each["cause"]
        assert each["train"] == sorted(each["train"])


def test_6_the_gap_widens_and_the_curve_without_a_prior_goes_flat():
    gaps = np.mean([np.subtract(each["validation"], each["train"]) for each in facts(6, "gap")], axis=0)
    assert gaps[0] < gaps[8] < gaps[16] < gaps[24]
    for each in facts(6, "never-falls"):
        assert each["train"][-1] == approx(each["train"][-2])
        assert each["validation"][-1] == math.inf


def test_7_the_law_holds_the_dense_graph_catches_up_and_the_best_complexity_climbs():
    assert all(
        each["true_graph"]["estimation"] == approx(each["true_graph"]["law"], rel=0.35) for each in facts(7, "law")
    )
    assert all(each["best"][0] < each["best"][-1] for each in facts(7, "recap", range(4)))
    learners = {"simple": pgm.Learner(pgm.simpler_graph(COMMUTE)), "dense": pgm.Learner(pgm.denser_graph(COMMUTE))}
    simple, dense = pgm.learning_curves(COMMUTE, learners, [20_000], rng=0).curves.values()
    assert (dense.kl < simple.kl).all()


def test_8_sensible_methods_trade_places_and_the_best_refit_flatters():
    assert (
        len(
            {
                min(("aic", "bic", "validation", "cross_validation"), key=each["regret"].get)
                for each in facts(8, "regret")
            }
        )
        > 1
    )
    assert all(each["validation"] < each["truth"] - 0.1 for each in facts(8, "refits", range(3)))
    assert pgm.guesser_optimism([10]).on_validation[0] > 0.6


def test_9_edges_between_words_cure_the_overconfidence():
    for each in facts(9, "naive"):
        assert abs(each["general"]["sport"] - each["truth"]["sport"]) < each["naive"]["sport"] - each["truth"]["sport"]
    assert all(
        each["overconfidence"][0] > 0.05 > abs(each["overconfidence"][9]) for each in facts(9, "measures", range(4))
    )


def test_10_the_grid_gets_nearly_nine_in_ten_right_but_does_not_win_every_image():
    assert all(0.09 < each["hamming"]["grid"] < 0.14 for each in facts(10, "scene"))
    street = pgm.segment_street(rng=0)
    assert (street.wrong("grid", "map")[:72] > street.wrong("independent", "map")[:72]).any()


def test_11_a_chain_ties_with_its_reverse_and_its_fork():
    space = pgm.hypothesis_space(COMMUTE, 500, 5, variables=["Winter", "Rain", "Umbrella"], rng=0)
    scores = dict(zip(map(frozenset, (dag.edges for dag in space.dags)), space.columns["bic"], strict=True))
    left, right = ("Winter", "Rain"), ("Rain", "Umbrella")
    chain, collider, fork, reverse = (
        scores[frozenset(pair)] for pair in itertools.product([left, left[::-1]], [right, right[::-1]])
    )
    assert chain == approx(fork) == reverse
    assert collider < chain


def test_12_the_three_winners_differ():
    assert all(len(set(each["winners"].values())) == 3 for each in facts(12, "scoreboard"))
