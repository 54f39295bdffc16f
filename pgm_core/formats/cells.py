"""A table's cells before any decision about them, held compactly: each column keeps each distinct text once."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pgm_core.arrays import Integers
from pgm_core.errors import InputError, TooLargeError

MAX_ROWS = 1_000_000
MAX_COLUMNS = 200
MAX_TABLE_CELLS = 50_000_000
N_TOP_ROWS = 100  # the header is among these
EMPTY_TABLE = "The table is empty. Give it a header row, and one observation in each row below."

Batch = Sequence[pa.DictionaryArray]  # some rows, as one array per column


class Row(NamedTuple):
    """A row that is not empty, with the number that a spreadsheet shows beside it."""

    number: int
    cells: tuple[str, ...]


class RawColumn(NamedTuple):
    """Row i holds `texts[codes[i]]`. Texts have no spaces around them, and text 0 is the empty one."""

    texts: pa.StringArray
    codes: Integers


@dataclass(frozen=True, eq=False)
class RawTable:
    """Every row that is not empty, titles and header included. `top` repeats the first rows, for a preview."""

    file_name: str
    columns: tuple[RawColumn, ...]
    top: tuple[Row, ...]
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    @property
    def nbytes(self) -> int:
        return sum(column.texts.nbytes + column.codes.nbytes for column in self.columns)


def check_table_size(n_rows: int, n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise TooLargeError(f"The table has more than {MAX_COLUMNS} columns. Remove some.")
    if n_rows > MAX_ROWS:
        raise TooLargeError(f"The table has more than {MAX_ROWS:,} rows. Use a part of it.")
    if n_rows * n_columns > MAX_TABLE_CELLS:
        raise TooLargeError(f"The table has more than {MAX_TABLE_CELLS:,} cells. Use fewer rows or columns.")


def trimmed(number: int, cells: Sequence[str]) -> Row:
    """The row without spaces around its cells, and without empty cells at its end."""
    stripped = list(map(str.strip, cells))
    while stripped and not stripped[-1]:
        stripped.pop()
    if len(stripped) > MAX_COLUMNS:
        check_table_size(0, len(stripped) - stripped.count(""))
        if len(stripped) > 2 * MAX_COLUMNS:
            raise TooLargeError(f"Row {number} has a cell in column {len(stripped):,}, far from the table. Remove it.")
    return Row(number, tuple(stripped))


def in_batches(rows: Iterable[Row]) -> Iterator[Batch]:
    remaining = iter(rows)
    while batch := [row.cells for row in itertools.islice(remaining, 5000)]:
        columns = itertools.zip_longest(*batch, fillvalue="")
        yield [pa.array(column, pa.string()).dictionary_encode() for column in columns]


def collect_columns(batches: Iterable[Batch]) -> tuple[RawColumn, ...]:
    """Join batches of rows into columns. Empty rows are dropped, and reading stops soon after a limit is passed."""
    parts: list[list[RawColumn]] = []
    sizes: list[int] = []
    used: set[int] = set()
    for batch in batches:
        part = [RawColumn(pc.utf8_trim_whitespace(array.dictionary), _narrow(array)) for array in batch]
        is_filled = np.zeros(len(batch[0]), dtype=bool)
        for index, (texts, codes) in enumerate(part):
            has_text = pc.binary_length(texts).to_numpy() > 0
            if has_text.any():
                used.add(index)
                is_filled |= has_text.all() or has_text[codes]
        parts.append(part if is_filled.all() else [RawColumn(texts, codes[is_filled]) for texts, codes in part])
        sizes.append(int(np.count_nonzero(is_filled)))
        check_table_size(sum(sizes) - N_TOP_ROWS, len(used))
    if not used:
        raise InputError(EMPTY_TABLE)
    return tuple(
        _joined([part[index] if index < len(part) else _blank(size) for part, size in zip(parts, sizes, strict=True)])
        for index in range(max(used) + 1)
    )


def _blank(n_rows: int) -> RawColumn:
    return RawColumn(pa.array([""]), np.zeros(n_rows, dtype=np.uint8))


def _narrow(array: pa.DictionaryArray) -> Integers:
    return array.indices.to_numpy().astype(np.min_scalar_type(len(array.dictionary)))


def _joined(pieces: list[RawColumn]) -> RawColumn:
    pieces = [_blank(0), *pieces]
    distinct = pa.concat_arrays([piece.texts for piece in pieces]).dictionary_encode()
    renumberings = np.split(_narrow(distinct), np.cumsum([len(piece.texts) for piece in pieces[:-1]]))
    codes = [new.take(piece.codes) for new, piece in zip(renumberings, pieces, strict=True)]
    return RawColumn(distinct.dictionary, np.concatenate(codes))
