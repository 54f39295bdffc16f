"""Streamlit's hidden options, all in one place. If one goes, the app is slower or noisier, and still works.

What the page takes from Streamlit's markup is in assets/stage/internals.css and internals.js.
"""

import importlib
from contextlib import suppress
from functools import cache

QUIET_START = {"STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE": "true"}  # as environment variables: an unknown flag is an error


@cache
def skip_garbage_collection() -> None:
    """A collection after every rerun costs more than the experiment."""
    with suppress(Exception):
        importlib.import_module("streamlit.config").set_option("runner.postScriptGC", False)
