"""Data sets to and from pandas, which is loaded only when one of these is called."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pgm_core.arrays import Integers
from pgm_core.errors import InputError, check_type
from pgm_core.models.variables import States, declared_states, distinct_names, recoded


def read_frame(
    frame: pd.DataFrame, states: Mapping[str, Iterable[object]] | None
) -> tuple[States, dict[str, Integers]]:
    """Each column's states, and its cells as positions among them."""
    check_type("frame", frame, pd.DataFrame)
    check_type("states", states, dict, Mapping, type(None))
    if frame.columns.empty:
        raise InputError("A data set needs at least one column. Add one to the data frame.")
    names = distinct_names("column", map(str, frame.columns))
    columns = {
        name: _encode(name, column, (states or {}).get(name))
        for name, (_, column) in zip(names, frame.items(), strict=True)
    }
    return {name: columns[name][0] for name in names}, {name: columns[name][1] for name in names}


def categorical_frame(states: States, codes: Mapping[str, Integers]) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Categorical.from_codes(codes[name], pd.Index(states[name])) for name in states})


def _encode(name: str, column: "pd.Series[Any]", states: Iterable[object] | None) -> tuple[tuple[str, ...], Integers]:
    if states is None or isinstance(column.dtype, pd.CategoricalDtype):
        categorical = pd.Categorical(column)
        codes, values = categorical.codes, categorical.categories.array
    else:  # the order is given, and pandas is slow to sort
        codes, values = column.array.factorize()
    if (codes < 0).any():
        raise InputError(
            f"Column {name} has an empty cell in row {np.argmin(codes) + 1}. Fill it with a state such as "
            "'missing'. If pandas read a state such as None or NA as empty, pass it keep_default_na=False."
        )
    found = tuple(map(str, values.tolist()))
    declared = declared_states(name, dict.fromkeys(found) if states is None else states)
    return declared, recoded(name, codes, found, declared)
