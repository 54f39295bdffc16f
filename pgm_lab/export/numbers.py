"""An experiment's numbers as CSV, with the unit in each column's name."""

import re
from typing import Any

import pandas as pd

import pgm_core as pgm
from pgm_core.formats.export import table_bytes
from pgm_lab.units import Unit
from pgm_lab.visit import Visit

_IN_NATS = re.compile(
    r"(?!.*(zero_one|hamming))(.*(loss|likelihood).*|kl|(structure|estimation)_error|regret|score|gain|penalty|aic|bic|bdeu)"
)


def tables(visit: Visit) -> dict[str, Any]:
    """The records that have numbers to give, by a name for their file."""
    named: dict[str, Any] = {}
    for call, record in visit.records:
        if (
            hasattr(record, "to_frame")
            and not isinstance(record, pgm.Dataset)
            and not any(record is other for other in named.values())
        ):
            stem = call.experiment.__name__
            named[stem if stem not in named else f"{stem}_{sum(name.startswith(stem) for name in named) + 1}"] = record
    return named


def in_nats(frame: pd.DataFrame) -> list[str]:
    """The columns that hold an amount of information. The rest are counts, shares and names."""
    return [name for name in frame.columns if _IN_NATS.fullmatch(str(name))]


def csv_with_units(record: Any, unit: Unit) -> bytes:
    frame = record.to_frame()
    columns = in_nats(frame)
    frame[columns] = unit(frame[columns].astype(float))
    return table_bytes(frame.rename(columns={name: f"{name} ({unit.name})" for name in columns}))
