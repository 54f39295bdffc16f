"""The lesson player's rules, and the progress that it stores."""

import re

import pytest

from pgm_lab.controller.events import EraseProgress, NameStudent, Reply
from pgm_lab.controller.screens import Action
from pgm_lab.course.lesson import lesson_files, load_lesson
from pgm_lab.course.progress import Answer, read_progress
from pgm_lab.paths import OWN_LESSONS
from pgm_lab.settings.values import query_of
from tests.student import Student


def progress(student, name):
    return read_progress(student.stored.get(name))


@pytest.mark.parametrize("name", lesson_files())
def test_a_lesson_can_be_walked_to_its_end(name):
    student, lesson = Student(name), load_lesson(lesson_files()[name])
    for step in lesson.steps:
        assert (student.screen.title, student.screen.link["at"]) == (step.title, step.id)
        if question := student.screen.question:
            assert student.screen.onward.label == "Skip" and not student.screen.explanation
            student.do(question.options[0].event if question.options else Reply(step.id, "1"))
            assert re.match("Right|You said|Saved", student.screen.question.feedback[0].text)
        assert student.panels and not student.notes
        if isinstance(student.screen.onward, Action):
            student.do(student.screen.onward.event)
    assert progress(student, name).finished
    if lab := student.screen.lab:
        assert not student.open(f"{lab.address}?{query_of(lab.settings)}").notes
        assert step.settings.keys() <= student.screen.link.keys()


def test_the_result_waits_for_the_prediction():
    student = Student("lesson-6?at=2")
    assert student.stage["locked"] and [line["label"] for line in student.panels["likelihood"]["lines"]] == ["Training"]
    student.do(student.screen.onward.event)
    assert not student.stage["locked"] and len(student.panels["likelihood"]["lines"]) == 2


def test_a_second_press_on_the_same_screen_changes_nothing():
    student = Student("lesson-1")
    onward = student.screen.onward.event
    assert student.do(onward).do(onward).screen.step == "iid"
    first, second, *_ = (option.event for option in student.screen.question.options)
    assert progress(student.do(first).do(second), "lesson-1").answers["iid"].given == first.given


def test_an_answer_to_a_step_that_has_gone_is_dropped():
    student = Student("lesson-1?at=ten-rows").do(Reply("iid", "Not at all."))
    assert not progress(student, "lesson-1").answers


def test_homework_can_be_corrected_and_gives_nothing_away():
    student = Student("homework-1?at=best-edges&seed=101").do(Reply("best-edges", "nine"))
    assert "Type just a number" in student.screen.question.feedback[0].text
    student.do(Reply("best-edges", "8")).do(Reply("best-edges", "9"))
    assert progress(student, "homework-1").answers == {"best-edges": Answer("9", 101, right=None)}


def test_a_lesson_opens_where_it_was_left_and_is_the_same_whatever_the_labs_have():
    stored = Student("lesson-6?at=gap&seed=5").stored
    student = Student("overfitting?network=asia&seed=1", stored=stored).open("lesson-6")
    assert student.stage == Student("lesson-6?at=gap&seed=5").stage


def test_progress_is_handed_in_and_erased():
    student = Student("lesson-1?at=iid").do(Reply("iid", "Not at all.")).open("course").do(NameStudent("Ada"))
    assert (student.screen.cards[0].status, student.screen.start.label) == ("At step 2 of 8", "Continue")
    assert b'"Ada","lesson-1","At step 2 of 8","iid","0","Not at all.","right"' in student.screen.summary.make()
    assert student.do(EraseProgress()).screen.cards[0].status == "Not started"


def test_progress_from_a_later_release_is_never_overwritten():
    student = Student("lesson-1", stored={"lesson-1": '{"version": 99}'})
    student.do(student.screen.onward.event).do(Reply("iid", "Not at all."))
    assert "It is kept as it is" in student.screen.warning and student.screen.question.is_answered
    assert student.stored == {"lesson-1": '{"version": 99}'}


def test_a_broken_lesson_file_harms_only_its_own_page(tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text('title = "Mine"\nquestion = 3\n')
    monkeypatch.setenv(OWN_LESSONS, str(tmp_path))
    student = Student("mine")
    assert re.search("mine.*question", student.screen.problem) and tmp_path.name not in student.screen.problem
    assert len(student.open("course").screen.problems) == 1
    assert student.open("lesson-2").panels
