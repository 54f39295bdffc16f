"""The cells of an Excel workbook.

openpyxl streams a sheet row by row. Faster readers allocate the rectangle around all cells at once, which two cells
far apart make larger than any memory.
"""

import datetime
import io
import itertools
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from pgm_core.errors import InputError, TooLargeError, check_known
from pgm_core.formats.cells import (
    MAX_TABLE_CELLS,
    N_TOP_ROWS,
    RawTable,
    Row,
    check_table_size,
    collect_columns,
    in_batches,
    trimmed,
)
from pgm_core.formats.content import MAX_FILE_BYTES

MAX_EXPANSION = 100  # real sheets unpack to about 10 times their size
_EXCEL_ROWS = 2**20


def read_workbook(content: bytes, file_name: str, sheet: str | None) -> RawTable:
    """Read the named sheet, or else the visible sheet whose top rows hold the most cells."""
    import openpyxl  # slow to import, and seldom needed

    try:
        _check_archive(content)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles and charts
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
            sheets = {page.title: page for page in book.worksheets}
            if sheet is None:
                visible = [name for name in sheets if sheets[name].sheet_state == "visible"]
                sheet = max(visible or sheets, key=lambda name: _n_top_cells(sheets[name]))
            check_known("sheet", sheet, sheets)
            rows = _rows(sheets[sheet])
            top = tuple(itertools.islice(rows, N_TOP_ROWS))
            columns = collect_columns(in_batches(itertools.chain(top, rows)))
    except InputError:
        raise
    except Exception as error:  # damage surfaces as whatever the zip, XML or openpyxl code happens to raise
        raise InputError(
            "The workbook is damaged or cut short, or is not an Excel workbook. Save it again as .xlsx or as CSV."
        ) from error
    return RawTable(file_name, columns, top, sheet=sheet, sheets=tuple(sheets))


def _check_archive(content: bytes) -> None:
    """Refuse before the slow reading. zipfile never unpacks more than the size that a member declares."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > min(MAX_FILE_BYTES, max(2**22, MAX_EXPANSION * len(content))):
            raise TooLargeError(
                f"The workbook unpacks to {unpacked / 2**20:,.0f} MB. The limit is {MAX_FILE_BYTES // 2**20} MB, and "
                f"{MAX_EXPANSION} times the file's size. Save the sheet as CSV."
            )
        for name in archive.namelist():
            if "worksheets/" in name:
                with archive.open(name) as member:
                    pieces = iter(lambda: member.read(2**20), b"")
                    n_rows = sum(piece.count(b"</v></c></row>") + piece.count(b"</is></c></row>") for piece in pieces)
                check_table_size(n_rows - N_TOP_ROWS, 1)


def _n_top_cells(sheet: Any) -> int:
    return sum(len(row) - row.count(None) for row in itertools.islice(_values(sheet), N_TOP_ROWS))


def _values(sheet: Any) -> Iterator[tuple[object, ...]]:
    sheet.reset_dimensions()  # some programs declare a wrong size, and cells outside it would be lost
    return sheet.iter_rows(values_only=True)


def _rows(sheet: Any) -> Iterator[Row]:
    n_cells = 0
    for number, values in enumerate(_values(sheet), start=1):
        n_cells += len(values)
        if number > _EXCEL_ROWS or n_cells > MAX_TABLE_CELLS:
            raise TooLargeError(
                f"The sheet spans more than {_EXCEL_ROWS:,} rows or {MAX_TABLE_CELLS:,} cells, counting empty ones. "
                "Copy the table to a new workbook."
            )
        if values.count(None) < len(values) and (row := trimmed(number, list(map(_text, values)))).cells:
            yield row


def _text(value: object) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"  # the digits that Excel keeps
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
    return str(value)
