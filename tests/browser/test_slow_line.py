"""With 300 ms added to every round trip, no click is lost or lands elsewhere."""

import pytest
from playwright.sync_api import expect

DELAY = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) { setTimeout(() => send.call(this, message), 300); };
"""


@pytest.fixture
def lab(lab):
    lab.page.add_init_script(DELAY)
    return lab


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def button(lab, name):
    return lab.page.get_by_role("button", name=name, exact=True)


@pytest.mark.exhaustive
def test_quick_toggles_and_keys_all_count(lab):
    words = lab.open("classification").panel("words")
    for word in ("match", "goal", "team"):
        lab.page.mouse.click(*middle(words.get_by_role("button", name=word)))
    expect(words.locator("[aria-pressed=true]")).to_have_text(["flight"])
    lab.open("?present=1")
    for _ in range(3):
        lab.page.keyboard.press("n")
    assert "seed=3" in lab.settle().page.url


def test_dragging_draws_an_edge_and_undo_takes_back_only_the_last(lab):
    graph, mouse = lab.open("build").panel("graph"), lab.page.mouse
    for cause, effect in [("Rain", "Umbrella"), ("Rain", "Traffic")]:
        mouse.move(*middle(graph.locator(f"[data-key={cause}]")))
        mouse.down()
        mouse.move(*middle(graph.locator(f"[data-key={effect}]")), steps=3)
        mouse.up()
    mouse.click(*middle(button(lab, "Undo")))
    expect(lab.settle().panel("graph").locator(".arrow title")).to_have_text(["Rain → Umbrella"])


@pytest.mark.exhaustive
def test_a_double_click_on_commit_moves_no_slider(lab):
    place = middle(button(lab.open("model-selection?hide_truth=1&mean_regret=0"), "Commit"))
    lab.page.mouse.click(*place)
    expect(lab.panel("regret")).to_contain_text("Your choice")
    lab.page.mouse.click(*place)
    assert "n_train=100&" in lab.settle().page.url + "&"


@pytest.mark.exhaustive
def test_a_slider_stays_under_the_pointer_through_a_refusal(lab):
    slider, mouse = lab.open("model-selection?folds=10&mean_regret=0").slider("Rows in all"), lab.page.mouse
    before, start, end = slider.bounding_box(), lab.point_on("Rows in all", 0), lab.point_on("Rows in all", 0.4)
    mouse.click(*start)
    expect(button(lab, "Back to the defaults")).to_be_visible()
    assert slider.bounding_box() == before
    mouse.down()
    mouse.move(*end, steps=5)
    expect(lab.panel("criteria")).to_be_visible()
    assert slider.bounding_box() == before
    mouse.up()
    expect(lab.settle().slider("Rows in all")).to_have_attribute("aria-valuetext", "200")


@pytest.mark.exhaustive
def test_a_pick_and_a_running_play_end_with_their_truth(lab):
    lab.open("build?network=asia").panel("graph").locator("[data-key=smoke]").click()
    expect(lab.choose("Truth", "Commute").page.locator(".picked")).to_have_count(0)
    lab.panel("graph").locator("[data-key=Rain]").click()
    expect(lab.page.locator(".picked")).to_have_text("Rain")
    button(lab.open("discovery?network=alarm"), "Play").click()
    lab.page.get_by_label("Method").select_option("chow_liu")
    expect(lab.verdict).to_contain_text("A tree is too simple")
    expect(button(lab, "Play")).to_be_visible()
