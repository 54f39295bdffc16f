"""What happens around every page: read the link, draw the page, write the link, then do the postponed work."""

import math
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pgm_core import InputError
from pgm_lab import runner
from pgm_lab.course.lesson import lesson_files, load_lesson
from pgm_lab.shell import locker
from pgm_lab.shell.assets import component
from pgm_lab.shell.state import Visitor, visitor
from pgm_lab.visit import Visit, link_query
from pgm_lab.worker import Progress

QUIET_SECONDS = 0.4  # work that is done sooner shows no progress bar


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
    state.widgets, state.waiting, state.look_ahead = {}, False, None
    bar = st.container(key="progress").empty()
    state.visit = Visit(state.texts, _progress_on(bar), uploads=state.uploads)
    page.run()
    bar.empty()

    with st.container(key="address"):
        _talk_to_browser(state)
    _catch_up(state, bar)


def _talk_to_browser(state: Visitor) -> None:
    if state.in_lesson or state.page == "course":
        state.storage.connect()
    else:
        state.storage.entries = None  # another tab may change them meanwhile
    data = {"link": None if state.waiting else link_query(state.visit.used), "visitor": state.token}
    if state.uploads.nbytes:
        locker.keep(state.locker_key, state.uploads)
        data["cookie"] = f"{locker.COOKIE}={state.locker_key}"
    component("address")(key="address-bar", data=data, on_ping_change=lambda: None)


def _catch_up(state: Visitor, bar: DeltaGenerator) -> None:
    """The page is drawn. Whatever the visitor does next interrupts this."""
    visit = state.visit
    for call in visit.postponed:
        with suppress(InputError):  # the page meets it again, and says so
            runner.run(call, visit.progress, long=True)
    bar.empty()
    if visit.postponed and all(map(runner.is_cached, visit.postponed)):
        st.rerun()
    if state.look_ahead:
        with suppress(InputError):
            state.look_ahead(Visit({}, _progress_on(bar, quiet_for=math.inf)))


def current_visit() -> Visit:
    return visitor().visit


def apologise(error: Exception) -> bool:
    """A student sees no traceback and no path. Streamlit has already written both to the server's log."""
    st.error("Something went wrong on our side, and the server's log has the details. Reload the page to carry on.")
    return True


def _progress_on(bar: DeltaGenerator, quiet_for: float = QUIET_SECONDS) -> Progress:
    started = time.monotonic()

    def progress(share: float | None) -> None:
        """Streamlit ends a rerun at any of its calls, if the visitor has asked for something else since."""
        waited = time.monotonic() - started
        if waited < quiet_for:
            bar.empty()
        else:
            bar.progress(share or 0.0, text="Computing…" if waited < 2 else f"Computing… {waited:.0f} s")

    return progress
