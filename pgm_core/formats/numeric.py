"""Numbers as people type them, and bins that hold about equally many rows."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pgm_core.arrays import Floats, Integers

_DIGIT = re.compile(r"\d")
_PLAIN = r"^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?$"
_GROUPED = r"^[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}']\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?$"
_NEARLY_A_NUMBER = "^[^A-Za-z]*[0-9０-９]"  # Unicode classes would take longer to compile than to run
_UNIT = r"\d\s*(?P<unit>[A-Za-zμ°][A-Za-zμ°/]{0,9})$"
_RESPELLINGS = {
    r"^[$€£]\s*|\s*[$€£%]$": "",
    "−": "-",
    r"^\([$€£]?([\d.,]+)\)$": r"-\1",  # how accountants write a loss
    r"^([\d.,]+)-$": r"-\1",
    r" (\d{3})": r"'\1",
}


def read_decimals(texts: pa.StringArray, *, separator: str | None, mark: str | None = None) -> tuple[Floats, str]:
    """Each text's number, or NaN, and the decimal mark: the given one, or else the one that fits more of the texts.

    1,234 fits both. The comma is then the decimal mark only if semicolons separate the cells.
    """
    if len(texts) < 100 and not _DIGIT.search("".join(texts.to_pylist())):  # a few words: Arrow's set-up costs more
        return np.full(len(texts), np.nan), mark or "."
    is_plain = pc.match_substring_regex(texts, _PLAIN)
    if (
        mark != ","
        and not pc.any(pc.match_substring_regex(texts.filter(pc.invert(is_plain)), _NEARLY_A_NUMBER)).as_py()
    ):
        return _floats(texts, is_plain), "."
    texts = _without_decoration(texts)
    other = {".": ",", ",": "."}
    fits = {own: pc.match_substring_regex(texts, _GROUPED.format(mark=own, group=other[own])) for own in other}
    if mark is None:
        has_commas = pc.any(pc.and_(fits[","], pc.match_substring(texts, ","))).as_py()
        lead = fits[","].true_count - fits["."].true_count
        mark = "," if lead > 0 or (lead == 0 and has_commas and separator == ";") else "."
    for old, new in ((other[mark], ""), ("'", ""), (mark, ".")):
        texts = pc.replace_substring(texts, old, new)
    return _floats(texts, fits[mark]), mark


def bin_edges(numbers: Floats, counts: Integers, n_bins: int) -> tuple[float, ...]:
    """Where each bin after the first begins. Equal numbers share a bin, so ties can leave fewer bins."""
    order = np.argsort(numbers)
    numbers, n_up_to = numbers[order], counts[order].cumsum()
    starts = np.flatnonzero(numbers[1:] > numbers[:-1]) + 1
    n_below = n_up_to[starts - 1]
    edges: list[float] = []
    n_binned = 0
    for n_left in range(n_bins, 1, -1):  # share out what is left, so that one common value costs only one bin
        if not starts.size:
            break
        best = int(np.argmin(np.abs(n_below - (n_binned + (n_up_to[-1] - n_binned) / n_left))))
        edges.append(_shortest_between(float(numbers[starts[best] - 1]), float(numbers[starts[best]])))
        n_binned, starts, n_below = n_below[best], starts[best + 1 :], n_below[best + 1 :]
    return tuple(edges)


def bin_names(edges: Sequence[float]) -> list[str]:
    """
    >>> bin_names([18, 40.5])
    ['under 18', '18 to under 40.5', '40.5 or more']
    """
    if not edges:
        return ["any number"]
    ends = [repr(float(edge)).removesuffix(".0") for edge in edges]
    return [f"under {ends[0]}", *(f"{low} to under {high}" for low, high in pairwise(ends)), f"{ends[-1]} or more"]


def _without_decoration(texts: pa.StringArray) -> pa.StringArray:
    """Leave only digits, signs and marks. A unit goes only if no text has another: 5 kg is not 5 g."""
    texts = pc.utf8_normalize(texts, "NFKC")  # wide digits and no-break spaces
    units = pc.extract_regex(texts, _UNIT).drop_null().field("unit").unique()
    if len(units) == 1:
        texts = pc.replace_substring_regex(texts, rf"(\d)\s*{units[0].as_py()}$", r"\1")
    for pattern, plain in _RESPELLINGS.items():
        texts = pc.replace_substring_regex(texts, pattern, plain)
    return texts


def _floats(texts: pa.StringArray, is_number: pa.BooleanArray) -> Floats:
    numbers = pc.if_else(is_number, texts, "nan").cast(pa.float64()).to_numpy()
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _shortest_between(below: float, first: float) -> float:
    """The number with the fewest digits that splits the rows in the same place."""
    middle = below / 2 + first / 2
    rounded = (float(f"{number:.{digits}g}") for digits in range(1, 17) for number in (first, middle))
    return next((edge for edge in rounded if below < edge <= first), first)
