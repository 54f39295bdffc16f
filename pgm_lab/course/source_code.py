"""What “Show the code” shows: the functions that really run, without the lines that only check their arguments."""

import ast
import inspect
import pkgutil
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import pgm_core as pgm
from pgm_core import InputError
from pgm_lab.course.former_names import FUNCTIONS

CORE = Path(pgm.__file__).parent


def source_code(names: Sequence[str]) -> str:
    """Each name is a public one such as `fit`, or has its module, as in `learning.scores.FamilyScorer.family`."""
    return "\n\n".join(_shown(find_function(name)) for name in names)


def _shown(function: Any) -> str:
    owner = getattr(function, "__qualname__", "").rpartition(".")[0]
    source = _without_checks(textwrap.dedent(inspect.getsource(function)))
    return f"# In class {owner}\n{source}" if owner else source


def find_function(name: str) -> Any:
    """A function that has moved or been renamed since the lesson was written is found too."""
    own_name = name.rpartition(".")[2]
    for path in chain([name], _homes(FUNCTIONS.get(own_name, own_name))):
        with suppress(ImportError, AttributeError, ValueError):
            found = pkgutil.resolve_name(f"pgm_core.{path}")
            if inspect.isfunction(inspect.unwrap(found)) or inspect.isclass(found) or inspect.ismodule(found):
                return found
    raise InputError(f"pgm_core has no function {name!r}. Correct `code`.")


def _homes(name: str) -> Iterator[str]:
    for file in sorted(CORE.rglob("*.py")):
        if re.search(rf"^(def|class) {re.escape(name)}\b", file.read_text(encoding="utf-8"), re.M):
            yield ".".join([*file.relative_to(CORE).with_suffix("").parts, name])


def _without_checks(source: str) -> str:
    """Leave out the decorator and the calls that check arguments, and a docstring's example."""
    checks = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Expr) and re.match(r"(\w+\.)?check_\w+\(", ast.unparse(node))
    ]
    hidden = {number for node in checks for number in range(node.lineno, (node.end_lineno or 0) + 1)}
    lines = [line for number, line in enumerate(source.splitlines(), 1) if number not in hidden]
    shown = "\n".join(line for line in lines if line.strip() != "@checks_types")
    return re.sub(r'\n\s+>>> .*?"""', '"""', shown, flags=re.S)
