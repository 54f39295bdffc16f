"""What happens around every page: read the link, draw the page, write the link, then do the postponed work."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

import streamlit as st

from pgm_core import InputError
from pgm_lab import runner
from pgm_lab.course.lesson import lesson_files, load_lesson
from pgm_lab.shell.assets import component
from pgm_lab.shell.state import visitor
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
    state.widgets, state.waiting = {}, False
    bar = st.container(key="progress").empty()
    visit = state.visit = Visit(state.texts, _progress_on(bar), uploads=state.uploads)
    page.run()
    bar.empty()

    with st.container(key="address"):
        if state.in_lesson or page.url_path == "course":
            state.storage.connect()
        else:
            state.storage.entries = None  # another tab may change them meanwhile
        link = None if state.waiting else link_query(visit.used)
        component("address")(
            key="address-bar", data={"link": link, "visitor": state.token}, on_ping_change=lambda: None
        )

    for call in visit.postponed:
        with suppress(InputError):  # the page meets it again, and says so
            runner.run(call, visit.progress, long=True)
    bar.empty()
    if visit.postponed and all(map(runner.is_cached, visit.postponed)):
        st.rerun()


def current_visit() -> Visit:
    return visitor().visit


def apologise(error: Exception) -> bool:
    """A student sees no traceback and no path. Streamlit has already written both to the server's log."""
    st.error("Something went wrong on our side, and the server's log has the details. Reload the page to carry on.")
    return True


def _progress_on(bar: "st.delta_generator.DeltaGenerator") -> Progress:
    started = time.monotonic()

    def progress(share: float | None) -> None:
        """Streamlit ends a rerun at any of its calls, if the visitor has asked for something else since."""
        waited = time.monotonic() - started
        if waited < QUIET_SECONDS:
            bar.empty()
        else:
            bar.progress(share or 0.0, text="Computing…" if waited < 2 else f"Computing… {waited:.0f} s")

    return progress
