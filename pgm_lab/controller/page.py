"""What the controller asks of a page, and what all pages with a stage have in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from pgm_core import InputError
from pgm_lab.controller.events import Change, Dismiss, Event, OnStage, Press
from pgm_lab.controller.screens import Screen
from pgm_lab.running import runner
from pgm_lab.running.calls import Call
from pgm_lab.running.runner import Scheduler
from pgm_lab.scene import Button, Json, Scene
from pgm_lab.settings.kinds import Setting, Switch
from pgm_lab.settings.shared import SEED, next_sample
from pgm_lab.settings.values import Changes, Settings, changed

DIALOG = "dialog"  # the stage asks for one as for a change. It is no setting, and so never in a link
SHARE = Button("share", "Share", "A link and a QR code for this view.", {DIALOG: "share"}, keys=("s",))
DOWNLOAD = Button(
    "download", "Download", "The numbers, the sample, the model, a script, or an offline page.", {DIALOG: "download"}
)


class Page(ABC):
    """Lasts from a visitor's arrival until they leave."""

    uses_storage = False

    @abstractmethod
    def screen(self, scheduler: Scheduler) -> Screen: ...

    def apply(self, event: Event, scheduler: Scheduler) -> None:  # noqa: B027  (a page of plain text has no events)
        pass

    def finish(self, scheduler: Scheduler) -> bool:
        """Do the work that the last screen postponed, and say whether there is more to show now."""
        return False

    def look_ahead(self, scheduler: Scheduler) -> None:  # noqa: B027
        """Prepare what the visitor will probably want next."""


class StagePage(Page):
    """A page whose state is its settings.

    Its *subject* is the values of the settings that others depend on, such as the truth and the method.
    """

    def __init__(self, texts: Mapping[str, str], link: Mapping[str, str]) -> None:
        self.texts = {**texts, **link}
        self.dialog = ""
        self.postponed: list[Call[Any]] = []
        self._unchecked_link = dict(link)
        self._notices: list[str] = []
        self._known: dict[str, Setting[Any]] = {}
        self._subject: dict[str, str | None] = {}

    @property
    @abstractmethod
    def place(self) -> str:
        """The page, and in a lesson the step."""

    @abstractmethod
    def scene(self, scheduler: Scheduler) -> Scene:
        """What the stage shows under the present settings."""

    def apply(self, event: Event, scheduler: Scheduler) -> None:
        match event:
            case Change() | Press():
                self.change(self._meaning(event, scheduler))
            case OnStage(action, place, subject) if place == self.place:
                replaced = [name for name, text in subject.items() if self._subject.get(name, text) != text]
                ended = {other for name in replaced for other in self._known[name].resets}
                changes = self._meaning(action, scheduler)
                self.change({name: text for name, text in changes.items() if name not in ended})
            case Dismiss():
                self.dialog = ""

    def finish(self, scheduler: Scheduler) -> bool:
        for call in self.postponed:
            with suppress(InputError):  # the screen meets it again, and says so
                runner.run(call, scheduler)
        return bool(self.postponed) and all(map(runner.is_cached, self.postponed))

    def change(self, changes: Changes) -> None:
        self.dialog = changes.get(DIALOG) or self.dialog
        changes = {**self._consequences(changes), **changes, DIALOG: None}
        self._subject |= {name: text for name, text in changes.items() if name in self._subject}
        self.texts, self._notices = changed(self.texts, changes), []
        self._unchecked_link = {name: text for name, text in self._unchecked_link.items() if name not in changes}

    def note(self, settings: Settings) -> None:
        """Get to know the settings that have just been read."""
        self._known |= settings.read
        self._subject |= {name: text for name, text in settings.used.items() if settings.read[name].resets}

    def payload(self, scene: Scene, settings: Settings) -> Json:
        """The scene for the browser, which sends its `aim` back with each action."""
        payload = scene.payload(settings)
        self.note(settings)
        subject = {name: text for name, text in self._subject.items() if name in settings.used}
        return {**payload, "aim": {"place": self.place, "subject": subject}}

    def check_link(self, used: Collection[str], rejected: Mapping[str, str]) -> list[str]:
        """Once a screen has read its settings, say which of the link's it could not use. Those are forgotten."""
        for name, text in self._unchecked_link.items():
            if name in rejected or name not in used:
                reason = f"it must be {rejected[name]}" if name in rejected else "this page has no such setting"
                self._notices.append(f"Ignored “{name[:40]}={text[:50]}” in the link: {reason}.")
                del self.texts[name]
        self._unchecked_link = {}
        return self._notices

    def _meaning(self, action: Change | Press, scheduler: Scheduler) -> Changes:
        match action:
            case Change(changes):
                return changes
            case Press(SEED.name, ""):  # with no wait for the sample before it
                return next_sample(Settings(self.texts))
        return self.scene(scheduler).changes_for(action.panel, action.key, action.cursor)

    def _consequences(self, changes: Changes) -> Changes:
        following: dict[str, str | None] = {}
        for name, text in changes.items():
            if self._subject.get(name, text) != text:
                setting = self._known[name]
                following |= dict.fromkeys(setting.resets)
                if isinstance(setting, Switch) and setting.draws_new_sample:
                    following |= next_sample(Settings(self.texts))
        return following
