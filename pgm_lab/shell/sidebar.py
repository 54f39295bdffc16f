"""Streamlit widgets for settings."""

import re
from collections.abc import Sequence
from typing import Any

import streamlit as st

import pgm_core as pgm
from pgm_lab.settings import Choice, Number, Setting, Several, Switch
from pgm_lab.shell.state import visitor
from pgm_lab.views.teaching import is_shown
from pgm_lab.views.truth import BOUND_TO_TRUTH, MAX_VARIABLES, NETWORK, random_settings, whole_truth

LONGEST_SLIDER = 200  # stops; a wider range is typed


def controls(*settings: Setting[Any], resets: Sequence[str] = ()) -> None:
    """A widget for each setting. A change sends the settings named in `resets` back to their defaults."""
    for setting in _shown(settings):
        _widget(setting, resets)


def folded(*settings: Setting[Any], label: str = "More") -> None:
    """Widgets for the settings that are rarely used."""
    if _shown(settings):
        with st.expander(label):
            controls(*settings)


def _shown(settings: Sequence[Setting[Any]]) -> list[Setting[Any]]:
    visit = visitor().visit
    for setting in settings:
        visit[setting]  # a hidden setting still belongs in the link
    return [setting for setting in settings if is_shown(visit, setting.name)]


def truth_controls(choice: Choice = NETWORK, most: int = MAX_VARIABLES) -> pgm.Network | None:
    """The menu of truths, with the chosen one's story and credit. Returns the truth, if there is one."""
    controls(choice, resets=BOUND_TO_TRUTH)
    visit = visitor().visit
    if entry := pgm.CATALOG.get(visit[choice]):
        st.caption(f"{entry.story} *{entry.credit}*")
    elif visit.uploads.network:
        st.caption(as_text(visit.uploads.network_name))
    else:
        return None
    if visit[choice] == "random" and _shown(random_settings(visit)):
        with st.expander("Shape of the truth", expanded=True):
            controls(*random_settings(visit), resets=BOUND_TO_TRUTH)
    truth = whole_truth(visit, choice)
    return truth if len(truth.variables) <= most else pgm.top_of(truth, most)


def as_text(text: str) -> str:
    """Streamlit reads Markdown nearly everywhere, and a visitor's words must stay words."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def _widget(setting: Setting[Any], resets: Sequence[str]) -> None:
    state, key = visitor(), f"setting-{setting.name}"
    value, state.widgets[setting.name] = state.visit[setting], setting.label

    def changed() -> None:
        state.change({**dict.fromkeys(resets), setting.name: setting.text(st.session_state[key])})

    wanted = list(value) if isinstance(setting, Several) else value
    if st.session_state.get(key) != wanted:
        st.session_state[key] = wanted
    common: dict[str, Any] = {"label": setting.label, "help": setting.help, "key": key, "on_change": changed}
    match setting:
        case Switch():
            st.toggle(**common)
        case Number() if len(setting.stops) > LONGEST_SLIDER:
            st.number_input(min_value=setting.stops[0], max_value=setting.stops[-1], **common)
        case Number():
            st.select_slider(options=setting.stops_with(value), format_func=setting.show, **common)
        case Several():
            st.multiselect(
                options=list(setting.options),
                format_func=setting.options.__getitem__,
                max_selections=setting.most,
                **common,
            )
        case Choice() if setting.in_view:
            st.radio(options=list(setting.options), format_func=setting.options.__getitem__, horizontal=True, **common)
        case Choice():
            st.selectbox(options=list(setting.options), format_func=setting.options.__getitem__, **common)
