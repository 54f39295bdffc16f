"""Screens hold Markdown, in which a visitor's words must stay words."""

import re


def as_text(text: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
