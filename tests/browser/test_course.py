import csv
import re
import sys

import pytest
from playwright.sync_api import expect

from pgm_lab.course.lesson import lesson_files, load_lesson
from tests.driving import PHONE, Lab, Server


def words(lab):
    return lab.page.locator(".st-key-lesson-text")


def assert_formulas_are_typeset(lab):
    main = lab.page.get_by_test_id("stMain")
    expect(main.locator(".katex-error, [data-testid=stAlertContentError]")).to_have_count(0, timeout=1)
    plain = main.evaluate(
        """main => {
            const copy = main.cloneNode(true);
            copy.querySelectorAll('.katex, code').forEach(e => e.remove());
            return copy.textContent;
        }"""
    )
    assert not re.search(r"\$|\\[a-z]|<<|\*\*", plain)


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", lesson_files())
def test_a_lesson_can_be_walked_to_its_end(lab, name):
    lesson = load_lesson(lesson_files()[name])
    lab.open(name)
    for step in lesson.steps:
        expect(lab.page.get_by_role("heading", name=step.title, exact=True)).to_be_visible()
        expect(lab.page.locator(".stage .panel").first).to_be_visible()
        if step.question and step.question.options:
            words(lab).get_by_test_id("stButton").first.get_by_role("button").click()
            expect(words(lab).get_by_test_id("stAlert").last).to_contain_text(re.compile("Right|You said"))
        elif step.question:
            lab.press("Skip")
        assert_formulas_are_typeset(lab)
        if step is not lesson.steps[-1]:
            lab.page.get_by_role("button", name="Next").click()
            expect(lab.page).to_have_url(re.compile(f"at={lesson.steps[lesson.steps.index(step) + 1].id}"))
    if step.lab:
        lab.page.get_by_role("link", name="Open this in the").click()
        expect(lab.page.locator(".stage h1")).not_to_be_empty()
        expect(lab.settle().notes).to_be_hidden()
        assert all(f"{setting}=" in lab.page.url for setting in step.settings)


def test_the_result_waits_for_a_prediction_made_by_keyboard_on_a_phone(visitor):
    lab = visitor(**PHONE).open("lesson-6?at=2&seed=5")
    expect(lab.panel("likelihood")).not_to_contain_text("Validation")
    expect(lab.page.locator(".scrubber")).to_have_count(0)
    lab.page.get_by_role("button", name="It falls from the start.").press("Enter")
    expect(words(lab)).to_contain_text(re.compile("The first edges are real.*It climbs, and then falls", re.S))
    expect(lab.panel("likelihood")).to_contain_text("Validation")
    assert lab.fits_the_width()
    lab.page.get_by_role("button", name="Next").press("Enter")
    expect(lab.page.get_by_role("button", name="Skip")).to_be_focused()


@pytest.mark.exhaustive
def test_dragging_a_bar_reshapes_the_model_and_the_numbers_in_the_text(lab):
    well = lab.open("lesson-2?at=kl").panel("chances").locator(".well").first.bounding_box()
    lab.page.mouse.move(well["x"] + 20, well["y"] + 0.75 * well["height"])
    lab.page.mouse.down()
    lab.page.mouse.move(well["x"] + 20, well["y"] + 0.5 * well["height"], steps=5)
    expect(lab.panel("chances")).to_contain_text("50.0% (truth 50.0%)")
    lab.page.mouse.up()
    expect(words(lab)).to_contain_text("1.792")  # half the days cost 1 bit, and the rest log2(6)


def test_show_the_code_unfolds_the_real_source(lab):
    lab.open("lesson-6").page.get_by_text("Show the code").click()
    expect(lab.page.get_by_role("dialog")).to_contain_text("def best_edges(")


@pytest.mark.exhaustive
def test_progress_survives_a_reload_and_a_restart_and_can_be_handed_in_and_reset(visitor):
    with Server() as server:
        lab = visitor(server.url).open("lesson-1").press("Next").press("Not at all.").press("Next")
        server.stop()
        server.start()
        expect(lab.open("lesson-1").page.get_by_role("heading", name="The sample's own distribution")).to_be_visible()
        expect(words(lab.press("Back"))).to_contain_text("Right.")
        lab.open("homework-1?at=best-edges&seed=101").page.get_by_label("Your answer").fill("nine")
        expect(words(lab.press("Save"))).to_contain_text("Type just a number")
        lab.page.get_by_label("Your answer").fill("9")
        lab.press("Save")

        expect(lab.open("course").page.locator(".st-key-card-lesson-1")).to_contain_text("At step 2 of 8")
        lab.page.get_by_role("button", name="Hand in").click()
        lab.page.get_by_label("Your name").fill("=1+1")
        lab.page.get_by_label("Your name").press("Enter")
        rows = list(
            csv.reader(lab.settle().download("Download the summary").read_text(encoding="utf-8-sig").splitlines())
        )
        assert ["'=1+1", "lesson-1", "At step 2 of 8", "iid", "0", "Not at all.", "right"] in rows
        assert ["101", "9", "to be marked"] in [row[-3:] for row in rows]
        lab.page.keyboard.press("Escape")
        lab.page.get_by_role("button", name="Reset").click()
        lab.press("Erase my progress")
        expect(lab.open("course").page.locator(".st-key-card-lesson-1")).to_contain_text("Not started")


@pytest.mark.exhaustive
def test_two_tabs_keep_their_places_and_each_others_answers(lab):
    other = Lab(lab.open("lesson-1?at=iid").page.context.new_page(), lab.url).open("lesson-1?at=ten-rows")
    lab.press("Not at all.")
    other.press("It is rare.")
    n_sent = len(lab.settle().sent)
    lab.page.wait_for_timeout(1000)
    assert len(lab.sent) == n_sent and "at=iid" in lab.page.url
    assert set(lab.page.evaluate("JSON.parse(localStorage['pgm-lab:lesson-1']).answers")) == {"iid", "ten-rows"}


@pytest.mark.exhaustive
def test_progress_from_a_later_release_is_never_overwritten(lab):
    lab.open("glossary").page.evaluate("localStorage['pgm-lab:lesson-1'] = '{\"version\": 99}'")
    expect(lab.open("lesson-1").press("Next").page.get_by_test_id("stMain")).to_contain_text("It is kept as it is")
    assert lab.page.evaluate("localStorage['pgm-lab:lesson-1']") == '{"version": 99}'


@pytest.mark.exhaustive
def test_a_broken_lesson_file_harms_only_its_own_page(visitor, tmp_path):
    (tmp_path / "mine.toml").write_text('title = "Mine"\nquestion = 3\n')
    with Server(sys.executable, "-m", "pgm_lab", "--no-browser", "--port={port}", "--lessons", tmp_path) as server:
        lab = visitor(server.url).open("mine")
        expect(lab.page.get_by_test_id("stAlert")).to_contain_text(re.compile(r"mine\.toml.*question"))
        assert str(tmp_path) not in lab.page.content()
        expect(lab.open("lesson-2").panel("chances")).to_be_visible()


@pytest.mark.exhaustive
def test_the_worksheet_follows_an_edited_row_and_the_glossary_finds_a_term(lab):
    expect(lab.open("worksheet").panel("tables")).to_contain_text("3 / 4")
    lab.panel("rows").locator("tbody tr").nth(6).get_by_role("button", name="no").click()
    expect(lab.panel("tables")).to_contain_text("4 / 4")
    expect(lab.verdict).to_contain_text("∞")
    assert_formulas_are_typeset(lab.open("glossary"))
    lab.page.get_by_label("Find a term").fill("hamming loss")
    lab.page.keyboard.press("Enter")
    lab.settle().page.get_by_role("link", name="Lesson 10").click()
    expect(lab.page).to_have_url(re.compile("lesson-10"))
