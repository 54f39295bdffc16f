"""What a visitor sees, as plain data. All text is Markdown, unless it says otherwise."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from pgm_lab.controller.dialogs import Downloads, Offer, Sharing
from pgm_lab.controller.events import Event
from pgm_lab.course.glossary import Term
from pgm_lab.course.lesson import Details
from pgm_lab.editor import NetworkEditor
from pgm_lab.scene import Json
from pgm_lab.settings.kinds import Setting
from pgm_lab.sidebar import Adoption, Caption, Uploader


@dataclass(frozen=True)
class Field:
    setting: Setting[Any]
    value: Any


@dataclass(frozen=True)
class FoldedFields:
    """Folded away under a label."""

    fields: Sequence[Field]
    label: str
    is_open: bool


@dataclass(frozen=True)
class Sidebar:
    items: Sequence[Field | FoldedFields | Caption | Uploader | Adoption]
    problem: str = ""  # with the last file
    names: Collection[str] = field(default=(), compare=False)  # of all its settings, with a control or without

    @property
    def fields(self) -> list[Field]:
        groups = [item.fields if isinstance(item, FoldedFields) else [item] for item in self.items]
        return [item for group in groups for item in group if isinstance(item, Field)]


class Link(NamedTuple):
    label: str
    address: str
    settings: Mapping[str, str] = {}


class Action(NamedTuple):
    """A button, and the event that it sends."""

    label: str
    event: Event | None  # None disables it
    is_chosen: bool = False


class Notice(NamedTuple):
    tone: Literal["info", "success", "warning", "error"]
    text: str
    icon: str = ""


@dataclass(frozen=True, kw_only=True)
class StageScreen:
    stage: Json  # a scene's payload
    link: Mapping[str, str]  # the settings that open this screen again
    dialog: Sharing | Downloads | None = None


@dataclass(frozen=True, kw_only=True)
class LabScreen(StageScreen):
    sidebar: Sidebar
    refusal: str = ""  # why there is no picture; it is among the stage's notes too
    is_unfinished: bool = False  # a slow extra is still to come
    editor: NetworkEditor | None = None
    edit_problem: str = ""


@dataclass(frozen=True)
class Asked:
    """A step's question. Until it is settled it has options or a box to type in, and afterwards feedback."""

    step: str
    text: str
    is_answered: bool
    options: Sequence[Action] = ()
    box_label: str = ""
    box_button: str = ""
    feedback: Sequence[Notice] = ()


@dataclass(frozen=True, kw_only=True)
class LessonScreen(StageScreen):
    step: str
    has_picture: bool
    share_done: float
    position: str
    title: str
    warning: str
    opening: str  # the lesson's own question, on its first step
    seed: Field | None
    text: str
    question: Asked | None
    explanation: str = ""
    details: Details | None = None
    functions: Sequence[str] = ()  # whose code may be shown
    lab: Link | None = None
    back: Action
    onward: Action | Link


class LessonCard(NamedTuple):
    link: Link
    question: str
    share_done: float
    status: str


@dataclass(frozen=True)
class CourseScreen:
    cards: Sequence[LessonCard]
    problems: Sequence[str]
    start: Link | None
    student: str
    summary: Offer


@dataclass(frozen=True)
class GlossaryScreen:
    notation: str
    terms: Sequence[tuple[Term, Link]]


@dataclass(frozen=True)
class TextScreen:
    text: str


@dataclass(frozen=True)
class BrokenScreen:
    problem: str


@dataclass(frozen=True)
class WaitingScreen:
    """Until the browser has reported the student's progress."""


@dataclass(frozen=True)
class Redirect:
    address: str


Screen = LabScreen | LessonScreen | CourseScreen | GlossaryScreen | TextScreen | BrokenScreen | WaitingScreen | Redirect
