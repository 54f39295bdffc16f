"""Putting a scene on the page, and hearing back from it.

Most of a rerun's cost is the navigation and the sidebar. So a lab is a Streamlit fragment, and a change that only the
stage reads reruns only that. A fragment's rerun cannot interrupt other work, so the browser sends all other changes,
and any that must overtake, through the page's own component.
"""

from collections.abc import Collection
from dataclasses import replace

import streamlit as st

from pgm_core import InputError
from pgm_lab.scene import Button, Scene, View, encode
from pgm_lab.shell.assets import component
from pgm_lab.shell.state import hear, visitor
from pgm_lab.shell.tools import DIALOG, DOWNLOAD, SHARE, open_dialog
from pgm_lab.shell.waiting import catch_up, progress_bar
from pgm_lab.views.teaching import for_the_room
from pgm_lab.visit import Visit, link_query


def show_lab(view: View) -> Scene:
    """Draw a lab, after its sidebar."""
    visit = visitor().visit
    return _lab(view, dict(visit.used), dict(visit.labels))


@st.fragment
def _lab(view: View, used_by_page: dict[str, str], labels: dict[str, str]) -> Scene:
    state, place = visitor(), st.container()
    if alone := state.visit.drawn:  # this rerun is the fragment's alone
        state.visit = Visit(state.texts, progress_bar(), state.uploads, used=dict(used_by_page), labels=dict(labels))
    state.visit.drawn = True
    scene = _scene_or_remedy(view)
    with place:
        mount(scene, state.visit, read_by_page=None if state.visit.postponed else [*used_by_page, DIALOG])
    if alone:
        catch_up(state)
    return scene


def mount(scene: Scene, visit: Visit, *, read_by_page: Collection[str] | None = None) -> None:
    """A change to a setting in `read_by_page` reruns the whole page. With None, every change does."""
    state, payload = visitor(), scene.payload(visit)
    state.check_link()
    message = {
        "scene": {**payload, "notes": [*state.notices, *scene.notes]},
        "link": link_query(state.visit.used),
        "readByPage": read_by_page,
        "visitor": state.token,
        "answered": state.answered,
    }
    component("stage")(key="stage", data=encode(message), on_event_change=lambda: hear("stage"))
    open_dialog(scene)


def _scene_or_remedy(view: View) -> Scene:
    """If the settings cannot work, keep the controls and say why."""
    state = visitor()
    try:
        scene = for_the_room(view, state.visit)
    except InputError as error:
        state.keep_link()
        last = state.last_scene or Scene("", "", [], [])
        reset = Button("reset", "Back to the defaults", "Undo every setting.", dict.fromkeys(state.texts))
        return replace(last, controls=[*last.controls, reset], notes=[str(error)])
    state.last_scene = Scene(scene.title, "", [], [], controls=scene.controls, tabs=scene.tabs)
    return replace(scene, tools=[*scene.tools, SHARE, *([] if scene.presenting else [DOWNLOAD])])
