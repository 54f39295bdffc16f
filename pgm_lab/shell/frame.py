"""What happens around every page: read the link, draw the page, write the link, then do the postponed work."""

import time
from contextlib import suppress
from urllib.parse import urlencode

import streamlit as st

from pgm_core import InputError
from pgm_lab import runner
from pgm_lab.shell.assets import component
from pgm_lab.shell.state import visitor
from pgm_lab.visit import Visit

QUIET_SECONDS = 0.4  # work that is done sooner shows no progress bar


def run_page(page: st.Page) -> None:
    state = visitor()
    state.arrive(page.url_path)
    with st.container(key="backstage"):
        bar = st.empty()
    started = time.monotonic()

    def progress(share: float | None) -> None:
        """Streamlit ends this rerun at any of its calls, if the visitor has asked for something else since."""
        if time.monotonic() - started < QUIET_SECONDS:
            bar.empty()
        else:
            bar.progress(share or 0.0, text="Computing…")

    visit = state.visit = Visit(state.texts, progress)
    page.run()
    bar.empty()
    with st.container(key="address"):
        link = urlencode({name: text for name, text in visit.used.items() if text}, safe=",:")
        component("address")(
            key="address-bar", data={"link": link, "visitor": state.token}, on_ping_change=lambda: None
        )
    for call in visit.postponed:
        with suppress(InputError):  # the page meets it again, and says so
            runner.run(call, progress, long=True)
    if visit.postponed:
        st.rerun()


def current_visit() -> Visit:
    return visitor().visit
