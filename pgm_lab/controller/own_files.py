"""Taking in a visitor's files and edits. One that cannot be used changes nothing."""

from collections.abc import Mapping
from functools import partial

import numpy as np

import pgm_core as pgm
from pgm_core.arrays import Floats
from pgm_lab.controller.events import DraftTable, FileEvent, ReadTableAgain, SendFile, SetParents, SetTable, UndoEdit
from pgm_lab.editor import with_parents_if_small
from pgm_lab.parts.truth import BOUND_TO_TRUTH, NETWORK, OWN
from pgm_lab.running.runner import Scheduler
from pgm_lab.settings.values import Changes
from pgm_lab.uploads import Uploads


def apply_to_uploads(event: FileEvent, uploads: Uploads, scheduler: Scheduler) -> Changes:
    """Return the settings that change with it, or raise `InputError`."""
    match event:
        case SendFile("network", file_name, content):
            from pgm_core.formats.files import parse_network

            return adopt(scheduler.read_file(partial(parse_network, content, file_name)), file_name, uploads)
        case SendFile("table", file_name, content):
            return _read_table(content, file_name, {}, uploads, scheduler)
        case ReadTableAgain(options) if uploads.table:
            return _read_table(uploads.table_file, uploads.table.file_name, options, uploads, scheduler)
        case SetParents(variable, parents) if uploads.network:
            edited = with_parents_if_small(uploads.network, variable, parents)
            uploads.replace_network(edited, uploads.network_name, _drafts_without(variable, uploads))
        case SetTable(variable, rows) if uploads.network:
            edited = pgm.with_table(uploads.network, variable, rows)
            uploads.replace_network(edited, uploads.network_name, _drafts_without(variable, uploads))
        case DraftTable(variable, None) if uploads.network:
            uploads.replace_network(uploads.network, uploads.network_name, _drafts_without(variable, uploads))
        case DraftTable(variable, rows):
            uploads.drafts = {**uploads.drafts, variable: np.array(rows, dtype=float)}
        case UndoEdit():
            uploads.undo()
    return {}


def adopt(network: pgm.Network, name: str, uploads: Uploads) -> Changes:
    """Make a network the visitor's own, and the truth of every lab."""
    uploads.replace_network(network, name, {})
    uploads.n_networks += 1
    return {**dict.fromkeys(BOUND_TO_TRUTH), NETWORK.name: OWN}


def _drafts_without(variable: str, uploads: Uploads) -> dict[str, Floats]:
    return {name: rows for name, rows in uploads.drafts.items() if name != variable}


def _read_table(
    content: bytes, file_name: str, options: Mapping[str, str], uploads: Uploads, scheduler: Scheduler
) -> Changes:
    from pgm_core.formats.tables import parse_table, plan_table
    from pgm_lab.labs.your_data.decisions import FOR_A_NEW_TABLE

    table = scheduler.read_file(partial(parse_table, content, file_name, **options))
    plan_table(table)
    uploads.table, uploads.table_file, uploads.reading = table, content, None
    return FOR_A_NEW_TABLE
