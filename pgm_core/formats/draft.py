"""What the four network readers share: a network under construction, and the line that each fault is blamed on."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Self

import numpy as np

from pgm_core.arrays import MAX_CELLS, Floats
from pgm_core.errors import InputError, TooLargeError
from pgm_core.models.dag import DAG
from pgm_core.models.network import Network, checked_table
from pgm_core.models.variables import declared_states, table_shape

MAX_VARIABLES = 2000


class Draft:
    """A reader declares variables, then families, then tables, and keeps `position` at the text that it is reading.

    Inside `with draft:`, an `InputError` gains the line of that position.
    """

    def __init__(self, line_of: Callable[[int], int]) -> None:
        self.line_of = line_of
        self.position = 0
        self.states: dict[str, tuple[str, ...]] = {}
        self.declared_at: dict[str, int] = {}
        self.parents: dict[str, Sequence[str]] = {}
        self.shapes: dict[str, tuple[int, ...]] = {}
        self.tables: dict[str, Floats] = {}
        self.n_cells = 0

    def __enter__(self) -> Self:
        self.numpy_settings = np.seterr(all="ignore")  # a row whose sum overflows is refused, and needs no warning
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        np.seterr(**self.numpy_settings)
        if isinstance(error, InputError):
            raise type(error)(f"Line {self.line_of(self.position)}: {error}") from None

    def add_variable(self, name: str, states: Iterable[str]) -> None:
        if name in self.states:
            raise InputError(f"{name} is declared twice. Remove one declaration.")
        check_variable_count(len(self.states) + 1)
        self.states[name] = declared_states(name, states)
        self.declared_at[name] = self.position

    def add_family(self, child: str, parents: Sequence[str]) -> None:
        """Count the cells before any are allocated: a small file can declare huge tables."""
        if child in self.parents:
            raise InputError(f"{child} has two tables. Remove one.")
        self.shapes[child] = table_shape(self.states, [*parents, child])
        self.parents[child] = parents
        self.n_cells += math.prod(self.shapes[child])
        if self.n_cells > MAX_CELLS:
            raise TooLargeError(f"The tables up to {child} have over {MAX_CELLS:,} cells. Use a smaller network.")

    def read_rows(self, child: str, text: str) -> Floats:
        """A whole table's numbers, with the child changing fastest and then the last parent."""
        shape = self.shapes[child]
        return read_numbers(child, text, math.prod(shape)).reshape(-1, shape[-1])

    def add_table(self, child: str, rows: Floats) -> None:
        self.tables[child] = checked_table(self.states, (*self.parents[child], child), rows)

    def network(self, table_is_called: str) -> Network:
        if not self.states:
            raise InputError("The network has no variables. Define at least one.")
        with self:
            for name, position in self.declared_at.items():
                if name not in self.tables:
                    self.position = position
                    raise InputError(f"{name} has no {table_is_called}. Add one, or remove the variable.")
        dag = DAG(self.states, [(parent, name) for name in self.states for parent in self.parents[name]])
        return Network(dag, self.states, {name: self.tables[name] for name in self.states})


def check_variable_count(count: int) -> None:
    if count > MAX_VARIABLES:
        raise TooLargeError(f"The network has more than {MAX_VARIABLES:,} variables. Use a smaller one.")


def unsupported(name: str, kind: str) -> InputError:
    return InputError(
        f"{name} is a node of the kind {kind!r}. Only discrete chance nodes can be read: remove it, or make it one."
    )


def read_numbers(child: str, text: str, expected: int) -> Floats:
    words = text.replace(",", " ").split(maxsplit=expected + 100)
    if len(words) != expected:
        raise miscounted(child, text, len(words), expected)
    return as_numbers(child, words)


def as_numbers(child: str, words: Sequence[str]) -> Floats:
    try:
        return np.array(words, dtype=np.float64)
    except ValueError as error:
        word = str(error).partition(": ")[2][:40]
        raise InputError(f"The table of {child} has {word} in place of a number. Correct it.") from None


def miscounted(child: str, text: str, found: int, expected: int) -> InputError:
    count = f"over {expected + 100}" if found > expected + 100 else found
    return InputError(
        f"The table of {child} has {count} numbers at {excerpt(text)}, but needs {expected}. "
        "Give one for each cell, with a point as the decimal mark."
    )


def line_at(text: str, position: int) -> int:
    return 1 + text.count("\n", 0, position) + text.count("\r", 0, position) - text.count("\r\n", 0, position)


def excerpt(text: str) -> str:
    return repr(" ".join(text[:200].split())[:40])
