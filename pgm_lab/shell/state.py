"""What the server remembers about one visitor, from one rerun and one page to the next."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import streamlit as st

from pgm_lab.course.progress import Progress
from pgm_lab.scene import Scene
from pgm_lab.shell import locker
from pgm_lab.shell.storage import Storage
from pgm_lab.visit import Uploads, Visit

STREAMLITS_OWN = ("embed", "embed_options")
BOUND_TO_PAGE = ("pin", "show", "present", "revealed", "dialog", "step")


@dataclass
class Visitor:
    locker_key: str
    uploads: Uploads
    files_read: dict[str, str] = field(default_factory=dict)  # which upload of each kind has been taken in
    token: str = field(default_factory=secrets.token_hex)  # tells the browser when the server has forgotten it
    lab_texts: dict[str, str] = field(default_factory=dict)  # settings that carry from lab to lab
    storage: Storage = field(default_factory=Storage)
    unsaved: dict[str, Progress] = field(default_factory=dict)  # for lessons whose stored progress is unreadable
    answered: int = 0  # the stage's last event that has been applied

    # About the present page
    page: str | None = None
    in_lesson: bool = False
    texts: dict[str, str] = field(default_factory=dict)
    link: dict[str, str] = field(default_factory=dict)  # what the page was opened with, until it has been drawn
    notices: list[str] = field(default_factory=list)
    last_scene: Scene | None = None
    place: tuple[str, str, int] | None = None  # in a lesson: its name, the step and the seed

    # About the present rerun
    pages: Mapping[str, st.Page] = field(default_factory=dict)
    visit: Visit = field(default_factory=lambda: Visit({}))
    widgets: dict[str, str] = field(default_factory=dict)  # the sidebar's settings, with their labels
    look_ahead: Callable[[Visit], object] | None = None  # runs what the visitor will probably want next

    def arrive(self, page: str, *, in_lesson: bool) -> None:
        """Read the link on arriving at a page. From then on the browser's address follows the settings."""
        if page != self.page:
            self.page, self.in_lesson, self.last_scene, self.place = page, in_lesson, None, None
            self.texts = {} if in_lesson else self.lab_texts  # a lesson is the same whatever was done in the labs
            self.link = {name: text for name, text in st.query_params.items() if name not in STREAMLITS_OWN}
            self.change(dict.fromkeys(BOUND_TO_PAGE) | self.link)

    def change(self, changes: Mapping[str, str | None]) -> None:
        """Set settings. None goes back to the default."""
        self.notices = []
        for name, text in changes.items():
            if text is None:
                self.texts.pop(name, None)
            else:
                self.texts[name] = text

    def check_link(self) -> None:
        """Now that the page has read its settings, say which of the link's it could not use."""
        for name, text in self.link.items():
            if name in self.visit.rejected or name not in self.visit.used:
                expected = self.visit.rejected.get(name)
                reason = f"it must be {expected}" if expected else "this page has no such setting"
                self.notices.append(f"Ignored “{name[:40]}={text[:50]}” in the link: {reason}.")
                self.texts.pop(name, None)
            elif name in self.visit.at_default and not self.in_lesson:
                self.texts.pop(name, None)  # nobody chose it, so it does not override another lab's own default
        self.link = {}

    def keep_link(self) -> None:
        """The page stopped before it had read all its settings, so the unread ones are not mistakes."""
        self.visit.used = self.texts | self.visit.used


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = Visitor(*locker.claim(st.context.cookies.get(locker.COOKIE)))
    return st.session_state.visitor


def hear(component: str) -> None:
    """Apply the changes that the browser has sent, unless newer ones have overtaken them."""
    state, event = visitor(), st.session_state[component].event
    if event and event["number"] > state.answered:
        state.answered = event["number"]
        state.change(event["changes"])
