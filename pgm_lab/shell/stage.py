"""Putting a scene on the page, and hearing back from it."""

from dataclasses import replace

import streamlit as st

import pgm_core as pgm
from pgm_lab.scene import Button, Scene, View, encode
from pgm_lab.shell.assets import component
from pgm_lab.shell.state import visitor
from pgm_lab.views.truth import exact_or_estimated
from pgm_lab.visit import Visit


def show_lab(view: View) -> None:
    """Draw a lab. If its settings cannot work, keep the controls and say why."""
    state = visitor()
    try:
        scene = state.last_scene = exact_or_estimated(view, state.visit)
    except pgm.InputError as error:
        state.link = {}  # the page stopped before it had read them all
        last = state.last_scene or Scene("", "", [], [])
        reset = Button("reset", "Back to the defaults", "Undo every setting.", dict.fromkeys(state.texts))
        scene = replace(
            last, columns=[], verdicts=[], scrubber=None, controls=[*last.controls, reset], notes=[str(error)]
        )
    mount(scene, state.visit)


def mount(scene: Scene, visit: Visit) -> None:
    state, payload = visitor(), scene.payload(visit)
    state.check_link()
    message = {"scene": {**payload, "notes": [*state.notices, *scene.notes]}, "answered": state.answered}
    component("stage")(key="stage", data=encode(message), on_event_change=_hear)


def _hear() -> None:
    state, event = visitor(), st.session_state.stage.event
    state.answered = event["number"]
    state.change(event["changes"])
