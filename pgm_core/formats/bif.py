"""The Bayesian Interchange Format.

    variable Wet { type discrete [ 2 ] { no, yes }; }
    probability ( Wet | Rain ) { (no) 0.9, 0.1; (yes) 0.2, 0.8; }

Rows come in any order, and `default` fills those not given. A `table` lists all numbers at once, with the child
changing slowest and the last parent fastest. Names may be quoted; commas, the bar and line breaks mean nothing.
"""

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from pgm_core.errors import InputError, TooLargeError, check_known
from pgm_core.models.network import Network, describe_row
from pgm_core.models.variables import MAX_CELLS, Floats, States, declared_states, table_shape

_STRING = r'"[^"]*+"'
_IGNORED = re.compile(
    rf'({_STRING})|([{{;]\s*+)property\s(?:{_STRING}|[^";{{}}]++)*+(?=;)|//[^\n]*+|/\*.*?(?:\*/|\Z)', re.S
)
_STATEMENT = re.compile(rf'\s*+((?:{_STRING}|[^"{{}};]++)*+)([{{}};]?)')
_NAME = re.compile(r'"((?:[^"]|"")*+)"|([^\s,|()"]++)')
_TYPE = re.compile(r"type\s+discrete\s*\[\s*(\d{1,9})\s*\]\s*")
_ROW = re.compile(rf'(?:\(((?:{_STRING}|[^")]++)*+)\)|(table|default)\b)(.*)', re.S)
_PLAIN_NAME = re.compile(r"(?:[A-Za-z0-9_.+<>=-]|/(?!/))+")


@dataclass
class _Block:
    """The statements of one `probability` block, each with its position in the file."""

    parents: list[str]
    position: int
    statements: list[tuple[str, int]] = field(default_factory=list)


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
        for configuration, row in zip(itertools.product(*(states[parent] for parent in parents)), rows, strict=True):
            label = f"({', '.join(configuration)})" if parents else "table"
            lines.append(f"  {label} {', '.join(map(repr, row))};")
        lines.append("}")
    return "\n".join(lines) + "\n"


class _Reader:
    """Walks through the statements: pieces of text that end in a brace or a semicolon."""

    def __init__(self, text: str) -> None:
        self.text = _IGNORED.sub(_without_comment, text.replace("\r\n", "\n").replace("\r", "\n"))
        self.statements = _STATEMENT.finditer(self.text)
        self.position = 0
        self.states: dict[str, tuple[str, ...]] = {}
        self.blocks: dict[str, _Block] = {}

    def read(self) -> Network:
        try:
            self.read_blocks()
            self.check_blocks()
            tables = {child: self.table(child, block) for child, block in self.blocks.items()}
        except InputError as error:
            line = self.text.count("\n", 0, self.position) + 1
            raise type(error)(f"Line {line}: {error}") from None
        if missing := [name for name in self.states if name not in tables]:
            raise InputError(f"{missing[0]} has no probability block. Add one, or remove the variable.")
        return Network.from_tables(
            {name: (states, self.blocks[name].parents, tables[name]) for name, states in self.states.items()}
        )

    def next_statement(self) -> tuple[str, str]:
        match = next(self.statements)
        self.position = match.start(1)
        if not match[2] and match.end() < len(self.text):
            raise InputError("A quotation mark is never closed. Add the second one.")
        return match[1], match[2]

    def read_blocks(self) -> None:
        while (statement := self.next_statement()) != ("", ""):
            header, ending = statement
            match _names(header), ending:
                case [], ";":
                    pass
                case ["network", *_], "{":
                    for text, _ in self.body("the network block"):
                        raise InputError(f"Expected '}}' to close the network block, but found {_excerpt(text)}.")
                case ["variable", name], "{":
                    self.read_variable(name)
                case ["probability", child, *parents], "{":
                    self.read_probability(child, parents)
                case _:
                    raise InputError(
                        f"Expected 'variable NAME {{' or 'probability ( ... ) {{', but found "
                        f"{_excerpt(header + ending)}. Check that this is a whole BIF file."
                    )

    def body(self, owner: str) -> Iterator[tuple[str, str]]:
        """The statements up to the closing brace, without the properties."""
        while True:
            text, ending = self.next_statement()
            if not ending:
                raise InputError(f"The file ends inside {owner}. Check that it was saved whole.")
            if text and text.split(maxsplit=1)[0] != "property":
                yield text, ending
            if ending == "}":
                return

    def read_variable(self, name: str) -> None:
        for text, ending in self.body(f"variable {name}"):
            declaration = _TYPE.fullmatch(text)
            if not declaration or ending != "{":
                raise InputError(f"{name} needs 'type discrete [ n ] {{ states }};', but has {_excerpt(text)}.")
            if name in self.states:
                raise InputError(f"{name} is declared twice. Remove one declaration.")
            self.states[name] = declared_states(name, _names(self.next_statement()[0]))
            if len(self.states[name]) != int(declaration[1]):
                raise InputError(
                    f"{name} declares {declaration[1]} states but lists {len(self.states[name])}. "
                    "Correct the number, and put a name with spaces in quotation marks."
                )
        if name not in self.states:
            raise InputError(f"{name} has no states. Add 'type discrete [ n ] {{ states }};'.")

    def read_probability(self, child: str, parents: list[str]) -> None:
        if child in self.blocks:
            raise InputError(f"{child} has two probability blocks. Remove one.")
        block = self.blocks[child] = _Block(parents, self.position)
        block.statements.extend((text, self.position) for text, _ in self.body(f"the table of {child}"))

    def check_blocks(self) -> None:
        """Refuse before allocating: with `default`, a small file can declare huge tables."""
        n_cells = 0
        for child, block in self.blocks.items():
            self.position = block.position
            n_cells += math.prod(table_shape(self.states, [*block.parents, child]))
            if n_cells > MAX_CELLS:
                raise TooLargeError(f"The tables up to {child} have over {MAX_CELLS:,} cells. Use a smaller network.")

    def table(self, child: str, block: _Block) -> Floats:
        *parent_shape, n_states = table_shape(self.states, [*block.parents, child])
        n_rows = math.prod(parent_shape)
        rows: dict[int, list[float]] = {}
        default = None
        for text, self.position in block.statements:
            match = _ROW.fullmatch(text)
            if not match:
                raise InputError(f"Expected a row, 'table' or 'default' for {child}, but found {_excerpt(text)}.")
            label, keyword, numbers = match.groups()
            if keyword == "default":
                if default is not None:
                    raise InputError(f"The table of {child} has two default rows. Remove one.")
                default = _numbers(child, numbers, n_states)
                continue
            if keyword == "table":
                whole = _numbers(child, numbers, n_rows * n_states)
                given = {row: whole[row::n_rows] for row in range(n_rows)}
            else:
                given = {_row_number(self.states, child, block.parents, label): _numbers(child, numbers, n_states)}
            if not rows.keys().isdisjoint(given):
                raise InputError(f"The table of {child} gives the row {_excerpt(text)} twice. Remove one.")
            rows.update(given)
        self.position = block.position
        if default is None and len(rows) < n_rows:
            missing = describe_row(self.states, block.parents, next(row for row in range(n_rows) if row not in rows))
            raise InputError(f"The table of {child} has no row{missing and ' for '}{missing}. Add it.")
        table = np.full((n_rows, n_states), default or 0.0)
        if rows:
            table[list(rows)] = list(rows.values())
        return table


def _without_comment(match: re.Match[str]) -> str:
    """Keep a string. Of a comment or a property keep only the line breaks, so that line numbers stay right."""
    string, before_property = match.groups()
    return string or (before_property or " ")[0] + "\n" * match[0].count("\n")


def _names(text: str) -> list[str]:
    return [plain or quoted.replace('""', '"') for quoted, plain in _NAME.findall(text)]


def _quoted(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else '"' + name.replace('"', '""') + '"'


def _excerpt(text: str) -> str:
    return repr(" ".join(text[:200].split())[:40])


def _numbers(child: str, text: str, expected: int) -> list[float]:
    try:
        numbers = list(map(float, text.replace(",", " ").split()))
    except ValueError:
        raise InputError(
            f"The table of {child} needs numbers and then a semicolon, but has {_excerpt(text)}."
        ) from None
    if len(numbers) != expected:
        raise InputError(
            f"The table of {child} has {len(numbers)} numbers here, but needs {expected}. "
            "Give one for each cell, with a point as the decimal mark."
        )
    return numbers


def _row_number(states: States, child: str, parents: list[str], label: str) -> int:
    names = _names(label)
    if len(names) != len(parents):
        raise InputError(f"The row ({label}) of {child} must name one state for each of its {len(parents)} parents.")
    row = 0
    for parent, name in zip(parents, names, strict=True):
        if name not in states[parent]:
            check_known(f"state of {parent} in the table of {child}:", name, states[parent])
        row = row * len(states[parent]) + states[parent].index(name)
    return row
