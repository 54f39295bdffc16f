"""The pages around the lessons: the overview, the glossary and the lecturer's guide."""

from functools import partial

from pgm_core import InputError
from pgm_lab.controller.dialogs import Offer, csv_of
from pgm_lab.controller.events import EraseProgress, Event, FindTerm, NameStudent
from pgm_lab.controller.page import Page
from pgm_lab.controller.screens import CourseScreen, GlossaryScreen, LessonCard, Link, TextScreen
from pgm_lab.controller.storage import Storage
from pgm_lab.course.glossary import glossary
from pgm_lab.course.lesson import Lesson, lesson_files, load_lesson
from pgm_lab.course.progress import Progress, read_progress, status, summary
from pgm_lab.markdown import as_text
from pgm_lab.paths import ASSETS
from pgm_lab.running.runner import Scheduler

STUDENT = "student name"  # its key in the browser's storage, which no lesson's address can equal


class OverviewPage(Page):
    """The path through the lessons, and how far the student has come."""

    uses_storage = True

    def __init__(self, storage: Storage) -> None:
        self.storage = storage

    def apply(self, event: Event, scheduler: Scheduler) -> None:
        match event:
            case NameStudent(name):
                self.storage.put(STUDENT, name or None)
            case EraseProgress():
                self.storage.unsaved.clear()
                for name in lesson_files():
                    self.storage.put(name, None)

    def screen(self, scheduler: Scheduler) -> CourseScreen:
        lessons: dict[str, tuple[Lesson, Progress]] = {}
        problems = []
        for name, path in lesson_files().items():
            try:
                lessons[name] = load_lesson(path), read_progress(self.storage.get(name)) or Progress()
            except InputError as error:
                problems.append(f"A lesson's file needs mending. {as_text(str(error))}")
        cards = [
            LessonCard(Link(lesson.title, name), lesson.question, *status(lesson, progress))
            for name, (lesson, progress) in lessons.items()
        ]
        label = "Continue" if any(progress.at for _, progress in lessons.values()) else "Start"
        start = next((Link(label, name) for name, (_, progress) in lessons.items() if not progress.finished), None)
        student = self.storage.get(STUDENT) or ""
        hand_in = Offer(
            "Download the summary", "pgm-lab-summary.csv", partial(csv_of, partial(summary, student, lessons))
        )
        return CourseScreen(cards, problems, start, student, hand_in)


class GlossaryPage(Page):
    words = ""

    def apply(self, event: Event, scheduler: Scheduler) -> None:
        if isinstance(event, FindTerm):
            self.words = event.words

    def screen(self, scheduler: Scheduler) -> GlossaryScreen:
        terms = [(term, Link(f"Lesson {term.lesson}", f"lesson-{term.lesson}")) for term in glossary().find(self.words)]
        return GlossaryScreen(glossary().notation, terms)


class GuidePage(Page):
    def screen(self, scheduler: Scheduler) -> TextScreen:
        return TextScreen((ASSETS / "lecture.md").read_text(encoding="utf-8"))
