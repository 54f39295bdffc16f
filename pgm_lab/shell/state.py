"""What the server remembers about one visitor, from one rerun and one page to the next."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

import streamlit as st

from pgm_lab.scene import Scene
from pgm_lab.visit import Visit

STREAMLITS_OWN = ("embed", "embed_options")


@dataclass
class Visitor:
    token: str = field(default_factory=secrets.token_hex)  # tells the browser when the server has forgotten it
    page: str | None = None
    texts: dict[str, str] = field(default_factory=dict)  # the settings that were set, on any page
    link: dict[str, str] = field(default_factory=dict)  # those that this page was opened with, until it is drawn
    notices: list[str] = field(default_factory=list)
    answered: int = 0  # the stage's last event that has been applied
    last_scene: Scene | None = None
    visit: Visit = field(default_factory=lambda: Visit({}))

    def arrive(self, page: str) -> None:
        """Read the link on arriving at a page. From then on the browser's address follows the settings."""
        if page != self.page:
            self.page, self.last_scene, self.notices = page, None, []
            self.link = {name: text for name, text in st.query_params.items() if name not in STREAMLITS_OWN}
            self.texts.update(self.link)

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
                self.notices.append(f"Ignored “{name[:40]}={text[:40]}” in the link: {reason}.")
                self.texts.pop(name, None)
        self.link = {}


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = Visitor()
    return st.session_state.visitor
