"""One variable's table up close: what was counted, what was learned from it, and what is true."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

import pgm_core as pgm
from pgm_core.arrays import as_rows
from pgm_core.evaluation.estimate import TRACE
from pgm_core.evaluation.likelihood import ZeroCell
from pgm_core.learning.parameters import estimate_table, normalised
from pgm_core.models.variables import Family
from pgm_lab.panels.graph import Node
from pgm_lab.panels.table import Cell, Sheet
from pgm_lab.units import counted

MAX_ROWS = 48
LEGEND = "estimate (bar), count, true value (tick)"


def table_sheet(family: Family, train: pgm.Dataset, strength: float, truth: pgm.Network | None) -> Sheet:
    """A row per configuration of the parents. Each cell has the estimate as a bar, and the truth as a tick."""
    *parents, child = family
    counts = as_rows(train.counts(family))
    estimate = as_rows(estimate_table(train, family, strength))
    true_joint = as_rows(truth.marginal(family)) if truth else np.zeros(counts.shape)
    true_table, possible = normalised(true_joint).tolist(), (true_joint.sum(axis=1) > TRACE * true_joint.size).tolist()
    ruled_out = np.where(estimate == 0, true_joint, 0).max(axis=1)

    # Of a long table: the row behind an infinite loss, then those that matter most.
    worst = int(ruled_out.argmax()) if ruled_out.any() else None
    importance = (true_joint if truth else counts).sum(axis=1) + len(train) * (np.arange(len(counts)) == worst)
    shown = sorted(np.argsort(-importance, kind="stable")[:MAX_ROWS].tolist())

    def cells(row: int) -> Iterator[Cell]:
        total = sum(seen := counts[row].tolist())
        for count, estimated, true in zip(seen, estimate[row].tolist(), true_table[row], strict=True):
            note = f"{count:,}/{total:,}" if total else "no data"
            yield Cell(
                _probability(estimated),
                note=f"{note}, true {_probability(true)}" if possible[row] else note,
                bar=estimated,
                tick=true if possible[row] else None,
                role="train" if total else "guide",
                tone="alarm" if possible[row] and true and not estimated else "" if total else "muted",
            )

    configurations = list(itertools.product(*(train.states[parent] for parent in parents)))
    rows: list[list[Cell | str]] = [[*configurations[row], *cells(row)] for row in shown]
    caption = f"{counted(len(counts), 'row')}, {np.sum(~counts.any(axis=1)):,} with no data"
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
