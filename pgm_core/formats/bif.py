"""The Bayesian Interchange Format.

    variable Wet { type discrete [ 2 ] { no, yes }; }
    probability ( Wet | Rain ) { (no) 0.9, 0.1; (yes) 0.2, 0.8; }

Rows come in any order, and `default` fills those not given. A `table` lists all numbers at once, with the child
changing slowest and the last parent fastest. Names may be quoted; commas, the bar and line breaks mean nothing.
"""

import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.errors import InputError, check_known
from pgm_core.formats.draft import (
    Draft,
    as_numbers,
    check_variable_count,
    excerpt,
    line_at,
    miscounted,
    read_numbers,
    unsupported,
)
from pgm_core.models.network import Network, describe_row

_STRING = r'"[^"]*+"'
_COMMENT = r"//[^\r\n]*+|/\*.*?(?:\*/|\Z)"
_PROPERTY = rf'[{{}};](?:\s|{_COMMENT})*+property\s(?:{_STRING}|[^";{{}}]++)*+(?=;)'
_IGNORED = re.compile(f"{_STRING}|{_COMMENT}|{_PROPERTY}", re.S)
_STATEMENT = re.compile(rf'[\s;]*+((?:[^"{{}};]++|{_STRING})*+)([{{}};]?)')
_BODY = re.compile(rf'(?:[^"{{}}]++|{_STRING})*+')
_NAME = re.compile(r'"((?:[^"]|"")*+)"|([^\s,|()"]++)')
_PUNCTUATION_TO_SPACE = str.maketrans(",|()", "    ")
_TYPE = re.compile(r"type\s+discrete\s*\[\s*(\d{1,9})\s*\]\s*")
_ROW = re.compile(rf'(?:\(((?:[^"();]++|{_STRING})*+)\)|(table|default)\b|(?=[^\s;]))([^;]*+)[\s;]*+')
_PLAIN_NAME = re.compile(r"(?:[A-Za-z0-9_.+<>=-]|/(?!/))+")


class _Block(NamedTuple):
    """A `probability` block, kept for later because its variables may be declared below it."""

    child: str
    parents: list[str]
    position: int
    body: tuple[int, int]


def read_bif(text: str) -> Network:
    """Parse BIF text, or say what is wrong and on which line."""
    return _Reader(text).read()


def write_bif(network: Network) -> str:
    """Write BIF with one labelled row per parent configuration, and every number in full."""
    lines = ["network unknown {", "}"]
    states = {name: [_quoted(state) for state in own] for name, own in network.states.items()}
    for name in network.variables:
        declaration = f"  type discrete [ {len(states[name])} ] {{ {', '.join(states[name])} }};"
        lines += [f"variable {_quoted(name)} {{", declaration, "}"]
    for name, parents in network.dag.parents.items():
        given = f" | {', '.join(map(_quoted, parents))}" if parents else ""
        lines.append(f"probability ( {_quoted(name)}{given} ) {{")
        rows = network.tables[name].reshape(-1, len(states[name])).tolist()
        for label, row in zip(_labels(states, parents), rows, strict=True):
            lines.append(f"  {f'({label})' if parents else 'table'} {', '.join(map(repr, row))};")
        lines.append("}")
    return "\n".join(lines) + "\n"


class _Reader:
    """Walks through the statements: pieces of text that end in a brace or a semicolon."""

    def __init__(self, text: str) -> None:
        has_asides = any(mark in text for mark in ("//", "/*", "property"))
        self.text = _IGNORED.sub(_without_aside, text) if has_asides else text
        self.end = 0  # of the last statement read
        self.draft = Draft(partial(line_at, self.text))
        self.blocks: list[_Block] = []
        self.spellings: dict[str, list[str]] = {}
        self.state_numbers: dict[str, dict[str, int]] = {}

    def read(self) -> Network:
        with self.draft as draft:
            self.read_blocks()
            for child, parents, draft.position, _ in self.blocks:
                draft.add_family(child, parents)
            for block in self.blocks:
                draft.add_table(block.child, self.table(block))
        return draft.network("probability block")

    def next_statement(self) -> tuple[str, str]:
        match = _STATEMENT.match(self.text, self.end)
        assert match  # the pattern accepts empty text
        self.draft.position, self.end = match.start(1), match.end()
        if not match[2] and self.end < len(self.text):
            raise InputError("A quotation mark is never closed. Add the second one.")
        return match[1], match[2]

    def read_blocks(self) -> None:
        while (statement := self.next_statement()) != ("", ""):
            header, ending = statement
            match _names(header), ending:
                case ["variable", name], "{":
                    self.read_variable(name)
                case ["probability", child, *parents], "{":
                    self.skip_probability(child, parents)
                case ["network", *_], "{":
                    for text, _ in self.body("the network block"):
                        raise InputError(f"Expected '}}' to close the network block, but found {excerpt(text)}.")
                case _:
                    raise InputError(
                        f"Expected 'variable NAME {{' or 'probability ( ... ) {{', but found "
                        f"{excerpt(header + ending)}. Check that this is a whole BIF file."
                    )

    def body(self, owner: str) -> Iterator[tuple[str, str]]:
        """The statements up to the closing brace."""
        while True:
            text, ending = self.next_statement()
            if not ending:
                raise InputError(f"The file ends inside {owner}. Check that it was saved whole.")
            if text:
                yield text, ending
            if ending == "}":
                return

    def read_variable(self, name: str) -> None:
        for text, ending in self.body(f"variable {name}"):
            declaration = _TYPE.fullmatch(text)
            if not declaration or ending != "{":
                if kind := re.match(r"type\s+(continuous|decision|utility)", text):
                    raise unsupported(name, kind[1])
                raise InputError(f"{name} needs 'type discrete [ n ] {{ states }};', but has {excerpt(text)}.")
            listed, ending = self.next_statement()
            if ending != "}":
                raise InputError(f"The states of {name} do not end in '}}'. Check that the file was saved whole.")
            states = _names(listed)
            self.draft.add_variable(name, states)
            if len(states) != int(declaration[1]):
                raise InputError(
                    f"{name} declares {declaration[1]} states but lists {len(states)}. "
                    "Correct the number, and put a name with spaces in quotation marks."
                )
            self.spellings[name] = list(map(_quoted, states)) if '"' in listed else states
            self.state_numbers[name] = dict(zip(states, itertools.count()))
        if name not in self.draft.states:
            raise InputError(f"{name} has no states. Add 'type discrete [ n ] {{ states }};'.")

    def skip_probability(self, child: str, parents: list[str]) -> None:
        check_variable_count(len(self.blocks) + 1)
        body = _BODY.match(self.text, self.end)
        assert body  # the pattern accepts empty text
        self.blocks.append(_Block(child, parents, self.draft.position, body.span()))
        self.end = body.end() + 1
        if self.end > len(self.text):
            raise InputError(f"The file ends inside the table of {child}. Check that it was saved whole.")
        if self.text[body.end()] != "}":
            raise InputError(f"The table of {child} does not end in '}}'. Check its braces and quotation marks.")

    def table(self, block: _Block) -> Floats:
        child, parents, position, (start, end) = block
        draft = self.draft
        *parent_shape, n_states = draft.shapes[child]
        n_rows = math.prod(parent_shape)
        # Most labels are spelled as `write_bif` spells them, and looking one up is faster than parsing it.
        row_of = dict(zip(_labels(self.spellings, parents), range(min(n_rows, end - start)), strict=False))
        given: dict[int, None] = {}  # the labelled rows, in the file's order
        words: list[str] = []
        unlabelled: dict[str, Floats] = {}
        for match in _ROW.finditer(self.text, start, end):
            label, keyword, numbers = match.groups()
            draft.position = match.start()
            if label is not None:
                row = row_of[label] if label in row_of else self.row_number(child, parents, label)
                own = numbers.replace(",", " ").split(None, n_states + 100)
                if len(own) != n_states:
                    raise miscounted(child, numbers, len(own), n_states)
                if row in given or "table" in unlabelled:
                    raise InputError(f"The table of {child} gives the row ({label}) twice. Remove one.")
                given[row] = None
                words += own
            elif not keyword:
                raise InputError(f"Expected a row, 'table' or 'default' for {child}, but found {excerpt(numbers)}.")
            elif keyword in unlabelled or (keyword == "table" and given):
                raise InputError(f"The table of {child} gives the rows of its {keyword!r} twice. Remove one.")
            else:
                unlabelled[keyword] = read_numbers(child, numbers, n_states * (n_rows if keyword == "table" else 1))
        draft.position = position
        if "table" in unlabelled:
            return unlabelled["table"].reshape(n_states, n_rows).T
        table = np.empty((n_rows, n_states))
        if "default" in unlabelled:
            table[:] = unlabelled["default"]
        elif len(given) < n_rows:
            missing = describe_row(draft.states, parents, next(row for row in range(n_rows) if row not in given))
            raise InputError(f"The table of {child} has no row{missing and ' for '}{missing}. Add it.")
        table[list(given)] = as_numbers(child, words).reshape(-1, n_states)
        return table

    def row_number(self, child: str, parents: list[str], label: str) -> int:
        names = _names(label)
        if len(names) != len(parents):
            raise InputError(
                f"The row {excerpt(label)} of {child} must name one state for each of its {len(parents)} parents."
            )
        row = 0
        for parent, name in zip(parents, names, strict=True):
            numbers = self.state_numbers[parent]
            if name not in numbers:
                check_known(f"state of {parent} in the table of {child}:", name, numbers)
            row = row * len(numbers) + numbers[name]
        return row


def _without_aside(match: re.Match[str]) -> str:
    """Keep a string. Of a comment or a property keep only the line breaks, so that line numbers stay right."""
    found = match[0]
    if found[0] == '"':
        return found
    return (" " if found[0] == "/" else found[0]) + "\n" * (line_at(found, len(found)) - 1)


def _labels(spellings: Mapping[str, Sequence[str]], parents: Sequence[str]) -> Iterator[str]:
    return map(", ".join, itertools.product(*[spellings[parent] for parent in parents]))


def _names(text: str) -> list[str]:
    if '"' not in text:
        return text.translate(_PUNCTUATION_TO_SPACE).split()
    return [plain or quoted.replace('""', '"') for quoted, plain in _NAME.findall(text)]


def _quoted(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else '"' + name.replace('"', '""') + '"'
