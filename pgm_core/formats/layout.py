"""Where the observations are in a sheet: below titles, the header and any units, and above any row of totals."""

import math
import re
import statistics
from collections.abc import Sequence

import numpy as np

from pgm_core.formats.cells import RawTable, Row
from pgm_core.formats.escaping import AS_IS
from pgm_core.formats.numeric import read_decimals

_NUMBER = re.compile(r"[-+]?[\d.,]*\d")
_NOT_A_UNIT = re.compile(r"(?i).*\d{2}.*|[^a-z]*\d.*|n/?a|nan|null|none|missing|unknown|\?|#.*")
_MANY_NUMBERS = 12
_TOTAL = re.compile(r"(?i)(?:grand )?(?:totals?|sum|summe|gesamt):?")


def find_header(top: Sequence[Row]) -> int:
    """The header's position among the top rows. Titles above it fill fewer cells, or stand apart."""
    widths = [_n_filled(row) for row in top]
    usual = statistics.median_high(widths)
    header = next(index for index, width in enumerate(widths) if 2 * width > usual)
    for index in range(header + 1, min(20, len(top) - 1)):
        above, row, below = top[index - 1 : index + 2]
        if widths[index - 1] >= usual and not _has_names(above, top):
            break  # the observations have begun
        stands_apart = row.number - above.number > below.number - row.number
        is_wider = widths[index] > widths[header] or (widths[index] == widths[header] and stands_apart)
        if is_wider and widths[index] >= usual and _has_names(row, top) and not _has_names(below, top):
            header = index
    return header


def has_no_header(top: Sequence[Row], header: int) -> bool:
    """Whether the row that should be the header is an observation: its cells recur below, or are measurements."""
    return all(
        _recurs(cell, column, top) or re.fullmatch(r"-?\d+[.,]\d+", cell)
        for column, cell in enumerate(top[header].cells)
        if cell
    )


def is_row_of_units(top: Sequence[Row], index: int) -> bool:
    """Whether a row below the header holds only words such as kg, each above a column of measurements."""
    if len(top) <= index + _MANY_NUMBERS or any(cell.endswith(AS_IS) for cell in top[index - 1].cells):
        return False
    n_numbers = []
    for column, cell in enumerate(top[index].cells):
        if cell:
            below = {text for row in top[index + 1 :] for text in row.cells[column : column + 1] if text}
            if _NOT_A_UNIT.fullmatch(cell) or not all(map(_NUMBER.fullmatch, below)):
                return False
            n_numbers.append(len(below))
    return max(n_numbers) > _MANY_NUMBERS


def ends_in_totals(raw: RawTable, start: int) -> bool:
    """Whether the last row is labelled as a total, and holds the sum of some column."""
    label = next(column for column in raw.columns if column.codes[-1])
    if not _TOTAL.fullmatch(label.texts[label.codes[-1]].as_py()) or label.codes[-1] in label.codes[start:-1]:
        return False
    for texts, codes in raw.columns:
        numbers = read_decimals(texts, separator=raw.separator)[0][codes[start:]]
        above = numbers[:-1][~np.isnan(numbers[:-1])]
        if np.count_nonzero(above) > 1 and math.isclose(above.sum(), numbers[-1], rel_tol=1e-3):
            return True
    return False


def _n_filled(row: Row) -> int:
    """pandas and R leave the corner above their row labels empty: it counts as filled."""
    n_empty = row.cells.count("")
    return len(row.cells) - (0 if n_empty == 1 and not row.cells[0] else n_empty)


def _has_names(row: Row, top: Sequence[Row]) -> bool:
    """A name is no number, and does not recur in its column."""
    return not any(
        _NUMBER.fullmatch(cell) or _recurs(cell, column, top) for column, cell in enumerate(row.cells) if cell
    )


def _recurs(cell: str, column: int, top: Sequence[Row]) -> bool:
    return [row.cells[column] for row in top if column < len(row.cells)].count(cell) > 1
