"""The Priors, Sample size and Model selection labs."""

import math
import re

from playwright.sync_api import expect
from pytest import approx

import pgm_core as pgm

BITS = math.log(2)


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


def test_settings_carry_from_one_lab_to_the_next_and_back(lab):
    lab.open("?network=asia&n_train=300&seed=4").go_to("Explore", "Priors")
    expect(lab.page).to_have_url(re.compile(r"/priors\?network=asia.*seed=4.*n_train=300"))
    expect(lab.notes).to_be_hidden()
    lab.page.go_back()
    expect(lab.settle().panel("likelihood")).to_be_visible()
    expect(lab.page).to_have_url(re.compile("network=asia.*n_train=300"))


def test_learning_curves_cross_and_kl_splits_exactly(lab):
    expect(lab.open("sample-size").verdict).to_contain_text("The too simple graph wins")
    lab.slide("Training samples", 0.8)
    expect(lab.verdict).to_contain_text("The true graph wins")
    assert lab.number("kl") == approx(lab.number("structure") + lab.number("estimation"), abs=2e-4)
    expect(lab.panel("split")).to_contain_text("d/2M law")


def test_the_empirical_distribution_of_the_coronary_truth(lab):
    lab.open("sample-size?network=coronary&empirical=1&size=200")
    expect(lab.page.get_by_test_id("stSidebar")).to_contain_text("Reinis")
    expect(lab.panel("standings").locator("tr", has_text="Empirical")).to_contain_text("20 of 20")
    assert "∞" not in lab.slide("Training samples", 1).panel("standings").inner_text()


def test_the_map_and_the_classic_alarm_experiment(lab):
    def best_edges(share):
        return int(re.search(r"has (\d+) edge", lab.slide("Training samples", share).verdict.inner_text())[1])

    lab.open("sample-size?network=sachs").press("Map")
    assert best_edges(0) < best_edges(1)
    lab.press("Five priors").press("The classic Alarm experiment")
    expect(lab.page).to_have_url(re.compile("network=alarm"))
    expect(lab.verdict).to_contain_text(re.compile("At 1,000 rows.*infinite in 20 of 20"))


def test_each_methods_regret_is_the_librarys(lab):
    table = lab.open("model-selection?seed=3").panel("regret")
    trial = pgm.selection_trial(pgm.load_network("commute"), 100, rng=3)
    cells = table.locator("tr", has_text="Training likelihood").locator("td").all_inner_texts()
    assert cells[1:3] == ["24", f"{trial.regret(24) / BITS:.3f}"]
    expect(table).not_to_contain_text("computing")
    expect(table.locator("tbody tr")).to_have_count(7)
    expect(lab.panel("split")).to_contain_text("CV fold 5")


def test_the_truth_stays_hidden_until_the_student_commits(lab):
    lab.open("model-selection?hide_truth=1")
    assert not re.search("KL|Regret|best by truth", lab.page.locator(".stage .columns").inner_text())
    lab.slide("Model complexity", 0.3).press("Peek (0)").slide("Model complexity", 0.5).press("Peek (1)")
    expect(lab.panel("split")).to_contain_text("After 2 peeks")
    expect(lab.press("Commit").verdict).to_contain_text("Your choice: 12 edges")
    expect(lab.panel("kl")).to_contain_text("your choice")
    expect(lab.press("New sample").panel("kl")).to_have_count(0)
    expect(lab.panel("split")).to_contain_text("No peeks yet")


def test_optimism_grows_with_candidates(lab):
    lab.open("model-selection").press("Winner's optimism")
    assert lab.slide("Candidates", 0).number("validation") == 50
    assert lab.slide("Candidates", 1).number("validation") == approx(79, abs=1)
    lab.page.get_by_label("Candidates are").select_option("Refits of one graph")
    expect(lab.settle().slide("Candidates", 1).verdict).to_contain_text(re.compile("best of 100 refits .* lower than"))


def test_impossible_settings_name_the_remedy_and_keep_the_controls(lab):
    lab.open("model-selection?folds=10&prior=0")
    expect(lab.notes).to_contain_text("Use a strength above 0")
    expect(lab.panel("regret")).to_contain_text(re.compile(r"∞ in \d+ of 20"))
    expect(lab.slide("Rows in all", 0).notes).to_contain_text("Use fewer folds or more rows")
    expect(lab.slide("Rows in all", 0.3).panel("kl")).to_be_visible()
