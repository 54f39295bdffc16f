"""Hugin's NET language, which SamIam and bnlearn write too.

    node Wet { states = ("no" "yes"); }
    potential (Wet | Rain) { data = ((9 1) (2 8)); }

In `data` the child changes fastest, then the last parent, and parentheses mean nothing. The entries are weights.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.errors import InputError
from pgm_core.formats.draft import Draft, check_variable_count, excerpt, line_at, unsupported
from pgm_core.models.network import Network

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING}|\".*)|%[^\r\n]*+", re.S)
_STATEMENT = re.compile(rf'[\s;]*+((?:[^"{{}};]++|{_STRING})*+)([{{}};]?)', re.S)
_WORD = re.compile(rf'{_STRING}|[^\s,()"]++', re.S)


class _Block(NamedTuple):
    """`header { name = value; ... }`"""

    header: str
    position: int
    attributes: dict[str, str]


def read_net(text: str) -> Network:
    """Parse NET text, or say what is wrong and on which line."""
    text = _COMMENT.sub(r"\1", text) if "%" in text else text
    potentials: list[tuple[str, list[str], _Block]] = []
    with Draft(partial(line_at, text)) as draft:
        for block in _blocks(text, draft):
            draft.position = block.position
            match _words(block.header.replace("|", " | ")):
                case ["net"]:
                    pass
                case ["node", name] | ["discrete", "node", name]:
                    draft.add_variable(name, _states(block))
                case ["potential", child]:
                    potentials.append((child, [], block))
                case ["potential", child, "|", *parents]:
                    potentials.append((child, parents, block))
                case ["continuous" | "decision" | "utility" | "function" | "instance" as kind, *rest] if rest:
                    raise unsupported(rest[-1] if kind == "continuous" else rest[0], kind)
                case ["discrete", "decision" | "function" as kind, name]:
                    raise unsupported(name, kind)
                case _:
                    raise _unexpected(block.header)
            check_variable_count(len(potentials))
        for child, parents, block in potentials:
            draft.position = block.position
            draft.add_family(child, parents)
            draft.add_table(child, _table(draft, child, block))
    return draft.network("potential")


def _blocks(text: str, draft: Draft) -> Iterator[_Block]:
    """The blocks of the file, or of the `class NAME { ... }` that some versions of Hugin put around them."""
    block, in_class = None, False
    for match in _STATEMENT.finditer(text):
        statement, ending = match.groups()
        draft.position = match.start(1)
        name, is_attribute, value = statement.partition("=")
        if not ending:
            if match.end() < len(text):
                raise InputError("A quotation mark is never closed. Add the second one.")
            if block or in_class:
                raise InputError("The file ends inside a block. Check that it was saved whole.")
            if statement:
                raise _unexpected(statement)
        elif block:
            if ending == "{" or (statement and not is_attribute) or name.strip() in block.attributes:
                raise InputError(
                    f"Expected a new 'name = value;' or '}}' in {excerpt(block.header)}, "
                    f"but found {excerpt(statement + ending)}."
                )
            block.attributes[name.strip()] = value
            if ending == "}":
                yield block
                block = None
        elif ending == "{" and statement.split()[:1] == ["class"] and not in_class:
            in_class = True
        elif ending == "{":
            block = _Block(statement, draft.position, {})
        elif in_class and ending == "}" and not statement:
            in_class = False
        elif not (in_class and is_attribute):
            raise _unexpected(statement + ending)


def _unexpected(text: str) -> InputError:
    return InputError(
        f"Expected 'node NAME {{' or 'potential (CHILD | PARENTS) {{', but found {excerpt(text)}. "
        "Check that this is a whole Hugin NET file."
    )


def _words(text: str) -> list[str]:
    return [re.sub(r'\\(["\\])', r"\1", word[1:-1]) if word[0] == '"' else word for word in _WORD.findall(text)]


def _states(node: _Block) -> list[str]:
    """Numbered and interval nodes may leave their labels empty, and give values or the intervals' ends."""
    labels = _words(node.attributes.get("states", ""))
    if any(labels):
        return labels
    values = _words(node.attributes.get("state_values", ""))
    if node.attributes.get("subtype", "").strip() == "interval":
        return [f"{low} to {high}" for low, high in pairwise(values)]
    return values or [str(number) for number in range(len(labels))]


def _table(draft: Draft, child: str, potential: _Block) -> Floats:
    if "data" not in potential.attributes:
        raise InputError(f"The potential of {child} has no 'data'. Expressions are not read: save its numbers too.")
    weights = draft.read_rows(child, potential.attributes["data"].replace("(", " ").replace(")", " "))
    totals = weights.sum(axis=1, keepdims=True)
    return np.divide(weights, totals, out=weights, where=totals > 0)  # any other row is refused as it stands
