"""The Priors, Sample size and Model selection labs."""

import math
import re

import pytest
from playwright.sync_api import expect


@pytest.mark.exhaustive
def test_a_prior_goes_from_infinite_loss_to_too_strong(lab):
    lab.open("priors").slide("Prior strength", 0)
    assert lab.number("kl") == math.inf
    expect(lab.panel("table").locator("tr.focus td.alarm")).to_be_in_viewport()
    expect(lab.panel("table")).to_contain_text("no data")
    expect(lab.panel("shares")).to_contain_text("∞")
    middle = lab.slide("Prior strength", 0.57).number("kl")
    expect(lab.panel("table").locator("td.alarm")).to_have_count(0)
    assert lab.slide("Prior strength", 1).number("kl") > 3 * middle
    expect(lab.verdict).to_contain_text("Too strong")
    expect(lab.press("Rain").panel("table")).to_contain_text("Table of Rain")
    lab.page.get_by_label("Graph", exact=True).select_option("Empty")
    expect(lab.panel("table").locator("tbody tr")).to_have_count(1)


def test_the_truth_and_the_seed_travel_to_the_next_lab_and_back_restores_the_rest(lab):
    lab.open("?network=asia&n_train=300&seed=4").go_to("Explore", "Priors")
    expect(lab.page).to_have_url(re.compile(r"/priors\?network=asia.*seed=4.*n_train=100"))
    expect(lab.notes).to_be_hidden()
    lab.page.go_back()
    expect(lab.settle().panel("likelihood")).to_be_visible()
    expect(lab.page).to_have_url(re.compile("network=asia.*n_train=300"))


@pytest.mark.exhaustive
def test_the_truth_stays_hidden_until_the_student_commits(lab):
    lab.open("model-selection?hide_truth=1")
    assert not re.search("KL|Regret|best by truth", lab.page.locator(".stage .columns").inner_text())
    lab.slide("Model complexity", 0.3).press("Peek at the test set").slide("Model complexity", 0.5).press(
        "Peek at the test set"
    )
    expect(lab.panel("split")).to_contain_text("have judged 2 models")
    expect(lab.press("Commit").verdict).to_contain_text("Your choice: 12 edges")
    expect(lab.panel("kl")).to_contain_text("your choice")
    expect(lab.press("New sample").panel("kl")).to_have_count(0)
    expect(lab.panel("split")).to_contain_text("No peeks yet")


@pytest.mark.exhaustive
def test_impossible_settings_name_the_remedy_and_keep_the_controls(lab):
    lab.open("model-selection?folds=10&prior=0")
    expect(lab.notes).to_contain_text("Use a strength above 0")
    expect(lab.panel("regret")).to_contain_text(re.compile(r"∞ in \d+ of 20"))
    expect(lab.slide("Rows in all", 0).notes).to_contain_text("Use fewer folds or more rows")
    expect(lab.slide("Rows in all", 0.3).panel("kl")).to_be_visible()
