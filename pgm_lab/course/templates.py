"""Numbers in a lesson's text. `<< kl >>` is replaced by a fact of the experiment on screen.

It is Jinja, in its sandbox, with delimiters that do not occur in LaTeX.
"""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from pgm_core import InputError
from pgm_lab.units import number, percent

Facts = Mapping[str, Any]


def _spoken(value: object) -> object:
    return number(value) if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else value


def _latex(value: float) -> str:
    return str(_spoken(value)).replace("∞", r"\infty").replace("−", "-").replace(",", "{,}")


_JINJA = ImmutableSandboxedEnvironment("<%", "%>", "<<", ">>", "<#", "#>", undefined=StrictUndefined, finalize=_spoken)
_JINJA.filters.update(percent=percent, tex=_latex)
_JINJA.globals.update(log2=math.log2, inf=math.inf)


def fill(text: str, facts: Facts) -> str:
    with _explained(facts):
        filled = _template(text).render(facts)
    return re.sub(r"^\$\$(.+)\$\$$", "$$\n\\1\n$$", filled, flags=re.M)  # Streamlit sets a formula large only so


def evaluate(formula: str, facts: Facts) -> float:
    """A formula's value. A condition gives 1 or 0."""
    with _explained(facts):
        value: Any = _JINJA.compile_expression(formula, undefined_to_none=False)(**facts)
        return float(value)


def check_syntax(text: str) -> None:
    with _explained({}):
        _template(text)


@lru_cache(maxsize=2048)
def _template(text: str) -> Template:
    return _JINJA.from_string(text)


@contextmanager
def _explained(facts: Facts) -> Iterator[None]:
    try:
        yield
    except (TemplateError, ArithmeticError, TypeError, ValueError) as error:
        known = f" This view's facts are: {', '.join(facts)}." if facts else ""
        raise InputError(f"A formula does not work: {error}.{known}") from None
