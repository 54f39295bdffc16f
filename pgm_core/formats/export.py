"""Samples and results as CSV that is safe to open in a spreadsheet, and that `read_table` reads back unchanged."""

import codecs
import io
import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from pgm_core.formats.cells import RawColumn
from pgm_core.formats.columns import ColumnChoice, plan_column
from pgm_core.formats.escaping import AS_IS, escape
from pgm_core.models.dataset import Dataset


def table_bytes(table: Dataset | pd.DataFrame) -> bytes:
    """A data set or a data frame as CSV. A frame's index is written only if it has a name.

    >>> print(table_bytes(pd.DataFrame({"model": ["=1+1"], "score": [-2.5]})).decode("utf-8-sig"), end="")
    "model","score"
    "'=1+1",-2.5
    """
    if isinstance(table, Dataset):
        columns = [_variable(table, name) for name in table.variables]
    else:
        frame = table.reset_index(allow_duplicates=True) if any(table.index.names) else table
        columns = [(escape(str(name)), _results(column)) for name, column in frame.items()]
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)  # without it, Excel garbles accents
    pyarrow.csv.write_csv(pa.table([cells for _, cells in columns], names=[name for name, _ in columns]), file)
    return file.getvalue()


def _variable(data: Dataset, name: str) -> tuple[str, pa.Array]:
    """A column's header and cells. The header is marked if the reader would otherwise change the column."""
    states, codes = data.states[name], data.codes[name]
    texts = pa.array(["", *map(escape, states)])
    plan = plan_column(name, 0, RawColumn(texts, codes.astype(np.int32) + 1), ColumnChoice())
    is_changed = not plan.keep or plan.binned or (plan.merge_spellings and plan.spellings)
    looks_like_data = name in states or re.fullmatch(r"[-\d.,]+", name)
    mark = AS_IS if (is_changed and len(data)) or looks_like_data or name.endswith(AS_IS) else ""
    return escape(name) + mark, pa.DictionaryArray.from_arrays(codes, texts[1:])


def _results(column: "pd.Series[Any]") -> pa.Array:
    if column.dtype.kind in "iuf":
        return pa.array(column)
    gaps = column.isna()
    return pa.array(
        [None if gap or cell == "" else escape(str(cell)) for cell, gap in zip(column, gaps, strict=True)], pa.string()
    )
