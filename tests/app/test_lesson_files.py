import csv
import inspect
import io
import re
import sys

import pytest

import pgm_core as pgm
from pgm_lab import cli
from pgm_lab.course import marking
from pgm_lab.course.glossary import glossary
from pgm_lab.course.lesson import lesson_files, load_lesson
from pgm_lab.course.progress import Answer, Progress, read_progress, summary
from pgm_lab.course.source_code import find_function, source_code
from pgm_lab.course.steps import facts_for, step_scene
from pgm_lab.course.templates import fill
from pgm_lab.paths import OWN_LESSONS, SITE

EXAMPLE = re.search(r"```toml\n(.*?)```", (SITE / "docs" / "lessons.md").read_text(encoding="utf-8"), re.S)[1]
STORED_BY_VERSION_1 = (
    '{"version":1,"at":"zero","seed":4,"finished":false,"answers":{"codes":{"given":"Also 2.","seed":4,"right":false}}}'
)


@pytest.mark.parametrize("number", range(1, 13))
def test_a_lesson_has_its_parts_and_no_wall_of_text(number):
    lesson = load_lesson(lesson_files()[f"lesson-{number}"])
    assert lesson.question.endswith("?")
    assert lesson.steps[-1].lab
    assert sum(step.id.startswith("check-") and bool(step.question) for step in lesson.steps) in (2, 3)
    for step in lesson.steps:
        facts = facts_for(lesson, step, 0)
        words = re.sub(r"\$\$.*?\$\$", "", fill(step.text + " " + step.explain, facts), flags=re.S).split()
        assert step.view and len(words) <= 120


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_documented_example_is_a_lesson_of_a_lecturers_own(tmp_path, monkeypatch, line_end):
    (tmp_path / "My Lesson.toml").write_bytes(EXAMPLE.replace("\n", line_end).encode("utf-8-sig"))
    monkeypatch.setenv(OWN_LESSONS, str(tmp_path))
    assert list(lesson_files())[:12] == [f"lesson-{number}" for number in range(1, 13)]
    assert marking.answer_key(lesson_files()["my-lesson"], [0]).answer.tolist() == ["It falls."]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "More rows"', 'title = "More rows', r"line \d+"),
        ('title = "More rows"', "title = “More rows”", "line 6.*word processor"),
        ('title = "More rows"', 'title =\N{NO-BREAK SPACE}"More rows"', "line 6.*word processor"),
        ('title = "More rows"', r'title = "$\alpha$"', "line 6.*three single quotes"),
        ("rows to learn from.\n'''", "rows to learn from.", "end of document.*close every quotation mark"),
        ('id = "more-rows"', 'id = "More rows"', r"step 1 \(More rows\): An id starts with a letter"),
        ('view = "overfitting"', 'veiw = "overfitting"', "unknown field `veiw` - at `step 1`"),
        ('view = "overfitting"', 'view = "overfiting"', r"step 1 \(more-rows\): .*Did you mean 'overfitting'"),
        ("conceal = true", 'conceal = "yes"', r"step 1\.conceal"),
        ('panels = ["kl"', 'panels = ["lk"', r"step 1 \(more-rows\): Unknown panel 'lk'"),
        ("n_train = 2000", "n_train = -1", r"step 1 \(more-rows\): The setting n_train must be"),
        ("n_train = 2000", "n_trian = 9", "Did you mean 'n_train'"),
        ('"kl[-1] < 0.5"', '"kl[-1] <"', r"step 1 \(more-rows\): A formula does not work"),
        ('"kl[-1] < 0.5"', '"lk < 0.5"', "'lk' is undefined. This view's facts are"),
        ('code = "complexity_curve"', 'code = "nothing"', "no function 'nothing'"),
    ],
)
def test_a_broken_lesson_names_its_file_and_the_place(tmp_path, old, new, message):
    assert old in EXAMPLE
    (tmp_path / "broken.toml").write_text(EXAMPLE.replace(old, new), encoding="utf-8")
    with pytest.raises(pgm.InputError, match=f"^broken.toml: .*{message}"):
        marking.answer_key(tmp_path / "broken.toml", [0])


def test_one_command_writes_the_answer_key(capsysbinary):
    cli.main(["key", "homework-1", "101", "102"])
    rows = list(csv.DictReader(io.StringIO(capsysbinary.readouterr().out.decode("utf-8-sig"))))
    assert [row["seed"] for row in rows] == ["101"] * 5 + ["102"] * 5
    assert (
        float(rows[0]["answer"])
        == pgm.complexity_curve(pgm.load_network("commute"), 150, 1000, rng=101).best_by_validation
    )
    with pytest.raises(SystemExit, match=r"absent\.toml.*cannot be read"):
        cli.main(["key", "absent.toml", "1"])


@pytest.mark.parametrize(
    ("typed", "value"),
    [(" 0.25 ", 0.25), ("0,25", 0.25), ("1/4", 0.25), ("25%", 0.25), ("−3", -3), ("0,125", 0.125), ("∞", float("inf"))],
)
def test_numbers_are_read_as_students_type_them(typed, value):
    assert marking.typed_number(typed) == value


@pytest.mark.parametrize("typed", ["", "six", "nan", "1/0", "2,000"])
def test_an_unclear_number_is_asked_again(typed):
    with pytest.raises(pgm.InputError, match="Type"):
        marking.typed_number(typed)


def test_stored_progress_opens_whole_and_a_later_version_is_left_alone():
    progress = read_progress(STORED_BY_VERSION_1)
    assert progress == Progress(at="zero", seed=4, answers={"codes": Answer("Also 2.", 4, right=False)})
    assert progress.stored() == STORED_BY_VERSION_1
    assert read_progress('{"version": 2}') is read_progress("[") is None
    frame = summary("A student", {"lesson-2": (load_lesson(lesson_files()["lesson-2"]), progress)})
    assert frame.result.tolist() == ["wrong"] + ["not reached"] * 4


def test_each_term_of_the_glossary_is_taught_in_its_lesson():
    for term in glossary().term:
        text = lesson_files()[f"lesson-{term.lesson}"].read_text(encoding="utf-8").lower().replace("-", " ")
        assert re.split(r" and | \(", term.name.lower().replace("-", " "))[0] in text, term.name


@pytest.mark.parametrize("number", range(1, 13))
def test_the_code_that_a_step_shows_is_short_plain_and_runs_behind_its_picture(number):
    lesson = load_lesson(lesson_files()[f"lesson-{number}"])
    for step in filter(lambda step: step.code, lesson.steps):
        shown = source_code(step.functions)
        assert 5 <= len(shown.splitlines()) <= 25
        assert not re.search(r"check_|checks_|raise |>>|<<|imaginary|ticket", shown)
        ran = set()
        sys.setprofile(lambda frame, *_: ran.add(frame.f_code))  # noqa: B023
        try:
            step_scene(lesson, step, {"seed": str(9000 + lesson.steps.index(step) + 100 * number)}, answered=True)
        finally:
            sys.setprofile(None)
        assert {inspect.unwrap(find_function(name)).__code__ for name in step.functions} <= ran
