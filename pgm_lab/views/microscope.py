"""One variable's table up close: what was counted, what was learned from it, and what is true."""

import itertools
from collections.abc import Sequence

import numpy as np

import pgm_core as pgm
from pgm_core.evaluation.likelihood import ZeroCell
from pgm_core.learning.parameters import estimate_table
from pgm_lab.panels.graph import Node
from pgm_lab.panels.table import Cell, Sheet
from pgm_lab.units import counted

MAX_ROWS = 48
LEGEND = "estimate (bar), count, true value (tick)"


def table_sheet(family: Sequence[str], train: pgm.Dataset, strength: float, truth: pgm.Network | None) -> Sheet:
    """A row per configuration of the parents. Each cell has the estimate as a bar, and the truth as a tick."""
    *parents, child = family
    n_states = len(train.states[child])
    counts = train.counts(family).reshape(-1, n_states)
    totals = counts.sum(axis=1)
    estimate = estimate_table(counts / len(train), strength / len(train))
    true_joint = truth.marginal(family).reshape(-1, n_states) if truth else np.zeros(counts.shape)
    true_table = estimate_table(true_joint, 0)
    ruled_out = np.where(estimate == 0, true_joint, 0)

    # Of a long table: the row behind an infinite loss, then those that matter most.
    worst = int(ruled_out.max(axis=1).argmax()) if ruled_out.any() else None
    importance = (true_joint if truth else counts).sum(axis=1) + len(train) * (np.arange(len(counts)) == worst)
    shown = sorted(np.argsort(-importance, kind="stable")[:MAX_ROWS].tolist())

    def cell(row: int, state: int) -> Cell:
        true = float(true_table[row, state]) if true_joint[row].any() else None
        seen = f"{counts[row, state]:,}/{totals[row]:,}" if totals[row] else "no data"
        return Cell(
            _probability(estimate[row, state]),
            note=seen + ("" if true is None else f", true {_probability(true)}"),
            bar=round(float(estimate[row, state]), 3),
            tick=None if true is None else round(true, 3),
            role="train" if counts[row].any() else "guide",
            tone="alarm" if ruled_out[row, state] else "" if totals[row] else "muted",
        )

    configurations = list(itertools.product(*(train.states[parent] for parent in parents)))
    rows: list[list[Cell | str]] = [
        [
            *configurations[row],
            *(cell(row, state) for state in range(n_states)),
        ]
        for row in shown
    ]
    caption = f"{counted(len(counts), 'row')}, {np.sum(totals == 0):,} with no data"
    caption += f"; the {MAX_ROWS} that matter most are shown." if len(counts) > MAX_ROWS else "."
    caption += "" if worst is None else " A red cell is called impossible, but happens."
    header = [*parents, *(f"P({state})" for state in train.states[child])]
    return Sheet(header, rows, caption, None if worst is None else shown.index(worst))


def selectable(variables: Sequence[str], selected: str) -> dict[str, Node]:
    """Nodes that open their table when clicked, and close it when clicked again."""
    nodes = {name: Node(changes={"variable": name}) for name in variables}
    return nodes | ({selected: Node(["selected"], changes={"variable": ""})} if selected else {})


def cause(cell: ZeroCell | None) -> str:
    """Why a loss is infinite, as the end of a sentence."""
    if cell is None:
        return ""
    given = ", ".join(f"{parent} = {state}" for parent, state in cell.parent_states.items())
    event = f"{cell.variable} = {cell.state}{given and ' with '}{given}"
    return f"no training row has {event}, so the model calls that impossible"


def _probability(value: float) -> str:
    """Only an impossible event reads as 0, and only a certain one as 1."""
    if value in (0, 1):
        return f"{value:.0f}"
    return "<0.01" if value < 0.005 else ">0.99" if value >= 0.995 else f"{value:.2f}"
