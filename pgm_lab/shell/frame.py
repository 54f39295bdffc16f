"""What happens around every page: read the link, draw the page, then do the postponed work."""

from collections.abc import Mapping, Sequence

import streamlit as st

from pgm_core import InputError
from pgm_lab.course.lesson import lesson_files, load_lesson
from pgm_lab.shell import locker
from pgm_lab.shell.assets import component
from pgm_lab.shell.state import Visitor, hear, visitor
from pgm_lab.shell.waiting import catch_up, progress_bar
from pgm_lab.visit import Visit


def lesson_pages() -> list[st.Page]:
    """A page for each lesson file. A broken one keeps its page, which says what is wrong."""
    pages = []
    for name, path in lesson_files().items():
        try:
            title = load_lesson(path).title
        except InputError:
            title = name
        pages.append(st.Page("pages/lesson.py", title=title, url_path=name))
    return pages


def run_site(sections: Mapping[str, Sequence[st.Page]], lessons: Sequence[st.Page]) -> None:
    page, state = st.navigation(sections, position="top"), visitor()
    state.arrive(page.url_path, in_lesson=page in lessons)
    state.pages = {each.url_path or "overfitting": each for section in sections.values() for each in section}
    state.widgets, state.look_ahead = {}, None
    state.visit = Visit(state.texts, progress_bar(st.empty()), uploads=state.uploads)
    page.run()
    with st.container(key="address"):
        _talk_to_browser(state)
    catch_up(state)


def _talk_to_browser(state: Visitor) -> None:
    if state.in_lesson or state.page == "course":
        state.storage.connect()
    else:
        state.storage.entries = None  # another tab may change them meanwhile
    data = {"visitor": state.token}
    if state.uploads.nbytes:
        locker.keep(state.locker_key, state.uploads)
        data["cookie"] = f"{locker.COOKIE}={state.locker_key}"
    component("page")(key="page", data=data, on_event_change=lambda: hear("page"))


def current_visit() -> Visit:
    return visitor().visit


def apologise(error: Exception) -> bool:
    """A student sees no traceback and no path. Streamlit has already written both to the server's log."""
    st.error("Something went wrong on our side, and the server's log has the details. Reload the page to carry on.")
    return True
