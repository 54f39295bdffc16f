"""From a file to a data set in three steps: read the cells, plan what they mean, apply the plan.

>>> raw = parse_table(b"Class survey\\n\\nSmoker;Sport\\nYes;run\\nyes;\\nYes;swim\\nNo;run\\n", "survey.csv")
>>> plan = plan_table(raw)
>>> plan.header_row, plan.columns[0].notes[1]
(3, "The spellings 'Yes', 'yes' are merged into 'Yes'.")
>>> apply_plan(raw, plan).states
{'Smoker': ('No', 'Yes'), 'Sport': ('run', 'swim', 'missing')}
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pgm_core.errors import InputError, check_known, check_type
from pgm_core.formats.cells import RawColumn, RawTable, check_table_size
from pgm_core.formats.columns import AS_WRITTEN, ColumnChoice, ColumnPlan, plan_column
from pgm_core.formats.content import blaming, check_content, looks_like, misnamed, read_bytes, suffix_of
from pgm_core.formats.delimited import read_delimited
from pgm_core.formats.escaping import AS_IS, unescape
from pgm_core.formats.kinds import SEPARATORS, TABLE, WORKBOOK
from pgm_core.formats.layout import ends_in_totals, find_header, has_no_header, is_row_of_units
from pgm_core.formats.workbook import read_workbook
from pgm_core.models.dataset import Dataset
from pgm_core.models.variables import declared_states

DeclaredStates = Mapping[str, Iterable[object]]


@dataclass(frozen=True)
class TablePlan:
    """Every decision about a table. `notes` tells those about the whole table in sentences."""

    separator: str | None
    sheet: str | None
    header_row: int  # as the file numbers its rows; 0 if there is no header
    skip_units_row: bool  # the row below the header
    skip_last_row: bool
    rows: range  # the observations, as positions in the raw columns
    n_rows: int  # after any with empty cells are dropped
    columns: tuple[ColumnPlan, ...]
    notes: tuple[str, ...]


def read_table(path: str | PathLike[str], states: DeclaredStates | None = None) -> Dataset:
    """Read a CSV, TSV or xlsx file with the default plan. A column named in `states` gets exactly those states."""
    check_type("states", states, dict, Mapping, type(None))
    raw = parse_table(read_bytes(path), Path(path).name)
    return apply_plan(raw, plan_table(raw, states=states))


def parse_table(content: bytes, file_name: str, *, sheet: str | None = None, separator: str | None = None) -> RawTable:
    """Read the cells of a file's bytes. This is the slow step, so keep its result while plans change."""
    with blaming(file_name):
        check_content(content)
        found = looks_like(content)
        if suffix_of(file_name) in (".xlsx", ".xlsm"):
            if found not in (WORKBOOK, None):
                raise misnamed(found, "an Excel workbook (.xlsx)")
            return read_workbook(content, file_name, sheet)
        if found not in (TABLE, None):
            raise misnamed(found, TABLE)
        if separator is not None:
            check_known("separator", separator, SEPARATORS)
        return read_delimited(content, file_name, separator)


def plan_table(
    raw: RawTable,
    *,
    header_row: int | None = None,
    skip_units_row: bool | None = None,
    skip_last_row: bool | None = None,
    choices: Mapping[str, ColumnChoice] | None = None,
    states: DeclaredStates | None = None,
) -> TablePlan:
    """Take every decision that is not given. `choices` and `states` go by column name."""
    choices, states = choices or {}, states or {}
    with blaming(raw.file_name):
        header_row, start = _header(raw, header_row)
        if skip_units_row is None:
            skip_units_row = header_row > 0 and is_row_of_units(raw.top, start)
        if skip_last_row is None:
            skip_last_row = ends_in_totals(raw, start)
        rows = range(start + skip_units_row, len(raw.columns[0].codes) - skip_last_row)
        if not rows:
            raise InputError(f"The table has no rows below its header in row {header_row}. Add some observations.")
        notes = _layout_notes(raw, header_row, start, skip_units_row, skip_last_row)
        named = _named_columns(raw, raw.top[start - 1].cells if header_row else (), rows, notes)
        check_table_size(len(rows), len(named))
        for name in choices:
            check_known("column", name, named)
        columns = []
        for name, (position, is_as_is) in named.items():
            choice = choices.get(name, ColumnChoice())
            if is_as_is:
                choice = replace(AS_WRITTEN, **{key: value for key, value in vars(choice).items() if value is not None})
            declared = declared_states(name, states[name]) if name in states else None
            column = _observed(raw, position, rows)
            columns.append(plan_column(name, position, column, choice, separator=raw.separator, declared=declared))
    complete = _complete_rows(raw, rows, columns)
    n_rows = len(rows) if complete is None else int(np.count_nonzero(complete))
    notes.append(f"Rows used: {n_rows:,} of {len(rows):,}.")
    return TablePlan(
        raw.separator, raw.sheet, header_row, skip_units_row, skip_last_row, rows, n_rows, tuple(columns), tuple(notes)
    )


def apply_plan(raw: RawTable, plan: TablePlan) -> Dataset:
    """The data set that a plan for this table describes."""
    kept = [column for column in plan.columns if column.keep]
    with blaming(raw.file_name):
        if not kept:
            first = plan.columns[0]
            raise InputError(f"No column is kept. {first.name}: {first.notes[0]} Keep one, or check the separator.")
        if not plan.n_rows:
            raise InputError("Every row has an empty cell and is dropped. Read empty cells as a state instead.")
    complete = _complete_rows(raw, plan.rows, kept)
    data = Dataset(
        {column.name: column.states for column in kept},
        {column.name: column.state_of_text.take(_observed(raw, column.position, plan.rows).codes) for column in kept},
    )
    return data if complete is None else data.take(complete)


def _header(raw: RawTable, header_row: int | None) -> tuple[int, int]:
    """The header's row number, and the position of the first observation."""
    numbers = [row.number for row in raw.top]
    if header_row in numbers:
        return header_row, numbers.index(header_row) + 1
    if header_row:
        raise InputError(
            f"Row {header_row} cannot be the header. Choose a row from {numbers[0]} to {numbers[-1]} that is not "
            "empty, or 0 for no header."
        )
    found = find_header(raw.top)
    return (0, found) if header_row == 0 or has_no_header(raw.top, found) else (numbers[found], found + 1)


def _layout_notes(raw: RawTable, header_row: int, start: int, skip_units_row: bool, skip_last_row: bool) -> list[str]:
    if raw.separator:
        notes = [f"Cells are separated by {SEPARATORS[raw.separator]}."]
    else:
        notes = [f"The sheet {raw.sheet!r} is read" + (f", one of {len(raw.sheets)}." if raw.sheets[1:] else ".")]
    notes.append(f"Row {header_row} is the header." if header_row else "No row is a header: the columns are numbered.")
    if start > bool(header_row):
        notes.append(f"Everything above row {header_row or raw.top[start].number} is read as a title, and skipped.")
    if skip_units_row:
        notes.append("The row below the header is read as a row of units, and skipped.")
    if skip_last_row:
        notes.append("The last row is read as a row of totals, and skipped.")
    return notes


def _named_columns(
    raw: RawTable, header: tuple[str, ...], rows: range, notes: list[str]
) -> dict[str, tuple[int, bool]]:
    """Each column's name, its position, and whether it is marked to be read as it is."""
    named: dict[str, tuple[int, bool]] = {}
    taken = set(map(unescape, header))
    for position in range(len(raw.columns)):
        cell = header[position] if position < len(header) else ""
        if not cell and not _observed(raw, position, rows).codes.any():
            continue
        name = wanted = unescape(cell.removesuffix(AS_IS)) if cell else f"Column {position + 1}"
        copy = 1
        while name in named or (name in taken and (copy > 1 or not cell)):
            copy += 1
            name = f"{wanted} ({copy})"
        if header and (copy > 1 or not cell):
            notes.append(f"Column {position + 1} has no name of its own, and is called {name!r}.")
        named[name] = position, cell.endswith(AS_IS)
    return named


def _observed(raw: RawTable, position: int, rows: range) -> RawColumn:
    texts, codes = raw.columns[position]
    return RawColumn(texts, codes[rows.start : rows.stop])


def _complete_rows(raw: RawTable, rows: range, columns: Iterable[ColumnPlan]) -> NDArray[np.bool_] | None:
    """Which rows stay, or None if no column drops any."""
    filled = [_observed(raw, column.position, rows).codes > 0 for column in columns if column.drop_missing]
    return np.logical_and.reduce(filled) if filled else None
