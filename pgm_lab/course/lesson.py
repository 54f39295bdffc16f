"""What a lesson file holds, and reading one. docs/lessons.md describes the format for its authors."""

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

import pgm_core as pgm
from pgm_core.errors import check_known
from pgm_core.formats.content import as_utf8
from pgm_lab.course.former_names import LABELS
from pgm_lab.course.source_code import find_function
from pgm_lab.course.templates import check_syntax
from pgm_lab.lab import Lab, Part
from pgm_lab.labs import labs_by_address
from pgm_lab.lesson_views import LESSON_VIEWS
from pgm_lab.paths import ASSETS, OWN_LESSONS

Presets = dict[str, str | int | float | bool]
Content = TypeVar("Content")


class Option(Struct, forbid_unknown_fields=True):
    text: str
    why: str
    right: bool | str = False  # or a condition on the experiment's facts


class Question(Struct, forbid_unknown_fields=True):
    """Has either options, or a numeric answer with its tolerance."""

    ask: str
    options: list[Option] = []
    answer: str = ""
    tolerance: Annotated[float, Meta(ge=0)] = 0
    why: str = ""


class Details(Struct, forbid_unknown_fields=True):
    title: str
    text: str


class Step(Struct, forbid_unknown_fields=True):
    id: str  # stored progress and links name a step by it
    title: str
    text: str = ""
    view: str = ""
    like: str = ""  # an earlier step whose picture to show again
    settings: Presets = {}
    then: Presets = {}  # settings that apply once the question is answered
    panels: list[str] | None = None
    controls: list[str] = []
    hide: list[str] = []  # lines and columns, by their labels, that the student has not met yet
    verdict: str = ""  # replaces the view's computed sentence
    still: bool = False  # a picture with no main slider
    conceal: bool = False  # hide validation and truth until the question is answered
    play_first: bool = False  # leave the controls free before the answer
    question: Question | None = None
    explain: str = ""
    details: Details | None = None
    code: str | list[str] = []  # the functions to show
    lab: bool = False  # end with a link to the view's own lab, with these settings
    recall: dict[str, str] = {}  # settings that receive the answer to an earlier step, by its id

    def __post_init__(self) -> None:
        self.hide = [*self.hide, *(now for label in self.hide for now in LABELS.get(label, ()))]

    @property
    def functions(self) -> list[str]:
        return list(filter(None, [self.code])) if isinstance(self.code, str) else self.code


class Lesson(Struct, forbid_unknown_fields=True):
    title: str
    question: str
    steps: Annotated[list[Step], Meta(min_length=1)] = msgspec.field(name="step")
    assignment: bool = False
    settings: Presets = {}


def labs_for_lessons() -> dict[str, Lab]:
    return {address: lab for address, lab in labs_by_address().items() if not lab.takes_uploads}


def pictures() -> dict[str, Lab | Part]:
    """What a step's `view` may name."""
    return {**labs_for_lessons(), **LESSON_VIEWS}


def lesson_files() -> dict[str, Path]:
    """The lessons by their address, in the order of their numbers. A lecturer's file replaces one of the same name."""
    folders = [ASSETS / "lessons", *([Path(os.environ[OWN_LESSONS])] if os.environ.get(OWN_LESSONS) else [])]
    found = {re.sub(r"\W+", "-", path.stem.lower()): path for folder in folders for path in folder.glob("*.toml")}
    return dict(
        sorted(
            found.items(),
            key=lambda item: (not item[0].startswith("lesson"), re.sub(r"\d+", lambda n: n[0].zfill(6), item[0])),
        )
    )


def load_lesson(path: Path) -> Lesson:
    """Read and check a lesson. It is read again whenever the file has changed."""
    with place(path.name):
        try:
            lesson = _checked_lesson(path, path.stat().st_mtime_ns)
        except OSError as error:
            raise pgm.InputError(f"The file cannot be read: {error.strerror}.") from None
    return lesson


@lru_cache(maxsize=256)
def _checked_lesson(path: Path, _changed: int) -> Lesson:
    lesson = read_toml(path, Lesson)
    for number, step in enumerate(lesson.steps, start=1):
        with place(f"step {number} ({step.id})"):
            if step.id in (earlier.id for earlier in lesson.steps[: number - 1]):
                raise pgm.InputError("An earlier step has the same id. Give each step its own.")
            if step.like:
                _copy_picture(step, {earlier.id: earlier for earlier in lesson.steps[: number - 1]})
            _check_step(step)
    return lesson


def read_toml(path: Path, kind: type[Content]) -> Content:
    lines = [line.decode() for line in as_utf8(path.read_bytes()).splitlines()]
    try:
        return msgspec.convert(tomllib.loads("\n".join([*lines, ""])), kind)
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"\(at line (\d+)", str(error))
        raise pgm.InputError(f"{error}. {_remedy(lines[int(number[1]) - 1] if number else '')}") from None
    except msgspec.ValidationError as error:
        counted_from_one = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", str(error))
        raise pgm.InputError(counted_from_one.replace("$.", "") + ".") from None


def _remedy(line: str) -> str:
    """For a line that is not TOML."""
    if "\\" in line:
        return "Put text with backslashes between '''three single quotes'''."
    if re.search("[“”‘’\N{NO-BREAK SPACE}]", line):
        return "Retype the line's quotation marks and spaces: a word processor has replaced some."
    return 'Write each entry as name = "text", and close every quotation mark and bracket.'


@contextmanager
def place(name: str) -> Iterator[None]:
    """Say where an error in a lesson is."""
    try:
        yield
    except pgm.InputError as error:
        raise pgm.InputError(f"{name}: {error}") from None


def _copy_picture(step: Step, earlier: dict[str, Step]) -> None:
    check_known("earlier step", step.like, earlier)
    model = earlier[step.like]
    step.settings, step.play_first = model.settings | model.then | step.settings, True
    for name in ("view", "panels", "controls", "hide", "verdict", "still", "recall"):
        setattr(step, name, getattr(step, name) or getattr(model, name))


def _check_step(step: Step) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9-]*", step.id):
        raise pgm.InputError("An id starts with a letter, and has only a to z, digits and hyphens, as in more-rows.")
    if step.view:
        check_known("view", step.view, pictures())
    if step.lab:
        check_known("lab", step.view, labs_for_lessons())
    for name in step.functions:
        find_function(name)
    texts, formulas = [step.text, step.explain, step.details.text if step.details else ""], []
    if question := step.question:
        if bool(question.options) == bool(question.answer):
            raise pgm.InputError("A question needs either `options` or a numeric `answer`.")
        if question.options and not any(option.right for option in question.options):
            raise pgm.InputError("No option is right. Give one `right = true`, or a condition.")
        texts += [
            question.ask,
            question.why,
            *(text for option in question.options for text in (option.text, option.why)),
        ]
        formulas = [question.answer, *(option.right for option in question.options if isinstance(option.right, str))]
    for text in [*texts, *(f"<< {formula} >>" for formula in formulas if formula)]:
        check_syntax(text)
