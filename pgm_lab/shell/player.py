"""The lesson player: one step at a time, its text beside its picture. Predict, run, explain."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from pgm_core import InputError
from pgm_lab.controls import SEED
from pgm_lab.course import marking
from pgm_lab.course.lesson import Lesson, Question, Step, lesson_files, load_lesson, place
from pgm_lab.course.progress import Answer, Progress, read_progress
from pgm_lab.course.source_code import source_code
from pgm_lab.course.templates import Facts, fill
from pgm_lab.panels.plot import Plot
from pgm_lab.panels.table import Table
from pgm_lab.scene import Scene
from pgm_lab.settings import Choice
from pgm_lab.shell.sidebar import as_text, controls
from pgm_lab.shell.stage import mount
from pgm_lab.shell.state import Visitor, visitor
from pgm_lab.shell.tools import lesson_tools
from pgm_lab.views.teaching import PRESENT
from pgm_lab.visit import Visit

UNREADABLE = "Your saved progress for this lesson cannot be read here. It is kept as it is, and nothing new is saved."


def play_lesson() -> None:
    state = visitor()
    if state.storage.entries is None:
        st.container(key="waiting").caption("Opening the lesson…")  # the browser reports progress in a moment
        return
    name = state.page or ""
    path = lesson_files()[name]
    try:
        lesson = load_lesson(path)
        progress = read_progress(state.storage.get(name))
        if progress is None:
            st.warning(UNREADABLE)
        player = _Player(
            state, name, lesson, progress or state.unsaved.setdefault(name, Progress()), saving=bool(progress)
        )
        with place(f"{path.name}: step {player.index + 1} ({player.step.id})"):
            player.show()
    except InputError as error:
        st.error(f"This lesson's file needs mending. {as_text(str(error))}")


@dataclass
class _Player:
    state: Visitor
    name: str
    lesson: Lesson
    progress: Progress
    saving: bool

    def __post_init__(self) -> None:
        ids = [step.id for step in self.lesson.steps]
        by_number = {str(number): each for number, each in enumerate(ids, start=1)}
        last_seen = self.progress.at if self.progress.at in ids else ids[0]
        at = self.state.visit[Choice("at", "Step", "", last_seen, dict.fromkeys([*ids, *by_number], ""))]
        self.index = ids.index(by_number.get(at, at))
        self.step: Step = self.lesson.steps[self.index]
        self.seed = self.state.visit[replace(SEED, default=self.progress.seed or 0)]
        self.state.texts.setdefault("at", self.step.id)
        self.state.texts.setdefault(SEED.name, str(self.seed))
        # Only a move is saved. Otherwise two tabs on one lesson would overwrite each other's place for ever.
        if self.state.place != (here := (self.name, self.step.id, self.seed)):
            self.state.place, self.progress.at, self.progress.seed = here, self.step.id, self.seed
            self.progress.finished |= self.index == len(ids) - 1
            self.save()

    @property
    def answered(self) -> bool:
        return not self.step.question or self.step.id in self.progress.answers

    def show(self) -> None:
        step, visit = self.step, self.state.visit
        changes = {**self.state.texts, SEED.name: str(self.seed)}
        answers = self.progress.answers
        recalled = {name: answers[earlier].given or "" for name, earlier in step.recall.items() if earlier in answers}
        scene, own = marking.step_scene(self.lesson, step, visit, changes | recalled, answered=self.answered)
        visit.used |= {name: text for name, text in own.used.items() if name in changes}
        visit.rejected |= own.rejected

        words, picture = st.container(key="lesson").columns([0.36, 0.64] if step.view else [0.6, 0.4], gap="medium")
        with picture, st.container(key="lesson-picture"):
            mount(lesson_tools(self.staged(scene), visit), own)
        with words:
            self.heading()
            with st.container(key="lesson-text"):
                self.body(scene.facts, own)
            self.buttons()
        for coming in self.lesson.steps[self.index + self.answered :][:1]:
            self.state.look_ahead = partial(marking.facts_for, self.lesson, coming, self.seed)

    def staged(self, scene: Scene) -> Scene:
        """Only the panels and controls that the step needs. Before the answer, nothing that gives it away."""
        scene = replace(scene.only(self.step.panels, self.step.controls), title="", hint="")
        scene = scene.with_panels(
            lambda panel: panel.without(self.step.hide) if isinstance(panel, Plot | Table) else panel
        )
        scene = replace(
            scene, verdicts=[self.step.verdict] if self.step.verdict else scene.verdicts, locked=self.step.still
        )
        if self.answered or self.step.play_first:
            return scene
        scene = scene.concealed("") if self.step.conceal else scene
        return replace(scene, controls=[], locked=True, verdicts=["Your prediction first: the picture waits for it."])

    def heading(self) -> None:
        number, total = self.index + 1, len(self.lesson.steps)
        st.progress(number / total, f"{self.lesson.title} · step {number} of {total}")
        st.subheader(self.step.title, anchor=False)

    def body(self, facts: Facts, own: Visit) -> None:
        step = self.step
        if self.index == 0:
            st.info(self.lesson.question)
            if self.lesson.assignment:
                controls(
                    replace(SEED, label="Your seed", help="The number that your lecturer gave you.", default=self.seed)
                )
        st.markdown(fill(step.text, facts))
        if step.question:
            with st.container(key="answered" if self.answered else "unanswered", gap="xsmall"):
                self.question(step.question, facts)
        if not self.answered:
            return
        if step.explain:
            st.markdown(fill(step.explain, facts))
        if step.details:
            st.expander(step.details.title).markdown(fill(step.details.text, facts))
        if step.code and (folder := st.expander("Show the code", key=f"code-{step.id}", on_change="rerun")).open:
            folder.code(source_code(step.functions), wrap_lines=True)
        if step.lab:
            settings = {name: text for name, text in own.used.items() if text}
            st.page_link(
                self.state.pages[step.view],
                label=f"Open this in the {self.state.pages[step.view].title} lab",
                icon=":material/science:",
                query_params=settings,
            )

    def question(self, question: Question, facts: Facts) -> None:
        st.markdown(f"**{fill(question.ask, facts).strip()}**")
        answer = self.progress.answers.get(self.step.id)
        if answer and not self.lesson.assignment:
            self.feedback(question, answer)
        elif question.options:
            for number, option in enumerate(question.options):
                chosen = bool(answer and answer.given == option.text)
                commit = partial(self.commit, option.text)
                st.button(
                    fill(option.text, facts),
                    key=f"option-{self.step.id}-{number}",
                    on_click=commit,
                    width="stretch",
                    wrap=True,
                    type="primary" if chosen else "secondary",
                )
        else:
            key = f"typed-{self.step.id}"
            with (
                st.form(f"form-{self.step.id}", border=False),
                st.container(horizontal=True, vertical_alignment="bottom"),
            ):
                st.text_input(
                    f"Your answer, to within {question.tolerance:g}" if question.tolerance else "Your answer",
                    key=key,
                    max_chars=30,
                )
                st.form_submit_button(
                    "Save" if self.lesson.assignment else "Check", on_click=lambda: self.commit(st.session_state[key])
                )
            if problem := st.session_state.pop("typing-problem", None):
                st.warning(as_text(problem))
        if answer and answer.given and self.lesson.assignment:
            st.success(f"Saved for seed {answer.seed}: {as_text(answer.given)}")

    def feedback(self, question: Question, answer: Answer) -> None:
        facts = marking.facts_for(self.lesson, self.step, answer.seed, self.state.visit)
        right = next((option for option in question.options if marking.is_right(option, facts)), None)
        solution = (
            f"**{fill(right.text, facts).rstrip('.')}.** {fill(right.why, facts)}"
            if right
            else fill(question.why, facts)
        )
        earlier = " *(On the sample that you answered for.)*" if answer.seed != self.seed else ""
        if answer.given is None:
            st.info(solution + earlier)
        elif answer.right:
            st.success(f"Right. {solution}{earlier}", icon=":material/check_circle:")
        else:
            why = marking.mark(question, answer.given, facts).feedback if question.options else ""
            said = fill(answer.given, facts) if why else as_text(answer.given)
            st.warning(f"You said: *{said.rstrip('.')}.* {why}\n\n{solution}{earlier}", icon=":material/lightbulb:")

    def buttons(self) -> None:
        """Skip and Next are one button of one type, which keeps the keyboard's focus from step to step."""
        with st.container(
            key="lesson-buttons", horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
        ):
            st.button("Back", key="back", on_click=self.go, args=(-1,), disabled=self.index == 0)
            if not self.answered:
                st.button("Skip", key="onward", on_click=self.commit, args=(None,), type="primary")
            elif self.index + 1 < len(self.lesson.steps):
                st.button("Next", key="onward", on_click=self.go, args=(1,), type="primary")
            else:
                names = [*lesson_files(), "course"]
                following = self.state.pages[names[names.index(self.name) + 1]]
                st.page_link(following, label=f"On to: {following.title}", icon=":material/arrow_forward:")

    def commit(self, given: str | None) -> None:
        question, right = self.step.question, None
        try:
            if question and given is not None:
                right = marking.mark(question, given, marking.facts_for(self.lesson, self.step, self.seed)).right
        except InputError as problem:
            st.session_state["typing-problem"] = str(problem)
            return
        self.progress.answers[self.step.id] = Answer(given, self.seed, None if self.lesson.assignment else right)
        self.save()
        self.go(0)

    def go(self, steps: int) -> None:
        """Move to a step as it was written. Only the sample and presenter mode carry over."""
        self.state.change(dict.fromkeys(self.state.texts.keys() - {SEED.name, PRESENT.name}))
        self.state.change({"at": self.lesson.steps[self.index + steps].id})

    def save(self) -> None:
        if self.saving:
            self.state.storage.put(self.name, self.progress.stored())
