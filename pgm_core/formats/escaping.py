"""Text that stays text in a spreadsheet, and comes back unchanged.

A spreadsheet runs a cell that starts with = + - or @, and readers trim spaces. An apostrophe guards against both.

>>> [escape(text) for text in ["=1+1", "-x", "-1.5", "plain", " wide "]]
["'=1+1", "'-x", '-1.5', 'plain', "' wide '"]
"""

import re

AS_IS = " [as is]"  # after a column's name: its cells are states already, so nothing is merged, binned or left out

_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_RISKY_START = re.compile(r"'*+(?:[=+\-@\s]|\Z)")


def escape(text: str) -> str:
    before = "'" if _RISKY_START.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else ""
    return before + text + ("'" if _ends_in_space(text) else "")


def unescape(text: str) -> str:
    """Undo `escape`. Any other apostrophe, as in '90s, stays."""
    if _ends_in_space(text):
        text = text.removesuffix("'")
    return text.removeprefix("'") if _RISKY_START.match(text) else text


def _ends_in_space(text: str) -> bool:
    return text.rstrip("'")[-1:].isspace()
