"""Drawing a lab.

Most of a rerun's cost is the navigation and the sidebar. So the rest of a lab is a Streamlit fragment, which reruns
alone for as long as the sidebar stays the same.
"""

import streamlit as st

from pgm_lab.controller.screens import LabScreen
from pgm_lab.shell.editor import draw_editor
from pgm_lab.shell.session import current_screen, session
from pgm_lab.shell.stage import mount
from pgm_lab.shell.waiting import catch_up, progress_bar
from pgm_lab.shell.widgets import draw_sidebar
from pgm_lab.shell.worker import SharedServer


def show_lab() -> None:
    sidebar = session().controller.sidebar(session().scheduler)
    with st.sidebar:
        draw_sidebar(sidebar)
    _main_area()
    session().drawn_sidebar = sidebar


@st.fragment
def _main_area() -> None:
    current, place = session(), st.container()
    if is_alone := current.drawn_sidebar is not None:
        current.scheduler = SharedServer(progress_bar())
        if current.controller.sidebar(current.scheduler) != current.drawn_sidebar:
            st.rerun()
    screen = current_screen()
    assert isinstance(screen, LabScreen)
    if is_alone and screen.dialog:
        st.rerun()
    picture, beside = place.columns(2, gap="medium") if screen.editor else (place, place)
    with picture:
        mount(screen, is_busy=screen.is_unfinished)
    if screen.editor:
        with beside:
            draw_editor(screen.editor, screen.edit_problem)
    if is_alone:
        catch_up()
