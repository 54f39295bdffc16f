"""Taking in a visitor's file. A file that cannot be read changes nothing."""

from functools import partial

import streamlit as st

import pgm_core as pgm
from pgm_core.formats.delimited import SEPARATORS
from pgm_core.formats.files import NETWORK_SUFFIXES, parse_network
from pgm_core.formats.tables import TABLE_SUFFIXES, parse_table, plan_table
from pgm_lab import worker
from pgm_lab.shell.sidebar import as_text
from pgm_lab.shell.state import visitor
from pgm_lab.views.own_data import PART, TABLE
from pgm_lab.views.preview import PLAN_SETTINGS
from pgm_lab.views.truth import BOUND_TO_TRUTH, NETWORK, OWN


def adopt(network: pgm.Network, name: str) -> None:
    """Make a network the visitor's own, and the truth of every lab."""
    state = visitor()
    state.uploads.network, state.uploads.network_name = network, name
    state.change({**dict.fromkeys(BOUND_TO_TRUTH), NETWORK.name: OWN})


def network_uploader() -> None:
    state = visitor()
    file = st.file_uploader(
        "Upload a network", key="network-file", help=f"A file that ends in {', '.join(NETWORK_SUFFIXES)}."
    )
    if file and state.files_read.get("network") != file.file_id:
        try:
            adopt(worker.do(partial(parse_network, file.getvalue(), file.name), state.visit.progress), file.name)
        except pgm.InputError as error:
            st.error(as_text(str(error)))
        else:
            state.files_read["network"] = file.file_id


def table_uploader() -> None:
    state, uploads = visitor(), visitor().uploads
    file = st.file_uploader(
        "Upload a table",
        key="table-file",
        help=f"A file that ends in {', '.join(TABLE_SUFFIXES)}, with one observation a row.",
    )
    if not file:
        return
    box, read_before = st.empty(), uploads.table if state.files_read.get("table", "").startswith(file.file_id) else None
    options: dict[str, str | None] = {}
    if read_before and len(read_before.sheets) > 1:
        options["sheet"] = st.selectbox(
            "Sheet",
            read_before.sheets,
            index=None,
            placeholder=read_before.sheet,
            key=f"sheet-{file.file_id}",
            help="Which sheet to read.",
        )
    elif read_before and read_before.separator:
        options["separator"] = st.selectbox(
            "Separator",
            list(SEPARATORS),
            index=None,
            format_func=SEPARATORS.__getitem__,
            placeholder=SEPARATORS[read_before.separator],
            key=f"separator-{file.file_id}",
            help="What stands between cells.",
        )
    version = file.file_id + "".join(filter(None, options.values()))
    if state.files_read.get("table") == version:
        return
    try:
        table = worker.do(partial(parse_table, file.getvalue(), file.name, **options), state.visit.progress)
        plan_table(table)
    except pgm.InputError as error:
        box.error(as_text(str(error)))
        return
    uploads.table, uploads.reading, state.files_read["table"] = table, None, version
    state.change(
        {**dict.fromkeys([*PLAN_SETTINGS, *BOUND_TO_TRUTH, "column"]), TABLE.name: "own", PART.name: "preview"}
    )
    st.rerun()  # to offer the file's sheets or separators
