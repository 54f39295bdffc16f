"""What the controller asks of a page, and what all pages with a stage have in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from pgm_core import InputError
from pgm_lab.controller.events import Change, Dismiss, Event
from pgm_lab.controller.screens import Screen
from pgm_lab.running import runner
from pgm_lab.running.calls import Call
from pgm_lab.running.runner import Scheduler
from pgm_lab.scene import Button
from pgm_lab.settings.values import Changes, changed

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
    """A page whose state is its settings."""

    def __init__(self, texts: Mapping[str, str], link: Mapping[str, str]) -> None:
        self.texts = {**texts, **link}
        self.dialog = ""
        self.postponed: list[Call[Any]] = []
        self._unchecked_link = dict(link)
        self._notices: list[str] = []

    def apply(self, event: Event, scheduler: Scheduler) -> None:
        match event:
            case Change(changes):
                self.dialog = changes.get(DIALOG) or self.dialog
                self.change({name: text for name, text in changes.items() if name != DIALOG})
            case Dismiss():
                self.dialog = ""

    def finish(self, scheduler: Scheduler) -> bool:
        for call in self.postponed:
            with suppress(InputError):  # the screen meets it again, and says so
                runner.run(call, scheduler)
        return bool(self.postponed) and all(map(runner.is_cached, self.postponed))

    def change(self, changes: Changes) -> None:
        self.texts, self._notices = changed(self.texts, changes), []
        self._unchecked_link = {name: text for name, text in self._unchecked_link.items() if name not in changes}

    def check_link(self, used: Collection[str], rejected: Mapping[str, str]) -> list[str]:
        """Once a screen has read its settings, say which of the link's it could not use. Those are forgotten."""
        for name, text in self._unchecked_link.items():
            if name in rejected or name not in used:
                reason = f"it must be {rejected[name]}" if name in rejected else "this page has no such setting"
                self._notices.append(f"Ignored “{name[:40]}={text[:50]}” in the link: {reason}.")
                del self.texts[name]
        self._unchecked_link = {}
        return self._notices
