"""The lesson player: one step at a time, its text beside its picture. Predict, run, explain."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from pgm_core import InputError
from pgm_lab.bench import Bench
from pgm_lab.controller.dialogs import Sharing
from pgm_lab.controller.events import Event, GoToStep, Reply
from pgm_lab.controller.navigation import menu
from pgm_lab.controller.page import SHARE, StagePage
from pgm_lab.controller.questions import asked
from pgm_lab.controller.room import PRESENT, with_presenter_button
from pgm_lab.controller.screens import Action, BrokenScreen, Field, LessonScreen, Link, WaitingScreen
from pgm_lab.controller.storage import Storage
from pgm_lab.course.lesson import Details, Lesson, Step, lesson_files, load_lesson, place
from pgm_lab.course.marking import mark
from pgm_lab.course.progress import Answer, Progress, read_progress
from pgm_lab.course.steps import facts_for, staged, step_scene
from pgm_lab.course.templates import fill
from pgm_lab.lab import SceneAndBench
from pgm_lab.labs import labs_by_address
from pgm_lab.markdown import as_text
from pgm_lab.running.logbook import Logbook
from pgm_lab.running.runner import Scheduler
from pgm_lab.scene import Scene
from pgm_lab.settings.kinds import Choice
from pgm_lab.settings.shared import SEED
from pgm_lab.settings.values import Settings

UNREADABLE = "Your saved progress for this lesson cannot be read here. It is kept as it is, and nothing new is saved."


@dataclass(frozen=True)
class Spot:
    """Where in a lesson the student is, and on which sample."""

    lesson: Lesson
    progress: Progress
    index: int
    seed: int
    settings: Settings

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def is_answered(self) -> bool:
        return not self.step.question or self.step.id in self.progress.answers


class LessonPage(StagePage):
    """A lesson is the same whatever was done in the labs."""

    uses_storage = True

    def __init__(self, name: str, link: Mapping[str, str], storage: Storage) -> None:
        super().__init__({}, link)
        self.name = name
        self.path = lesson_files()[name]
        self.storage = storage
        self._saved_spot: tuple[str, int] | None = None
        self._typing_problem = ""

    @property
    def place(self) -> str:
        return f"{self.name} {self._locate().step.id}"

    def scene(self, scheduler: Scheduler) -> Scene:
        spot = self._locate()
        return self._on_stage(spot, self._whole_scene(spot, scheduler)[0])

    def apply(self, event: Event, scheduler: Scheduler) -> None:
        if self.storage.entries is None:
            return
        with suppress(InputError):  # a broken file, which the screen reports
            super().apply(event, scheduler)
            match event:
                case GoToStep(step):
                    self._go_to(step)
                case Reply(step, given) if step == (spot := self._locate()).step.id:
                    self._record(spot, given, scheduler)

    def screen(self, scheduler: Scheduler) -> LessonScreen | WaitingScreen | BrokenScreen:
        if self.storage.entries is None:
            return WaitingScreen()
        try:
            spot = self._locate()
            with place(f"{self.path.name}: step {spot.index + 1} ({spot.step.id})"):
                return self._screen_at(spot, scheduler)
        except InputError as error:
            return BrokenScreen(f"This lesson's file needs mending. {as_text(str(error))}")

    def look_ahead(self, scheduler: Scheduler) -> None:
        if self.storage.entries is not None:
            with suppress(InputError):
                spot = self._locate()
                for coming in spot.lesson.steps[spot.index + spot.is_answered :][:1]:
                    facts_for(spot.lesson, coming, spot.seed, scheduler)

    def _locate(self) -> Spot:
        """The address decides, and without one the stored progress."""
        lesson, settings = load_lesson(self.path), Settings(self.texts)
        progress = self._stored() or self.storage.unsaved.setdefault(self.name, Progress())
        ids = [step.id for step in lesson.steps]
        by_number = {str(number): each for number, each in enumerate(ids, start=1)}
        last_seen = progress.at if progress.at in ids else ids[0]
        at = settings[Choice("at", "Step", "", last_seen, dict.fromkeys([*ids, *by_number], ""))]
        spot = Spot(
            lesson,
            progress,
            ids.index(by_number.get(at, at)),
            settings[replace(SEED, default=progress.seed or 0)],
            settings,
        )
        self.texts = {"at": spot.step.id, SEED.name: str(spot.seed)} | self.texts
        # Only a move is saved. Otherwise two tabs on one lesson would overwrite each other's place for ever.
        if self._saved_spot != (spot.step.id, spot.seed):
            self._saved_spot = progress.at, progress.seed = spot.step.id, spot.seed
            progress.finished |= spot.index == len(ids) - 1
            self._save(progress)
        return spot

    def _stored(self) -> Progress | None:
        return read_progress(self.storage.get(self.name))

    def _save(self, progress: Progress) -> None:
        if self._stored():
            self.storage.put(self.name, progress.stored())

    def _go_to(self, step: str) -> None:
        """Show a step as it was written. Only the sample and presenter mode carry over."""
        self.change({**dict.fromkeys(self.texts.keys() - {SEED.name, PRESENT.name}), "at": step})
        self._typing_problem = ""

    def _record(self, spot: Spot, given: str | None, scheduler: Scheduler) -> None:
        """In an assignment an answer may be corrected. Elsewhere the first one stands."""
        question, right = spot.step.question, None
        if not question or (spot.is_answered and (given is None or not spot.lesson.assignment)):
            return
        try:
            if given is not None:
                right = mark(question, given, facts_for(spot.lesson, spot.step, spot.seed, scheduler)).right
        except InputError as problem:
            self._typing_problem = as_text(str(problem))
            return
        spot.progress.answers[spot.step.id] = Answer(given, spot.seed, None if spot.lesson.assignment else right)
        self._save(spot.progress)
        self._go_to(spot.step.id)

    def _whole_scene(self, spot: Spot, scheduler: Scheduler) -> SceneAndBench:
        step, answers = spot.step, spot.progress.answers
        recalled = {name: answers[earlier].given or "" for name, earlier in step.recall.items() if earlier in answers}
        changes = {**self.texts, SEED.name: str(spot.seed), **recalled}
        return step_scene(spot.lesson, step, changes, answered=spot.is_answered, logbook=Logbook(scheduler))

    def _on_stage(self, spot: Spot, whole: Scene) -> Scene:
        scene = with_presenter_button(staged(whole, spot.step, answered=spot.is_answered), Bench(spot.settings))
        return replace(scene, tools=[*scene.tools, SHARE])

    def _screen_at(self, spot: Spot, scheduler: Scheduler) -> LessonScreen:
        lesson, step, answers = spot.lesson, spot.step, spot.progress.answers
        whole, bench = self._whole_scene(spot, scheduler)
        self.postponed = bench.logbook.postponed
        scene = self._on_stage(spot, whole)
        stage = self.payload(scene, bench.settings)
        used = spot.settings.used | {name: text for name, text in bench.settings.used.items() if name in self.texts}
        notices = self.check_link(used, spot.settings.rejected | bench.settings.rejected)
        link = spot.settings.for_link() | {name: text for name, text in used.items() if name not in spot.settings.used}
        is_first, facts = spot.index == 0, whole.facts
        own_seed = replace(SEED, label="Your seed", help="The number that your lecturer gave you.")
        screen = LessonScreen(
            stage={**stage, "notes": [*notices, *scene.notes]},
            link=link,
            dialog=Sharing(link, scene.presenting, can_conceal=False) if self.dialog == "share" else None,
            step=step.id,
            has_picture=bool(step.view),
            share_done=(spot.index + 1) / len(lesson.steps),
            position=f"{lesson.title} · step {spot.index + 1} of {len(lesson.steps)}",
            title=step.title,
            warning="" if self._stored() else UNREADABLE,
            opening=lesson.question if is_first else "",
            seed=Field(own_seed, spot.seed) if is_first and lesson.assignment else None,
            text=fill(step.text, facts),
            question=asked(lesson, step, answers.get(step.id), facts, spot.seed, self._typing_problem, scheduler),
            back=Action("Back", None if is_first else GoToStep(lesson.steps[spot.index - 1].id)),
            onward=self._onward(spot),
        )
        if not spot.is_answered:
            return screen
        return replace(
            screen,
            explanation=fill(step.explain, facts),
            details=step.details and Details(step.details.title, fill(step.details.text, facts)),
            functions=step.functions,
            lab=_lab_link(step, bench) if step.lab else None,
        )

    def _onward(self, spot: Spot) -> Action | Link:
        if not spot.is_answered:
            return Action("Skip", Reply(spot.step.id, None))
        if spot.index + 1 < len(spot.lesson.steps):
            return Action("Next", GoToStep(spot.lesson.steps[spot.index + 1].id))
        names = [*lesson_files(), "course"]
        following = menu()[names[names.index(self.name) + 1] if self.name in names else "course"]
        return Link(f"On to: {following.title}", following.address)


def _lab_link(step: Step, bench: Bench) -> Link:
    return Link(f"Open this in the {labs_by_address()[step.view].title} lab", step.view, bench.settings.for_link())
