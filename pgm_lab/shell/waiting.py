"""While a visitor waits: a progress bar, and the work that is left for after the page is drawn.

Streamlit ends a rerun at any of its calls, if the visitor has asked for something else since. That drops stale work.
"""

import math
import time
from contextlib import suppress
from functools import cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pgm_core import InputError
from pgm_lab import runner
from pgm_lab.shell.state import Visitor, visitor
from pgm_lab.visit import Visit
from pgm_lab.worker import Progress

QUIET_SECONDS = 0.4  # work that is done sooner shows no bar


def progress_bar(place: DeltaGenerator | None = None, quiet_for: float = QUIET_SECONDS) -> Progress:
    """The bar is made on first need, and floats in the header. page.css shows it only while the rerun lasts."""
    started, key = time.monotonic(), f"progress-{'page' if place else 'stage'}"

    @cache
    def bar() -> DeltaGenerator:
        return (place or st).container(key=key).empty()

    def progress(share: float | None) -> None:
        waited = time.monotonic() - started
        if waited < quiet_for:
            visitor()
        else:
            bar().progress(share or 0.0, text="Computing…" if waited < 2 else f"Computing… {waited:.0f} s")

    return progress


def catch_up(state: Visitor) -> None:
    """Do the postponed work and draw again, or else prepare what the visitor will probably want next."""
    visit = state.visit
    for call in visit.postponed:
        with suppress(InputError):  # the page meets it again, and says so
            runner.run(call, visit.progress, long=True)
    if visit.postponed and all(map(runner.is_cached, visit.postponed)):
        st.rerun()
    if state.look_ahead:
        with suppress(InputError):
            state.look_ahead(Visit({}, progress_bar(quiet_for=math.inf)))
