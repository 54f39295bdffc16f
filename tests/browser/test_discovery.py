"""The Discovery and Build-a-model labs."""

import math
import re

import pytest
from playwright.sync_api import expect
from pytest import approx

import pgm_core as pgm

SHOWN = ".body .arrow:not([data-state=absent])"


def test_a_search_replays_move_by_move(lab):
    replay = pgm.search_replay(pgm.load_network("commute"), 1000, max_parents=5, rng=0)
    assert lab.open("discovery").number("shd") == replay.shd[-1]
    expect(lab.verdict).to_contain_text("The true graph is not the best-scoring")
    lab.slide("Move", 0).press("Step forward")
    expect(lab.verdict).to_contain_text(replay.result.history[1].reason)
    assert lab.number("kl") == approx(replay.kl[1] / math.log(2), abs=6e-4)
    expect(lab.panel("graph").locator(f"{SHOWN}:not(.missing)")).to_have_count(1)


@pytest.mark.exhaustive
def test_an_edge_that_no_data_can_orient_is_no_mistake(lab):
    lab.open("discovery?n_train=50000&method=exact")
    expect(lab.verdict).to_contain_text("Recovered")
    expect(lab.panel("truth").locator(f"{SHOWN}:not(:has(.head))")).to_have_count(3)
    lab.page.get_by_text("Show equivalence classes").click()
    expect(lab.panel("truth").locator(f"{SHOWN}:not(:has(.head))")).to_have_count(0)


@pytest.mark.exhaustive
def test_confidence_is_thickness_and_a_hidden_cause_leaves_an_edge(lab):
    lab.open("discovery?confidence=1&hidden=Rain&n_train=5000")
    expect(lab.verdict).to_contain_text(re.compile("With Rain hidden.*(Umbrella–Traffic|Traffic–Umbrella)"))
    expect(lab.panel("kl")).to_have_count(0)
    expect(lab.panel("graph").locator(f"{SHOWN}.spurious").first).to_contain_text("% of resamples")


def test_a_graph_is_drawn_by_mouse_and_keyboard_and_kept_in_the_link(lab, visitor):
    lab.open("build")
    for name in ("Winter", "Rain", "Rain", "Umbrella"):  # faster than the server answers
        lab.page.get_by_role("button", name=name, exact=True).dispatch_event("click")
    expect(lab.verdict).to_contain_text("Added Rain → Umbrella: KL fell")
    for name in ("Umbrella", "Winter"):
        lab.page.get_by_role("button", name=name, exact=True).press("Enter")
    expect(lab.verdict).to_contain_text("Umbrella → Winter → Rain → Umbrella would be a cycle")
    expect(lab.panel("graph").locator(".cycle, .refused")).to_have_count(3)
    expect(lab.press("Umbrella").press("Rain").verdict).to_contain_text("Reversed to Umbrella → Rain")
    expect(lab.press("Undo").verdict).to_contain_text("Added Rain → Umbrella")

    truth = pgm.load_network("commute")
    dag = pgm.DAG(truth.variables, [("Winter", "Rain"), ("Rain", "Umbrella")])
    kl = pgm.kl_divergence(truth, pgm.fit(dag, pgm.draw_samples(truth, 200, 1, 0)[0])) / math.log(2)
    other = visitor().open(lab.page.url.removeprefix(f"{lab.url}/"))
    expect(other.panel("standings").locator("tr.focus td").last).to_have_text(f"{kl:.3f}")
    expect(other.press("Winter").press("Rain").verdict).to_contain_text("Removed Winter → Rain")
