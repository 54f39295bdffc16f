"""Running a step's experiment, and marking its question from the result."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pgm_core import InputError
from pgm_core.errors import check_known
from pgm_lab.controls import SEED
from pgm_lab.course.lesson import Lesson, Option, Question, Step, load_lesson, place
from pgm_lab.course.templates import Facts, evaluate, fill
from pgm_lab.scene import Scene
from pgm_lab.views.index import VIEWS
from pgm_lab.views.truth import exact_or_estimated
from pgm_lab.visit import Visit


def presets(lesson: Lesson, step: Step, *, answered: bool) -> dict[str, str]:
    values = lesson.settings | step.settings | (step.then if answered else {})
    return {name: str(int(value) if isinstance(value, bool) else value) for name, value in values.items()}


def step_scene(
    lesson: Lesson, step: Step, visit: Visit, changes: Mapping[str, str], *, answered: bool
) -> tuple[Scene, Visit]:
    """The step's view under its presets and the student's changes, and the visit that holds those settings."""
    given = presets(lesson, step, answered=answered)
    own = replace(
        visit, texts={**given, **changes}, used={}, rejected={}, notes={}, concealing=step.conceal and not answered
    )
    if not step.view:
        return Scene("", "", [], []), own
    scene = exact_or_estimated(VIEWS[step.view], own)
    scene.payload(own)  # controls read their settings here
    for name in given.keys() - changes.keys():
        if name in own.rejected:
            raise InputError(f"The setting {name} must be {own.rejected[name]}.")
        if name not in lesson.settings:
            check_known("setting", name, own.used)
    for name in step.panels or ():
        check_known("panel", name, [panel.id for column in scene.columns for panel in column.panels])
    return scene, own


def facts_for(lesson: Lesson, step: Step, seed: int, visit: Visit | None = None) -> Facts:
    """The facts that a question is marked from: those of the step as written, on the student's own sample."""
    return step_scene(
        lesson, step, replace(visit or Visit({}), records=[], with_extras=False), {SEED.name: str(seed)}, answered=True
    )[0].facts


class Marked(NamedTuple):
    right: bool
    feedback: str


def is_right(option: Option, facts: Facts) -> bool:
    return option.right if isinstance(option.right, bool) else bool(evaluate(option.right, facts))


def mark(question: Question, given: str, facts: Facts) -> Marked:
    """Mark the text of a chosen option, or a typed number."""
    if question.options:
        chosen = next((option for option in question.options if option.text == given), None)
        return Marked(is_right(chosen, facts), fill(chosen.why, facts)) if chosen else Marked(False, "")
    answer = evaluate(question.answer, facts)
    close = math.isclose(typed_number(given), answer, rel_tol=1e-9, abs_tol=question.tolerance + 1e-12)
    return Marked(close, fill(question.why, facts))


def typed_number(text: str) -> float:
    """A number as a student types it."""
    plain = text.strip().replace("−", "-").replace("∞", "inf")
    whole, comma, rest = plain.partition(",")
    if comma and len(rest) == 3 and whole.strip("-") not in ("", "0"):
        raise InputError(f"“{text}” could mean {whole}{rest} or {whole}.{rest}. Type the one that you mean.")
    try:
        digits = plain.removesuffix("%").replace(",", ".")
        value = float(Fraction(digits) if "/" in digits else digits) / (100 if plain.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if math.isnan(value):
        raise InputError("Type just a number, such as 0.25, 1/4 or inf.")
    return value


def answer_key(path: Path, seeds: Sequence[int]) -> pd.DataFrame:
    """A row for each seed and question."""
    lesson = load_lesson(path)
    for seed in seeds:
        if seed not in SEED.stops:
            raise InputError(f"The seed {seed} is out of range. Use seeds from 0 to {SEED.stops[-1]:,}.")

    def rows() -> Iterator[tuple[int, str, float | str, float]]:
        for seed in seeds:
            for number, step in enumerate(lesson.steps, start=1):
                if question := step.question:
                    with place(f"{path.name}: step {number} ({step.id})"):
                        facts = facts_for(lesson, step, seed)
                        right = [fill(option.text, facts) for option in question.options if is_right(option, facts)]
                        answer = evaluate(question.answer, facts) if question.answer else " or ".join(right)
                    yield seed, step.id, answer, question.tolerance

    return pd.DataFrame(rows(), columns=["seed", "question", "answer", "tolerance"])
