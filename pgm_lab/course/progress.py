"""A student's progress through one lesson, as the browser stores it, and the summary to hand in."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from pgm_lab.course.lesson import Lesson

if TYPE_CHECKING:
    import pandas as pd

VERSION = 1


class Answer(Struct):
    given: str | None  # None if the question was skipped
    seed: int
    right: bool | None = None  # None if skipped, and in an assignment, which the lecturer marks


class Progress(Struct):
    version: int = VERSION
    at: str = ""  # the id of the step last seen
    seed: int | None = None
    finished: bool = False
    answers: dict[str, Answer] = {}  # by step id

    def stored(self) -> str:
        return msgspec.json.encode(self).decode()


def read_progress(stored: str | None) -> Progress | None:
    """The stored progress, or None if it is damaged or from a later release. Such a text is never overwritten."""
    try:
        progress = msgspec.json.decode(stored or "{}", type=Progress)
    except msgspec.MsgspecError:
        return None
    return progress if progress.version == VERSION else None


def status(lesson: Lesson, progress: Progress) -> tuple[float, str]:
    """The share of the lesson that is done, and the same in words."""
    ids = [step.id for step in lesson.steps]
    asked = [step.id for step in lesson.steps if step.question]
    given = [answer for name, answer in progress.answers.items() if name in asked and answer.given is not None]
    score = (
        f"{len(given)} of {len(asked)} answered"
        if lesson.assignment
        else f"{sum(bool(a.right) for a in given)} of {len(asked)} right"
    )
    if progress.finished:
        return 1.0, f"Finished, {score}"
    if progress.at in ids:
        return ids.index(progress.at) / len(ids), f"At step {ids.index(progress.at) + 1} of {len(ids)}"
    return 0.0, "Not started"


def summary(student: str, lessons: Mapping[str, tuple[Lesson, Progress]]) -> "pd.DataFrame":
    """A row for every question of every lesson."""
    import pandas as pd

    results = {True: "right", False: "wrong", None: "to be marked"}
    rows = []
    for name, (lesson, progress) in lessons.items():
        for step in filter(lambda step: step.question, lesson.steps):
            answer = progress.answers.get(step.id)
            result = "not reached" if not answer else "skipped" if answer.given is None else results[answer.right]
            given, seed = (answer.given or "", str(answer.seed)) if answer else ("", "")
            rows.append((student, name, status(lesson, progress)[1], step.id, seed, given, result))
    return pd.DataFrame(rows, columns=["student", "lesson", "status", "question", "seed", "answer", "result"])
