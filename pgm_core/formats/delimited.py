"""The cells of a CSV or TSV file.

The top rows show the separator and the width. If the rest is regular, Arrow reads it. Python's slower reader takes a
file with uneven rows or loose quotation marks, and can say on which line it goes wrong.
"""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pgm_core.errors import InputError, TooLargeError
from pgm_core.formats.cells import (
    EMPTY_TABLE,
    MAX_COLUMNS,
    MAX_ROWS,
    N_TOP_ROWS,
    Batch,
    RawTable,
    Row,
    collect_columns,
    in_batches,
    trimmed,
)
from pgm_core.formats.content import as_utf8
from pgm_core.formats.kinds import SEPARATORS
from pgm_core.formats.layout import find_header

MAX_LINE_LENGTH = 2**20

_SPACE_AFTER_QUOTE = re.compile(r'("[^"]*+")(?: ++(?=[,;|\t\r\n]|\Z))?')


class _Record(NamedTuple):
    row: Row
    n_written: int  # cells, with the empty ones at the end
    line: int  # past the row's number if a cell above holds a line break


def read_delimited(content: bytes, file_name: str, separator: str | None) -> RawTable:
    utf8 = as_utf8(content)
    separator = separator or _find_separator(utf8)
    reader = _Reader(utf8, separator)
    records = iter(reader)
    head = list(itertools.islice(records, N_TOP_ROWS))
    top = tuple(record.row for record in head)
    if not top:
        raise InputError(EMPTY_TABLE)
    header, *below = head[find_header(top) :]
    for record in below:
        _even_row(record, header)
    rest = pa.py_buffer(utf8).slice(reader.n_bytes_read)
    width = head[-1].n_written
    columns = None
    if rest.size and width <= min(header.n_written, 2 * MAX_COLUMNS) and _has_regular_quotes(utf8, rest, separator):
        with suppress(pa.ArrowInvalid):
            columns = collect_columns(itertools.chain(in_batches(top), _arrow_batches(rest, separator, width)))
    if columns is None:
        columns = collect_columns(in_batches(itertools.chain(top, (_even_row(record, header) for record in records))))
    return RawTable(file_name, columns, top, separator)


class _Reader:
    """Yields the rows that are not empty, and knows how far it has read."""

    def __init__(self, utf8: bytes, separator: str) -> None:
        self.file = io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8", newline="")
        self.separator = separator
        self.n_bytes_read = 0
        self.line = 1  # on which the current row starts

    def lines(self) -> Iterator[str]:
        for number, line in enumerate(iter(lambda: self.file.readline(MAX_LINE_LENGTH), ""), start=1):
            if len(line) == MAX_LINE_LENGTH:
                raise TooLargeError(f"Line {number} has over {MAX_LINE_LENGTH:,} characters. Check that it is a row.")
            if number > 4 * MAX_ROWS:
                raise TooLargeError(f"The file has more than {4 * MAX_ROWS:,} lines. Remove the empty ones.")
            self.n_bytes_read += len(line.encode())
            opening = '"' if number > self.line else ""  # such a line starts inside a quoted cell
            yield _SPACE_AFTER_QUOTE.sub(r"\1", opening + line).removeprefix(opening) if '" ' in line else line

    def __iter__(self) -> Iterator[_Record]:
        reader = csv.reader(self.lines(), delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            for number, cells in enumerate(reader, start=1):
                if (row := trimmed(number, cells)).cells:
                    yield _Record(row, len(cells), self.line)
                self.line = reader.line_num + 1
        except csv.Error:
            raise InputError(
                f"Line {self.line}: A cell that opens with a quotation mark does not end with one, or is too long. "
                "Close it, and write any quotation mark inside it twice."
            ) from None


def _find_separator(utf8: bytes) -> str:
    """The separator that gives the longest run of equally wide rows. A wrong one does not fit the header."""

    def longest_run(separator: str) -> int:
        widths: list[int] = []
        with suppress(InputError):
            for record in itertools.islice(_Reader(start, separator), N_TOP_ROWS):
                widths.append(record.n_written)
        return max((len(list(run)) for width, run in itertools.groupby(widths) if width > 1), default=0)

    start = utf8[:MAX_LINE_LENGTH].decode(errors="ignore").encode()  # without half a character at its end
    if re.match(rb"[^,;|\t\r\n]++(?:[\r\n]++-?\d++(?:,\d++)?){2,}+\s*+\Z", start[:4096].rstrip(b",-")):
        return ";"  # one column of numbers, perhaps with decimal commas
    runs = {separator: longest_run(separator) for separator in SEPARATORS if separator.encode() in start}
    best = max(runs, key=runs.__getitem__, default=",")
    return best if runs.get(best, 0) > 1 else ","


def _even_row(record: _Record, header: _Record) -> Row:
    """Refuse a row that is shorter or longer than the header: nothing says which column its cells belong to."""
    (row, n_written, line), n_names = record, len(header.row.cells)
    if n_written < n_names:
        raise InputError(
            f"Line {line} has {n_written} cell(s), but the header in line {header.line} has {n_names}. "
            "Check that the file was saved whole, give an empty cell its separator, and remove notes below the table."
        )
    if len(row.cells) > header.n_written:
        raise InputError(
            f"Line {line} has {len(row.cells)} cells, but the header in line {header.line} has {n_names}. "
            "Name every column, and put a cell that contains the separator in quotation marks."
        )
    return row


def _has_regular_quotes(utf8: bytes, rest: pa.Buffer, separator: str) -> bool:
    """Whether quotation marks only enclose whole cells. Arrow would misread any others, without an error."""
    if utf8.find(b'"', len(utf8) - rest.size) < 0:
        return True
    ends = rf"\x{ord(separator):02x}\r\n"
    cell = rf'(?:"(?:[^"]|"")*"|[^"{ends}]*)'
    offsets = pa.array([0, rest.size], pa.int32()).buffers()[1]
    whole = pa.Array.from_buffers(pa.binary(), 1, [None, offsets, rest])
    return pc.match_substring_regex(whole, rf"\A{cell}(?:[{ends}]{cell})*\z")[0].as_py()


def _arrow_batches(rest: pa.Buffer, separator: str, width: int) -> Iterator[Batch]:
    names = [str(index) for index in range(width)]
    with pyarrow.csv.open_csv(
        pa.BufferReader(rest),
        pyarrow.csv.ReadOptions(column_names=names, block_size=2 * MAX_LINE_LENGTH, use_threads=False),
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string())), check_utf8=False
        ),
    ) as batches:
        for batch in batches:
            yield batch.columns
