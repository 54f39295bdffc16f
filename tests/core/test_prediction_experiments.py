import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import pgm_core as pgm
from pgm_core.catalog.street import LABELS, PIXELS, STREET_GRAPHS, street_network
from pgm_core.catalog.topics import TOPIC, topics_network
from pgm_core.evaluation.prediction import bayes_error, prediction_losses
from pgm_core.experiments.classification import classification_curve, classifier_learning_curves, sharpening_curve
from pgm_core.experiments.complexity import draw_samples
from pgm_core.experiments.prediction_curve import prediction_curve
from pgm_core.experiments.replicates import replicate
from pgm_core.experiments.segmentation import segment_street
from pgm_core.inference.queries import map_query, predict, predict_probabilities
from pgm_core.learning.classifiers import CLASSIFIERS, learn_classifier
from tests.brute_force import networks, seeds

TOPICS = topics_network()
strengths = st.sampled_from([0, 1])


def assert_each_point_is_its_models_loss(losses, curve, truth, targets, decision="map"):
    for name, source in {"train": curve.train, "validation": curve.validation, "true": truth}.items():
        for step, point in enumerate(zip(*getattr(losses, name), strict=True)):
            assert point == approx(prediction_losses(curve.model(step), source, targets, decision=decision), abs=1e-9)
    assert losses.floor == approx(bayes_error(truth, targets), abs=1e-9)
    assert not losses.is_estimate
    assert not np.any(losses.true_standard_error)


@given(networks(zeros=True), seeds, strengths, st.integers(1, 3), st.sampled_from(["map", "marginal"]))
def test_a_prediction_curve_scores_each_model_of_the_path(truth, seed, strength, n_targets, decision):
    curve = pgm.complexity_curve(truth, 20, 20, equivalent_sample_size=strength, rng=seed)
    losses = prediction_curve(truth, curve, truth.variables[:n_targets], decision=decision)
    assert len(losses.to_frame()) == len(curve.path)
    assert_each_point_is_its_models_loss(losses, curve, truth, truth.variables[:n_targets], decision)


def test_a_risk_too_large_becomes_an_estimate_with_its_standard_error():
    alarm, targets = pgm.load_network("alarm"), ["HYPOVOLEMIA", "INTUBATION"]
    curve = pgm.complexity_curve(alarm, 200, 100, rng=0)
    losses = prediction_curve(alarm, curve, targets)
    assert losses.is_estimate
    exact = prediction_losses(curve.model(30), alarm, targets)
    assert (abs(np.array(losses.true)[:, 30] - exact) < 4 * np.array(losses.true_standard_error)[:, 30]).all()
    rate = losses.true.zero_one_loss
    assert losses.true_standard_error.zero_one_loss == approx(np.sqrt(rate * (1 - rate) / 19_999))
    with pytest.raises(pgm.TooLargeError, match="fewer targets"):
        prediction_curve(alarm, curve, alarm.variables[:25])
    sampled = pgm.SampledTruth(TOPICS)
    assert classification_curve(sampled, TOPIC, 50, 50, rng=0).losses.is_estimate


@settings(max_examples=15)
@given(networks(min_variables=3, max_variables=5), seeds)
def test_tan_is_the_most_likely_tree(truth, seed):
    train, (target, root, *others) = truth.sample(60, rng=seed), truth.variables
    naive = [(target, name) for name in (root, *others)]
    assert set(learn_classifier(train, target).dag.edges) == set(naive)
    scores = []
    for parents in itertools.product([root, *others], repeat=len(others)):
        try:
            tree = pgm.DAG(truth.variables, [*naive, *zip(parents, others, strict=True)])
        except pgm.InputError:
            continue
        scores.append(pgm.score(tree, train, "log_likelihood"))
    assert pgm.score(learn_classifier(train, target, "tan").dag, train, "log_likelihood") == approx(max(scores))


@given(networks(zeros=True), seeds, strengths)
def test_a_classification_curve_runs_through_the_three_kinds(truth, seed, strength):
    curve = classification_curve(truth, "A", 30, 20, equivalent_sample_size=strength, rng=seed)
    assert_each_point_is_its_models_loss(curve.losses, curve, truth, ["A"])
    for kind, step in curve.kinds.items():
        assert curve.dag(step) == learn_classifier(curve.train, "A", kind).dag
    assert curve.to_frame().n_parameters.iloc[-1] == curve.model(-1).n_parameters
    accuracy = 1 - curve.losses.true.zero_one_loss
    assert curve.confusion.trace(axis1=1, axis2=2) == approx(accuracy, abs=1e-9)
    assert np.nansum(curve.calibration.share * curve.calibration.accuracy, axis=1) == approx(accuracy, abs=1e-9)


def test_confusion_and_calibration_agree_with_counting():
    truth = pgm.SampledTruth(TOPICS, reference=TOPICS.sample(2000, rng=1))
    curve, labels = classification_curve(truth, TOPIC, 100, 10, rng=0), truth.reference.codes[TOPIC]
    decided = predict(curve.model(4), truth.reference, [TOPIC])[TOPIC].cat.codes.to_numpy()
    assert curve.confusion[4, 0, 2] == approx(np.mean((labels == 0) & (decided == 2)))
    confidence = predict_probabilities(curve.model(4), truth.reference, [TOPIC]).max(axis=1).to_numpy()
    inside = (confidence >= 0.7) & (confidence < 0.8)
    expected = inside.mean(), confidence[inside].mean(), (decided == labels)[inside].mean()
    assert np.array(curve.calibration)[:, 4, 7] == approx(expected)


def test_learning_curves_score_the_three_kinds_with_or_without_an_executor():
    settings = {"train_sizes": [10, 80], "n_validation": 50, "n_replicates": 2, "rng": 3}
    frame = classifier_learning_curves(TOPICS, TOPIC, **settings).to_frame()
    with ThreadPoolExecutor(1) as pool:
        assert classifier_learning_curves(TOPICS, TOPIC, **settings, executor=pool).to_frame().equals(frame)
    assert len(frame) == 2 * 2 * len(CLASSIFIERS)
    for row in frame.itertuples():
        train, validation = draw_samples(TOPICS, row.n_train, 50, replicate(int, 2, 3)[row.replicate])
        model = learn_classifier(train, TOPIC, row.kind)
        assert row.true_zero_one_loss == approx(prediction_losses(model, TOPICS, [TOPIC]).zero_one_loss)
        assert row.validation_conditional_log_likelihood == approx(prediction_losses(model, validation, [TOPIC])[2])


def test_naive_bayes_wins_with_few_rows_and_loses_with_many():
    true = classifier_learning_curves(TOPICS, TOPIC, [30, 10_000], 10, n_replicates=30, rng=0).losses.true
    few, many = true.zero_one_loss.swapaxes(0, 1)
    assert (few.argmin(axis=1) == 0).mean() >= 0.75
    assert (many[:, 0] > many[:, 1:].max(axis=1) + 0.03).all()
    assert (true.conditional_log_likelihood[:, 1].argmax(axis=1) == 2).mean() >= 0.9


@pytest.mark.parametrize("seed", range(5))
def test_naive_bayes_is_overconfident_however_many_rows_it_has(seed):
    curve = classification_curve(TOPICS, TOPIC, 5000, 10, rng=seed)
    assert curve.calibration.overconfidence[0] > 0.07 > 0.03 > abs(curve.calibration.overconfidence[curve.kinds["tan"]])


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_sharpening_keeps_every_decision_and_ruins_the_likelihood(kind):
    ladder = sharpening_curve(TOPICS, TOPIC, 200, 100, kind=kind, exponents=[0.125, 1, 4, 16], rng=0)
    assert np.ptp(ladder.accuracy) == 0
    likelihood = ladder.losses.true.conditional_log_likelihood
    assert likelihood[1] == approx(prediction_losses(ladder.model, TOPICS, [TOPIC])[2])
    assert likelihood[3] < 3 * likelihood[2] < 6 * likelihood[1]
    assert (np.diff(ladder.calibration.overconfidence) > 0).all()


def test_the_street_follows_its_formula():
    street = street_network(noise=0.2, smoothness=1.5)
    weights = np.array([30 * np.exp(1.5), 40 * np.exp(1.5), 30])
    assert street.tables["Label32"][0, 1] == approx(weights / weights.sum())
    assert street.tables["Pixel66"][2] == approx([0.1, 0.1, 0.8])
    assert set(street.dag.parents["Label32"]) == {"Label22", "Label31"}


def test_segmenting_all_images_at_once_is_a_map_query_for_each():
    result = segment_street(100, 3, rng=5)
    train, test = draw_samples(street_network(), 100, 3, 5)
    for name, dag in STREET_GRAPHS.items():
        best = map_query(pgm.fit(dag, train), LABELS, evidence=test.to_frame().loc[2, list(PIXELS)].to_dict())
        assert [result.classes[code] for code in result.predictions[name, "map"][2].flat] == list(best.values())


def test_correlated_labels_pay_across_seeds():
    frames = [segment_street(rng=seed).to_frame().set_index(["decision", "model"]) for seed in range(8)]
    for frame in frames:
        independent, chain, grid = frame.hamming_loss["map"]
        assert independent > chain > grid
    mean = sum(frames) / len(frames)
    assert mean.hamming_loss["map"].tolist() == approx([0.152, 0.127, 0.113], abs=0.006)
    assert mean.zero_one_loss["map"].tolist() == approx([0.99, 0.90, 0.89], abs=0.025)
    assert mean.hamming_loss["marginal", "grid"] < mean.hamming_loss["map", "grid"]
    assert mean.zero_one_loss["marginal", "grid"] > mean.zero_one_loss["map", "grid"]


def test_the_ends_of_the_street_sliders():
    assert not segment_street(500, 10, noise=0, smoothness=0, rng=0).wrong("independent", "map").mean() > 0.02
    assert segment_street(1, 10, equivalent_sample_size=0, rng=0).to_frame().hamming_loss.eq(1).all()
    assert segment_street(5, 10, noise=1, smoothness=1000, rng=0).to_frame().notna().all(axis=None)


def test_records_survive_pickling():
    for record in (
        prediction_curve(TOPICS, pgm.complexity_curve(TOPICS, 20, 20, rng=0), [TOPIC]),
        classification_curve(TOPICS, TOPIC, 20, 20, rng=0),
        classifier_learning_curves(TOPICS, TOPIC, [20], n_replicates=1, rng=0),
        sharpening_curve(TOPICS, TOPIC, 20, 20, rng=0),
        segment_street(20, 2, rng=0),
    ):
        assert pickle.loads(pickle.dumps(record)).to_frame().equals(record.to_frame())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: classification_curve(TOPICS, "topic", 10, 10), "'topic'. Did you mean 'Topic'"),
        (lambda: classification_curve(TOPICS, TOPIC, 10, 10).model(99), "no step 99"),
        (lambda: learn_classifier(TOPICS.sample(9), TOPIC, "forest"), "'forest'"),
        (lambda: learn_classifier(TOPICS, TOPIC), "Dataset"),
        (lambda: classifier_learning_curves(TOPICS, TOPIC, []), "train_sizes"),
        (lambda: classifier_learning_curves(TOPICS, TOPIC, [10, 0]), "train_sizes"),
        (lambda: sharpening_curve(TOPICS, TOPIC, 10, 10, exponents=[0]), "exponent"),
        (lambda: segment_street(noise=1.5), "noise"),
        (lambda: segment_street(smoothness=-1), "smoothness"),
        (lambda: segment_street(10, 10**6), "too many"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(pgm.InputError, match=message):
        call()
