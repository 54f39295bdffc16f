"""Drawing a network's editor: a variable's parents, and its table."""

import itertools
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

import pgm_core as pgm
from pgm_core.arrays import as_rows
from pgm_lab.controller.dialogs import Offer, file_of
from pgm_lab.controller.events import Adopt, SetParents, SetTable
from pgm_lab.controller.screens import Field
from pgm_lab.editor import MAX_EDITED_CELLS, NetworkEditor
from pgm_lab.markdown import as_text
from pgm_lab.shell.session import send
from pgm_lab.shell.widgets import draw_field, draw_offer, show_in_widget


def draw_editor(editor: NetworkEditor, problem: str) -> None:
    if editor.copy:
        st.markdown(
            "Upload a BIF, XMLBIF, Hugin NET or GeNIe XDSL file in the sidebar, or change this network's edges "
            "and tables."
        )
        st.button(editor.copy.label, type="primary", help=editor.copy.help, on_click=send, args=(Adopt(),))
        st.markdown(f"The table of **{as_text(editor.variable)}**. Click another variable to see its own.")
        st.dataframe(_table_frame(editor.network, editor.variable), hide_index=True)
    else:
        draw_field(Field(editor.choice, editor.variable))
        _edit_parents(editor)
        if editor.is_too_large:
            st.info(f"This table has over {MAX_EDITED_CELLS:,} cells, too many to edit here.")
        else:
            _edit_table(editor)
        if problem:
            st.error(problem)
        st.caption("The server keeps your network for a few hours at most. Download it to keep it for good.")
    with st.container(horizontal=True):
        for ending in ("bif", "xmlbif"):
            draw_offer(Offer(ending.upper(), f"network.{ending}", partial(file_of, lambda: editor.network, ending)))


def _edit_parents(editor: NetworkEditor) -> None:
    show_in_widget("parents", list(editor.parents))
    st.multiselect(
        "Its parents",
        [name for name in editor.network.variables if name != editor.variable],
        key="parents",
        help="A new parent changes nothing until you edit the table. To reverse an edge, remove it first.",
        on_change=lambda: send(SetParents(editor.variable, st.session_state.parents)),
    )


def _edit_table(editor: NetworkEditor) -> None:
    """The form is keyed by the network's content, so it starts afresh after each change."""
    network, n_parents = editor.network, len(editor.parents)
    frame = _table_frame(network, editor.variable)
    given, columns = frame.columns[:n_parents], frame.columns[n_parents:]
    chance = st.column_config.NumberColumn(min_value=0, max_value=1, step=0.0001, required=True)
    with st.form(f"table-{network.fingerprint[:12]}-{network.variables.index(editor.variable)}", border=False):
        edited = st.data_editor(
            frame,
            hide_index=True,
            disabled=list(given),
            column_config=dict.fromkeys(columns, chance),
            height=min(300, 35 * len(frame) + 38),
        )
        if st.form_submit_button("Save the table", help="Each row must sum to 1."):
            send(SetTable(editor.variable, np.array(edited[columns], dtype=float)))
            st.rerun()


def _table_frame(network: pgm.Network, variable: str) -> pd.DataFrame:
    """A column for each parent, then one for each state."""
    given = network.dag.parents[variable]
    frame = pd.DataFrame(
        itertools.product(*(network.states[name] for name in given)), columns=[f"given {name}" for name in given]
    )
    columns = [f"P({state})" for state in network.states[variable]]
    frame[columns] = as_rows(network.tables[variable])
    return frame
