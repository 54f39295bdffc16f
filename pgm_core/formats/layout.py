"""Where the observations are in a sheet: which row is the header, and whether the last row only adds the others up."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pgm_core.formats.cells import RawTable, Row
from pgm_core.formats.numeric import read_decimals

_NUMBER = re.compile(r"[-+]?[\d.,]*\d")
_TOTAL = re.compile(r"(?i)(?:grand )?(?:totals?|sum|summe|gesamt):?")


def find_header(top: Sequence[Row]) -> int:
    """The header's position among the top rows. Titles above it fill fewer cells, or stand apart."""
    widths = [_n_filled(row) for row in top]
    usual = statistics.median_high(widths)
    occurrences = _occurrences(top)
    header = next(index for index, width in enumerate(widths) if 2 * width > usual)
    for index in range(header + 1, min(20, len(top) - 1)):
        above, row, below = top[index - 1 : index + 2]
        if not _has_names(above, occurrences) and widths[index - 1] >= usual:
            break  # the observations have begun
        stands_apart = row.number - above.number > below.number - row.number
        is_wider = widths[index] > widths[header] or (widths[index] == widths[header] and stands_apart)
        if is_wider and widths[index] >= usual and _has_names(row, occurrences):
            header = index
    return header


def has_no_header(top: Sequence[Row], header: int) -> bool:
    """Whether the row that should be the header is an observation: its cells recur below, or are measurements."""
    occurrences = _occurrences(top)
    return all(
        occurrences[column, cell] > 1 or re.fullmatch(r"-?\d+[.,]\d+", cell)
        for column, cell in enumerate(top[header].cells)
        if cell
    )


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


def _occurrences(top: Sequence[Row]) -> Counter[tuple[int, str]]:
    return Counter(cell for row in top for cell in enumerate(row.cells))


def _has_names(row: Row, occurrences: Counter[tuple[int, str]]) -> bool:
    """A name is no number, and does not recur in its column."""
    return not any(
        occurrences[column, cell] > 1 or _NUMBER.fullmatch(cell) for column, cell in enumerate(row.cells) if cell
    )
