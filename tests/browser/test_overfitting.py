import math
import re

import pytest
from playwright.sync_api import expect
from pytest import approx

import pgm_core as pgm

COMPLEXITY, SAMPLES = "Model complexity", "Training samples"
BITS = math.log(2)


def test_a_first_visit_fits_the_screen_and_loads_nothing_from_elsewhere(lab):
    lab.open()
    for part in (
        lab.slider(COMPLEXITY),
        lab.panel("likelihood"),
        lab.panel("kl"),
        lab.panel("loss"),
        lab.panel("graph"),
        lab.verdict,
    ):
        expect(part).to_be_in_viewport(ratio=1)
    expect(lab.panel("kl")).to_contain_text(re.compile("Underfitting.*Overfitting.*best by truth"))
    expect(lab.panel("likelihood")).to_contain_text("best by validation")
    expect(lab.page.locator(".hint")).to_contain_text("Drag")
    assert all(url.startswith((lab.url, "blob:" + lab.url, "data:")) for url in lab.requests)


def test_dragging_on_alarm_shows_overfitting_without_asking_the_server(lab):
    lab.open("?network=alarm")
    assert not lab.overlaps(".node rect")
    lab.page.mouse.move(*lab.point_on(COMPLEXITY, 0))
    lab.page.mouse.down()
    n_sent, seen = len(lab.sent), []
    for share in (0, 0.35, 1):
        lab.page.mouse.move(*lab.point_on(COMPLEXITY, share), steps=5)
        edges = lab.page.locator(".graph .body .arrow:not(.missing):not([data-state=absent])").count()
        seen.append([edges, *map(lab.number, ("train-likelihood", "validation-likelihood", "kl"))])
    assert len(lab.sent) == n_sent
    edges, train, validation, kl = zip(*seen, strict=True)
    assert edges == (0, 39, 111)
    assert train[0] < train[1] < train[2]
    assert validation[0] < validation[1] > validation[2]
    assert kl[0] > kl[1] < kl[2]
    expect(lab.verdict).to_contain_text("Overfitting")
    lab.page.mouse.up()
    expect(lab.page).to_have_url(re.compile("step=111"))


def test_the_numbers_are_the_librarys_in_either_unit(lab):
    kl = pgm.complexity_curve(pgm.load_network("asia"), 137, 1000, rng=5).kl[6]
    assert lab.open("?network=asia&n_train=137&seed=5&step=6").number("kl") == approx(kl / BITS, abs=6e-4)
    lab.page.get_by_text("More", exact=True).click()
    lab.page.get_by_text("nats", exact=True).click()
    expect(lab.readout("kl")).to_have_text(f"{kl:.3f} nats")


def test_training_samples_update_while_the_mouse_is_down(lab):
    before = lab.open().number("kl")
    lab.page.mouse.move(*lab.point_on(SAMPLES, 0.35))
    lab.page.mouse.down()
    lab.page.mouse.move(*lab.point_on(SAMPLES, 0.8), steps=15)
    assert lab.settle().number("kl") < before / 5
    lab.page.mouse.move(*lab.point_on(SAMPLES, 0), steps=15)
    lab.page.mouse.up()
    assert lab.settle().number("kl") > before
    assert "n_train=5&" in lab.page.url


def test_a_copied_link_gives_the_same_numbers_and_back_still_works(lab, visitor):
    entries = lab.open().page.evaluate("history.length")
    lab.choose("Truth", "Sachs").slide(SAMPLES, 0.5).press("New sample").slide(COMPLEXITY, 0.8).press("PKA")
    other = visitor().open(lab.page.url.removeprefix(lab.url + "/"))
    assert (
        other.page.locator(".stage .columns .readout").all_inner_texts()
        == lab.page.locator(".stage .columns .readout").all_inner_texts()
    )
    assert other.panel("table").inner_text() == lab.panel("table").inner_text()
    expect(other.notes).to_be_hidden()
    assert lab.page.evaluate("history.length") == entries


def test_play_pause_and_step(lab):
    lab.open("?step=0").press("Step forward").press("Step forward").press("Step back")
    expect(lab.slider(COMPLEXITY)).to_have_value("1")
    lab.page.get_by_role("button", name="Play").click()
    lab.page.wait_for_function("document.querySelector('.scrubber input').valueAsNumber >= 3")
    paused = lab.press("Pause").slider(COMPLEXITY).input_value()
    lab.page.wait_for_timeout(600)
    expect(lab.slider(COMPLEXITY)).to_have_value(paused)
    assert f"step={paused}" in lab.page.url


@pytest.mark.exhaustive
def test_axes_hold_still_unless_a_new_sample_leaves_them(lab):
    def kl_axis():
        return (
            lab.panel("kl")
            .locator(".chart")
            .evaluate("chart => [chart.layout.yaxis.range, Math.max(...chart.data[0].y)]")
        )

    (_, top), _ = lab.open() and kl_axis()
    for _ in range(5):
        (_, new_top), highest = lab.press("New sample") and kl_axis()
        assert highest < new_top
        assert new_top == top or highest > 0.95 * top
        top = new_top


def test_infinite_loss_is_drawn_with_its_cause(lab):
    lab.open("?prior=0&step=24")
    assert lab.number("kl") == math.inf == -lab.number("validation-likelihood")
    expect(lab.panel("kl").locator(".infinity")).to_have_text("∞")
    variable = re.search(r"no training row has (\w+) =", lab.verdict.inner_text())[1]
    expect(lab.press(variable).panel("table").locator("tr.focus td.alarm")).to_be_in_viewport()


def test_a_variables_table_grows_with_the_model(lab):
    table = lab.open("?step=0").press("Late").panel("table")
    late = pgm.complexity_curve(pgm.load_network("commute"), 100, 1000, rng=0).train.counts(["Late"])
    expect(table).to_contain_text(re.compile(f"{late[0]}/100, .*{late[1]}/100, "))
    assert table.locator("tbody tr").count() == 1
    assert lab.slide(COMPLEXITY, 1).panel("table").locator("tbody tr").count() > 1
    expect(lab.press("Close Table of Late").panel("table")).to_have_count(0)


def test_other_samples_appear_as_bands(lab):
    bands = lab.open().panel("kl").locator(".js-fill")
    expect(bands).to_have_count(0)
    lab.page.get_by_text("Show other samples").click()
    expect(bands).to_have_count(1)


def test_a_mistyped_link_opens_on_defaults_and_says_so(lab):
    setting = "variable=<b>x</b>"
    default = pgm.complexity_curve(pgm.load_network("commute"), 100, 1000, rng=0)
    expect(lab.open(f"?{setting}").notes).to_contain_text(f"Ignored “{setting}”")
    assert lab.number("kl") == approx(default.kl[default.best_by_validation] / BITS, abs=6e-4)


@pytest.mark.exhaustive
def test_a_scene_that_arrives_while_plotly_is_still_loading_is_drawn(lab):
    held = []
    lab.page.route("**/plotly.min.js", lambda request: held.append(request))
    with lab.page.expect_request("**/plotly.min.js"):
        lab.page.goto(lab.url)
    lab.page.get_by_text("Show other samples").click()
    lab.page.wait_for_timeout(2000)
    held[0].continue_()
    expect(lab.settle().panel("kl").locator(".js-fill")).to_have_count(1)


def test_the_truth_box_names_the_truth_in_every_lab(lab):
    lab.open("?network=asia")
    for title in ("Priors", "Sample size", "Overfitting"):
        expect(lab.go_to("Explore", title).page.get_by_role("combobox", name="Truth")).to_have_value("Asia")
