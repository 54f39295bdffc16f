"""While a visitor waits: a progress bar, and the work that is left for after the page is drawn.

Streamlit ends a rerun at any of its calls, if the visitor has asked for something else since. That drops stale work.
"""

import math
import time
from functools import cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pgm_lab.shell.session import session
from pgm_lab.shell.worker import Heartbeat, SharedServer

QUIET_SECONDS = 0.4  # work that is done sooner shows no bar


def progress_bar(place: DeltaGenerator | None = None, quiet_for: float = QUIET_SECONDS) -> Heartbeat:
    """The bar is made on first need, and floats in the header. internals.css shows it only while the rerun lasts."""
    started, key = time.monotonic(), f"progress-{'page' if place else 'stage'}"

    @cache
    def bar() -> DeltaGenerator:
        return (place or st).container(key=key).empty()

    def progress(share: float | None) -> None:
        waited = time.monotonic() - started
        if waited < quiet_for:
            session()
        else:
            bar().progress(share or 0.0, text="Computing…" if waited < 2 else f"Computing… {waited:.0f} s")

    return progress


def catch_up() -> None:
    """Do the postponed work and draw again, or else prepare what the visitor will probably want next."""
    current = session()
    if current.controller.finish(current.scheduler):
        st.rerun()
    current.controller.page.look_ahead(SharedServer(progress_bar(quiet_for=math.inf)))
