"""Drawing a network's editor: a variable's parents, and its table."""

import itertools
import secrets
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from pgm_core.arrays import Floats
from pgm_lab.controller.dialogs import Offer, file_of
from pgm_lab.controller.events import Adopt, DraftTable, SetParents, SetTable, UndoEdit
from pgm_lab.controller.screens import Action, Field
from pgm_lab.editor import MAX_EDITED_CELLS, NetworkEditor
from pgm_lab.markdown import as_text
from pgm_lab.shell.session import send, session
from pgm_lab.shell.widgets import draw_action, draw_field, draw_offer, show_in_widget


def draw_editor(editor: NetworkEditor, problem: str) -> None:
    if editor.copy:
        st.markdown(
            "Upload a BIF, XMLBIF, Hugin NET or GeNIe XDSL file in the sidebar, or change this network's edges "
            "and tables."
        )
        st.button(editor.copy.label, type="primary", help=editor.copy.help, on_click=send, args=(Adopt(),))
        st.markdown(f"The table of **{as_text(editor.variable)}**. Click another variable to see its own.")
        st.dataframe(_table_frame(editor), hide_index=True)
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
    key = f"parents-{session().n_arrivals}"
    show_in_widget(key, list(editor.parents))
    st.multiselect(
        "Its parents",
        [name for name in editor.network.variables if name != editor.variable],
        key=key,
        help="A new parent changes nothing until you edit the table. To reverse an edge, remove it first.",
        on_change=lambda: send(SetParents(editor.variable, st.session_state[key])),
    )


def _edit_table(editor: NetworkEditor) -> None:
    """The grid holds changes to the frame that it began with. It begins afresh when the controller has other cells."""
    grid = st.session_state.get("grid")
    identity = editor.network.fingerprint, editor.variable
    if not (grid and grid.identity == identity and np.array_equal(grid.rows(), editor.rows, equal_nan=True)):
        grid = st.session_state.grid = _Grid(identity, _table_frame(editor), len(editor.parents))
    given, columns = grid.start.columns[: grid.n_given], grid.start.columns[grid.n_given :]
    chance = st.column_config.NumberColumn(min_value=0, max_value=1, format="%.10g", required=True)
    st.data_editor(
        grid.start,
        key=grid.key,
        hide_index=True,
        disabled=list(given),
        column_config=dict.fromkeys(columns, chance),
        height=min(265, 35 * len(grid.start) + 38),
        on_change=lambda: send(DraftTable(editor.variable, grid.rows())),
    )
    with st.container(horizontal=True):
        help = "Each row must sum to 1."
        st.button("Save the table", help=help, on_click=lambda: send(SetTable(editor.variable, grid.rows())))
        draw_action(
            Action("Discard", DraftTable(editor.variable, None) if editor.variable in editor.unsaved else None),
            "discard",
        )
        draw_action(Action("Undo", UndoEdit() if editor.can_undo else None), "undo")
    if editor.unsaved:
        st.warning(f"Typed, but not saved yet: the table of {as_text(', '.join(editor.unsaved))}.")


@dataclass(frozen=True)
class _Grid:
    identity: tuple[str, str]
    start: pd.DataFrame
    n_given: int
    key: str = field(default_factory=lambda: f"table-{secrets.token_hex(4)}")

    def rows(self) -> Floats:
        frame = self.start.copy()
        for row, cells in st.session_state.get(self.key, {}).get("edited_rows", {}).items():
            for column, value in cells.items():
                frame.loc[int(row), column] = value
        return frame.iloc[:, self.n_given :].to_numpy(dtype=float)


def _table_frame(editor: NetworkEditor) -> pd.DataFrame:
    """A column for each parent, then one for each state."""
    states, given = editor.network.states, editor.parents
    frame = pd.DataFrame(
        itertools.product(*(states[name] for name in given)), columns=[f"given {name}" for name in given]
    )
    frame[[f"P({state})" for state in states[editor.variable]]] = editor.rows
    return frame
