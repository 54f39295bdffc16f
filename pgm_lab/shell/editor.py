"""Editing the visitor's own network: a variable's parents, and its table."""

import itertools
import math
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

import pgm_core as pgm
from pgm_core.arrays import as_rows
from pgm_core.formats.files import network_bytes
from pgm_lab.shell.sidebar import as_text
from pgm_lab.shell.state import visitor

MAX_EDITED_CELLS = 20_000


def edit_variable(network: pgm.Network, variable: str) -> None:
    """Widgets are keyed by the network's content, so they start afresh after each change."""
    version = f"{network.fingerprint[:12]}-{network.variables.index(variable)}"
    others = [name for name in network.variables if name != variable]
    help = "A new parent changes nothing until you edit the table. To reverse an edge, remove it first."
    parents = st.multiselect("Its parents", others, network.dag.parents[variable], key=f"parents-{version}", help=help)
    if set(parents) != set(network.dag.parents[variable]):
        if math.prod(len(network.states[name]) for name in [*parents, variable]) > max(
            MAX_EDITED_CELLS, network.tables[variable].size
        ):
            st.error(f"That table would have over {MAX_EDITED_CELLS:,} cells. Choose fewer parents.")
        else:
            _apply(lambda: pgm.with_parents(network, variable, parents))
    if network.tables[variable].size > MAX_EDITED_CELLS:
        st.info(f"This table has over {MAX_EDITED_CELLS:,} cells, too many to edit here.")
        return

    frame = table_frame(network, variable)
    given, columns = network.dag.parents[variable], frame.columns[len(network.dag.parents[variable]) :]
    numbers = {
        name: st.column_config.NumberColumn(min_value=0, max_value=1, step=0.0001, required=True) for name in columns
    }
    with st.form(f"table-{version}", border=False):
        edited = st.data_editor(
            frame,
            hide_index=True,
            disabled=list(frame.columns[: len(given)]),
            column_config=numbers,
            height=min(300, 35 * len(frame) + 38),
        )
        if st.form_submit_button("Save the table", help="Each row must sum to 1."):
            _apply(lambda: pgm.with_table(network, variable, np.array(edited[columns], dtype=float)))


def table_frame(network: pgm.Network, variable: str) -> pd.DataFrame:
    """A column for each parent, then one for each state."""
    given = network.dag.parents[variable]
    frame = pd.DataFrame(
        itertools.product(*(network.states[name] for name in given)), columns=[f"given {name}" for name in given]
    )
    columns = [f"P({state})" for state in network.states[variable]]
    frame[columns] = as_rows(network.tables[variable])
    return frame


def download_buttons(network: pgm.Network) -> None:
    with st.container(horizontal=True):
        for suffix in ("bif", "xmlbif"):
            st.download_button(
                suffix.upper(),
                partial(network_bytes, network, suffix),
                f"network.{suffix}",
                icon=":material/download:",
                on_click="ignore",
                help="Download this network.",
            )


def _apply(edit: Callable[[], pgm.Network]) -> None:
    try:
        visitor().uploads.network = edit()
    except pgm.InputError as error:
        st.error(as_text(str(error)))
    else:
        st.rerun()
