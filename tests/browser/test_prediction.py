"""The Classification and Segmentation labs, and prediction losses on the home page."""

import pytest
from playwright.sync_api import expect
from pytest import approx

import pgm_core as pgm


def test_the_home_page_shows_prediction_losses_for_chosen_targets(lab):
    truth = pgm.load_network("commute")
    model = pgm.complexity_curve(truth, 100, 1000, rng=0).model(9)
    expect(lab.open("?step=9").choose("Loss", "Hamming loss").panel("loss")).to_contain_text("Hamming loss of Late")
    lab.choose("Targets", "Rain")
    assert lab.number("truth-hamming_loss") == approx(100 * pgm.hamming_loss(model, truth, ["Late", "Rain"]), abs=0.06)
    expect(lab.panel("loss")).to_contain_text("Bayes error")


def test_toggling_words_changes_the_posterior_and_the_label(lab):
    expect(lab.open("classification").verdict).to_contain_text("Topic = sport")
    for word in ("match", "goal", "team", "hotel", "book"):
        lab.press(word)
    truth = pgm.load_network("topics")
    evidence = {word: "yes" if word in ("flight", "hotel", "book") else "no" for word in truth.variables[1:]}
    expect(lab.verdict).to_contain_text(
        f"Topic = travel, with probability {pgm.query(truth, ['Topic'], evidence=evidence)['travel']:.1%}"
    )


@pytest.mark.exhaustive
def test_complexity_sample_size_and_sharpening(lab):
    lab.open("classification?n_train=5000").press("Complexity")
    naive, confusion = lab.number("truth-zero_one_loss"), lab.panel("confusion").inner_text()
    assert lab.slide("Model complexity", 0.4).number("truth-zero_one_loss") < naive
    assert lab.panel("confusion").inner_text() != confusion
    expect(lab.press("Sample size").slide("Training samples", 0).verdict).to_contain_text("Naive Bayes wins")
    expect(lab.slide("Training samples", 1).verdict).to_contain_text("for Naive Bayes")
    lab.press("Sharpen")
    error, likelihood = lab.number("truth-zero_one_loss"), lab.number("truth-conditional_log_likelihood")
    lab.slide("Sharpening", 1)
    assert lab.number("truth-zero_one_loss") == error
    assert lab.number("truth-conditional_log_likelihood") < 3 * likelihood
    assert lab.panel("calibration").locator(".trail circle").count() > 0


def test_neighbours_help_only_where_labels_agree(lab):
    street = pgm.segment_street(rng=0)
    expect(lab.open("segmentation").verdict).to_contain_text(
        f"Neighbours help: the grid gets {street.wrong('grid', 'map').mean():.1%}"
    )
    expect(lab.panel("gallery").locator(".tile")).to_have_count(30)
    crosses = (
        lab.panel("gallery")
        .locator(".tile path:last-child")
        .evaluate_all("paths => paths.map(p => p.getAttribute('d')).join('')")
    )
    assert crosses.count("M") == sum(
        (street.predictions[model, "map"][:6] != street.labels[:6]).sum() for model in street.n_parameters
    )
    expect(lab.press("Pixel by pixel").verdict).to_contain_text(f"{street.wrong('grid', 'marginal').mean():.1%}")
    expect(lab.slide("Smoothness", 0).verdict).not_to_contain_text("Neighbours help")
