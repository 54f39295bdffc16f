"""A scene as one HTML file that scrubs and plays with no server. It runs the stage's own code."""

import base64
import html
import re
from dataclasses import replace

from pgm_lab.bench import Bench
from pgm_lab.export.encoding import encode
from pgm_lab.paths import ASSETS, plotly_js
from pgm_lab.scene import Scene


def offline_page(scene: Scene, bench: Bench) -> bytes:
    """Only the main slider stays: every other control needs Python."""
    settings = [
        f"{bench.settings.read[name].label}: {text}"
        for name, text in bench.settings.used.items()
        if text and name in ("network", "n_train", "prior", "seed")
    ]
    still = replace(scene, controls=[], tools=[], tabs=None, presenting=False, hint=" · ".join(settings))
    modules = {
        path.name: _as_address(path.read_text(encoding="utf-8")) for path in sorted((ASSETS / "stage").glob("*.js"))
    }
    parts = {
        "title": html.escape(scene.title),
        "style": (ASSETS / "stage" / "stage.css").read_text(encoding="utf-8"),
        "plotly": plotly_js().read_text(encoding="utf-8").replace("</script", r"<\/script"),
        "modules": encode({"imports": modules}).decode(),
        "scene": encode(still.payload(bench.settings)).decode().replace("<", r"\u003c"),  # no name can end the script
    }
    template = (ASSETS / "offline.html").read_text(encoding="utf-8")
    return re.sub(r"/\*(\w+)\*/", lambda slot: parts[slot[1]], template).encode()


def _as_address(module: str) -> str:
    """A module as a data URL. It has no folder there, so it names its neighbours through the import map."""
    source = module.replace('from "./', 'from "')
    return f"data:text/javascript;base64,{base64.b64encode(source.encode()).decode()}"
