"""Putting a scene on the page, and hearing back from it."""

from dataclasses import replace

import streamlit as st

from pgm_core import InputError
from pgm_lab.scene import Button, Scene, View, encode
from pgm_lab.shell.assets import component
from pgm_lab.shell.state import visitor
from pgm_lab.shell.tools import DOWNLOAD, SHARE, open_dialog
from pgm_lab.views.teaching import for_the_room
from pgm_lab.visit import Visit


def show_lab(view: View) -> Scene:
    """Draw a lab. If its settings cannot work, keep the controls and say why."""
    state = visitor()
    try:
        scene = for_the_room(view, state.visit)
        scene = replace(scene, tools=[*scene.tools, SHARE, *([] if scene.presenting else [DOWNLOAD])])
        state.last_scene = Scene(scene.title, "", [], [], controls=scene.controls, tabs=scene.tabs)
    except InputError as error:
        state.keep_link()
        last = state.last_scene or Scene("", "", [], [])
        reset = Button("reset", "Back to the defaults", "Undo every setting.", dict.fromkeys(state.texts))
        scene = replace(last, controls=[*last.controls, reset], notes=[str(error)])
    mount(scene, state.visit)
    return scene


def mount(scene: Scene, visit: Visit) -> None:
    state, payload = visitor(), scene.payload(visit)
    state.check_link()
    message = {"scene": {**payload, "notes": [*state.notices, *scene.notes]}, "answered": state.answered}
    component("stage")(key="stage", data=encode(message), on_event_change=_hear)
    open_dialog(scene)


def _hear() -> None:
    state, event = visitor(), st.session_state.stage.event
    if event:
        state.answered = event["number"]
        state.change(event["changes"])
