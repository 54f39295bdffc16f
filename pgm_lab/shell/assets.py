"""Serving the app's JavaScript and CSS, and plotly's, from the app's own address."""

import gzip
import hashlib
import json
from functools import cache
from pathlib import Path, PurePosixPath

import plotly
import streamlit as st
from starlette.responses import Response
from starlette.routing import Route
from streamlit.components.v2.types import ComponentRenderer

from pgm_lab.paths import ASSETS, plotly_js


@cache
def folder() -> str:
    """The assets' folder. It changes with their content, so that no browser keeps an old copy."""
    digest = hashlib.sha256(plotly.__version__.encode())
    for path in sorted((ASSETS / "stage").iterdir()):
        digest.update(path.read_bytes())
    return f"stage-{digest.hexdigest()[:10]}"


def routes() -> list[Route]:
    base = PurePosixPath("/", st.get_option("server.baseUrlPath"))  # routes of our own do not get it from Streamlit

    def route(path: Path) -> Route:
        kind = "text/css" if path.suffix == ".css" else "text/javascript"  # Windows may guess wrongly
        headers = {"Cache-Control": "max-age=31536000, immutable", "Content-Encoding": "gzip"}
        packed = gzip.compress(path.read_bytes(), compresslevel=6)  # once, where Streamlit would for every visitor
        return Route(str(base / folder() / path.name), lambda _: Response(packed, media_type=kind, headers=headers))

    return [route(path) for path in [plotly_js(), *(ASSETS / "stage").iterdir()]]


@cache
def component(function: str) -> ComponentRenderer:
    """A Streamlit component that is one function of assets/stage/streamlit.js."""
    # Relative, as Streamlit's own files are: a proxy may have put a path in front, which the server never sees.
    module = f"new URL({json.dumps(folder() + '/streamlit.js')}, location.href)"
    script = f"const adapter = await import({module});\nexport default adapter.{function};"
    return st.components.v2.component(f"pgm_lab_{function}", js=script, isolate_styles=False)  # plotly styles the page
