"""Marking a step's question from the facts of its experiment."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pgm_core import InputError
from pgm_lab.course.lesson import Option, Question, load_lesson, place
from pgm_lab.course.steps import facts_for
from pgm_lab.course.templates import Facts, evaluate, fill
from pgm_lab.settings.shared import SEED

if TYPE_CHECKING:
    import pandas as pd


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


def answer_key(path: Path, seeds: Sequence[int]) -> "pd.DataFrame":
    """A row for each seed and question."""
    import pandas as pd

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
