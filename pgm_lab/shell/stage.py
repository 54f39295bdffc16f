"""Putting a scene on the page, and hearing back from it."""

from pgm_lab.controller.screens import StageScreen
from pgm_lab.export.encoding import encode
from pgm_lab.settings.values import query_of
from pgm_lab.shell.assets import component
from pgm_lab.shell.dialogs import open_dialog
from pgm_lab.shell.session import hear, session


def mount(screen: StageScreen, *, is_busy: bool = False) -> None:
    """A fragment's rerun interrupts nothing, so while the server `is_busy` the browser asks for a whole one."""
    message = {
        "scene": screen.stage,
        "link": query_of(screen.link),
        "busy": is_busy,
        "visitor": session().token,
        "answered": session().answered,
    }
    component("stage")(key="stage", data=encode(message), on_event_change=lambda: hear("stage"))
    if screen.dialog:
        open_dialog(screen.dialog)
