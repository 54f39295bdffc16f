"""An experiment's numbers as CSV, with the unit in each column's name."""

from pgm_core.records import Record
from pgm_lab.running.logbook import Logbook
from pgm_lab.units import Unit


def tables(logbook: Logbook) -> dict[str, Record]:
    """The records that have numbers to give, by a name for their file."""
    return {
        logbook.file_names.get(id(record), call.experiment.__name__): record
        for call, record in logbook.entries
        if isinstance(record, Record)
    }


def csv_with_units(record: Record, unit: Unit) -> bytes:
    from pgm_core.formats.export import table_bytes

    frame = record.to_frame()
    for name in record.units:
        frame[name] = unit(record.columns[name].astype(float))
    return table_bytes(frame.rename(columns={name: f"{name} ({unit.name})" for name in record.units}))
