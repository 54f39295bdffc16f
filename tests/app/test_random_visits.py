"""Random events across all labs and lessons. After each, the address alone must rebuild the screen."""

import copy
import math

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from pgm_core.formats.files import network_bytes
from pgm_lab.controller.events import Adopt, Dismiss
from pgm_lab.controller.screens import Action, BrokenScreen, LabScreen, LessonScreen
from pgm_lab.labs import labs_by_address
from pgm_lab.settings.kinds import Number, Several, Switch, join_list
from tests.student import Student, awkward_network, every_part

QUICK_TRUTHS = ["commute", "cancer", "asia", "survey", "topics", "random", "own"]
MOST_ROWS = 300
TABLE = "a;b;c\n" + "x;1;p\ny;2;q\nx;2;p\ny;1;\n" * 10

picks = st.integers(0, 10**6)


def pick(options, number):
    options = list(options)
    return options[number % len(options)]


def quick(name, texts):
    """Large experiments would add minutes, and no new kind of state."""
    if name == "network":
        return [text for text in texts if text in QUICK_TRUTHS]
    most = {"n_variables": 10, "n_states": 3}.get(name, MOST_ROWS if name.startswith("n_") else math.inf)
    return [text for text in texts if not text.isdigit() or int(text) <= most]


def texts_of(setting):
    match setting:
        case Number():
            return [setting.text(stop) for stop in setting.stops[:40]]
        case Switch():
            return ["0", "1"]
        case Several():
            return ["", *setting.options, join_list(list(setting.options)[:2])]
    return list(setting.options)


def lasting(student):
    """What a link must bring back: all but passing messages and dialogs."""
    notes = [note for note in student.stage["notes"] if not note.startswith("Ignored")]
    sidebar = student.screen.sidebar.items if isinstance(student.screen, LabScreen) else student.screen.question
    return {**student.stage, "notes": notes}, sidebar, dict(student.screen.link)


def on_a_stage(visit):
    return visit.student.stage is not None


def in_a_lab(visit):
    return isinstance(visit.student.screen, LabScreen)


class RandomVisit(RuleBasedStateMachine):
    @initialize(address=st.sampled_from(list(every_part())))
    def arrive(self, address):
        self.student, self.history = Student(address), []

    @rule(
        address=st.sampled_from(
            [*labs_by_address(), *labs_by_address(), "course", "lesson-2", "lesson-5", "homework-1"]
        )
    )
    def navigate(self, address):
        self.history.append(self.student.address)
        self.student.open(address)

    @precondition(lambda self: self.history)
    @rule()
    def go_back(self):
        self.student.open(self.history.pop())

    @precondition(on_a_stage)
    @rule(which=picks, where=picks)
    def move_a_slider_or_pick_from_a_menu(self, which, where):
        stage = self.student.stage
        controls = [
            each for each in (stage["scrubber"], stage["tabs"], *stage["controls"]) if each and "values" in each
        ]
        if controls:
            control = pick(controls, which)
            self.student.set(**{control["name"]: pick(quick(control["name"], control["values"]), where)})

    @precondition(on_a_stage)
    @rule(which=picks, n_presses=st.integers(1, 2))
    def press(self, which, n_presses):
        """The second press of two comes before the screen has changed."""
        if buttons := list(self.student.buttons()):
            action = self.student.aimed(pick(buttons, which)[1])
            for _ in range(n_presses):
                self.student.do(action)
            self.student.do(Dismiss())

    @precondition(in_a_lab)
    @rule(which=picks, where=picks)
    def use_the_sidebar(self, which, where):
        if fields := self.student.fields:
            setting = pick(fields.values(), which).setting
            self.student.set(**{setting.name: pick(quick(setting.name, texts_of(setting)), where)})

    @precondition(lambda self: in_a_lab(self) and "Truth" in self.student.fields)
    @rule(name=st.sampled_from(QUICK_TRUTHS))
    def pick_a_truth(self, name):
        self.student.set(network=name)

    @precondition(lambda self: self.student.page == "build" and self.student.panels)
    @rule(pairs=st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=4), undo=st.booleans())
    def draw_edges(self, pairs, undo):
        self.student.draw(*(f"{a}-{b}" for a, b in pairs))
        if undo and "Undo" in dict(self.student.buttons()):
            self.student.press("Undo")

    @precondition(lambda self: self.student.page in ("your-data", "your-network"))
    @rule(is_broken=st.booleans(), adopt=st.booleans())
    def bring_a_file(self, is_broken, adopt):
        if self.student.page == "your-data":
            self.student.upload("table", "rows.csv", b"" if is_broken else TABLE.encode())
        else:
            self.student.upload("network", "mine.bif", b"net" if is_broken else network_bytes(awkward_network(), "bif"))
        if adopt:
            self.student.do(Adopt())

    @precondition(lambda self: isinstance(self.student.screen, LessonScreen))
    @rule(which=picks, n_presses=st.integers(1, 2))
    def press_in_a_lesson(self, which, n_presses):
        screen = self.student.screen
        actions = [screen.back, screen.onward, screen.onward, *(screen.question.options if screen.question else ())]
        if isinstance(action := pick(actions, which), Action) and action.event:
            for _ in range(n_presses):
                self.student.do(action.event)

    @invariant()
    def the_address_alone_rebuilds_the_screen(self):
        student = self.student
        assert not isinstance(student.screen, BrokenScreen)
        if student.stage:
            other = Student(student.address, copy.copy(student.controller.uploads), student.stored)
            assert "Ignored" not in other.notes
            assert lasting(other) == lasting(student)


TestRandomVisit = RandomVisit.TestCase
TestRandomVisit.settings = settings(max_examples=40, stateful_step_count=25)
