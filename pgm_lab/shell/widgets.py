"""Streamlit widgets for the pieces of a screen."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from pgm_lab.controller.dialogs import Offer
from pgm_lab.controller.events import Adopt, Change, Dismiss, Event, ReadTableAgain, SendFile
from pgm_lab.controller.screens import Action, Field, FoldedFields, Link, Notice, Sidebar
from pgm_lab.settings.kinds import Choice, Number, Several, Switch
from pgm_lab.shell.session import send, session
from pgm_lab.sidebar import Adoption, Caption, Uploader

LONGEST_SLIDER = 200  # stops; a wider range is typed


def draw_sidebar(sidebar: Sidebar) -> None:
    for item in sidebar.items:
        match item:
            case Field():
                draw_field(item)
            case FoldedFields():
                with st.expander(item.label, expanded=item.is_open):
                    for field in item.fields:
                        draw_field(field)
            case Caption():
                st.caption(item.markdown)
            case Uploader():
                _draw_uploader(item, sidebar.problem)
            case Adoption():
                st.button(item.label, help=item.help, on_click=send, args=(Adopt(),))


def draw_field(field: Field, event: Callable[[Mapping[str, str]], Event] = Change) -> None:
    # Streamlit gives each page new widgets, yet would answer under an old key with the value of the old widget.
    setting, key = field.setting, f"setting-{field.setting.name}-{session().n_arrivals}"
    show_in_widget(key, list(field.value) if isinstance(setting, Several) else field.value)
    common: dict[str, Any] = {
        "label": setting.label,
        "help": setting.help,
        "key": key,
        "on_change": lambda: send(event({setting.name: setting.text(st.session_state[key])})),
    }
    match setting:
        case Switch():
            st.toggle(**common)
        case Number() if len(setting.stops) > LONGEST_SLIDER:
            st.number_input(min_value=setting.stops[0], max_value=setting.stops[-1], **common)
        case Number():
            st.select_slider(options=setting.stops_with(field.value), format_func=setting.show, **common)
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


def show_in_widget(key: str, value: object) -> None:
    """The controller's value counts, not the widget's own."""
    if st.session_state.get(key) != value:
        st.session_state[key] = value


def draw_action(action: Action, key: str, **looks: Any) -> None:
    st.button(action.label, key=key, on_click=send, args=(action.event,), disabled=not action.event, **looks)


def draw_link(link: Link, icon: str = "") -> None:
    page = session().pages[link.address]
    st.page_link(page, label=link.label, icon=material(icon), query_params=dict(link.settings))


def draw_offer(offer: Offer, icon: str = "download") -> None:
    st.download_button(offer.label, offer.make, offer.file_name, on_click="ignore", icon=material(icon))


def draw_notice(notice: Notice) -> None:
    getattr(st, notice.tone)(notice.text, icon=material(notice.icon))


def material(icon: str) -> str | None:
    return f":material/{icon}:" if icon else None


def _draw_uploader(uploader: Uploader, problem: str) -> None:
    key = f"{uploader.kind}-file"

    def changed() -> None:
        file = st.session_state[key]
        send(SendFile(uploader.kind, file.name, file.getvalue()) if file else Dismiss())

    st.file_uploader(f"Upload a {uploader.kind}", key=key, help=uploader.help, on_change=changed)
    if problem:
        st.error(problem)
    if uploader.reading:
        draw_field(Field(uploader.reading, uploader.reading.default), ReadTableAgain)
