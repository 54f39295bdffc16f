"""An uploaded table: every decision that the reader took, and a button to change each."""

from dataclasses import dataclass, replace
from typing import Any

import pgm_core as pgm
from pgm_core.formats.cells import RawTable
from pgm_core.formats.columns import ColumnChoice, ColumnPlan
from pgm_core.formats.tables import TablePlan, apply_plan, plan_table
from pgm_lab.bench import Bench
from pgm_lab.names import short_names
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.parts.truth import BOUND_TO_TRUTH, OWN
from pgm_lab.scene import Button, Column, Picker, Scene
from pgm_lab.settings.kinds import Choice, Text
from pgm_lab.units import counted

SKIPS = {"skip_units_row": "the row of units", "skip_last_row": "the last row"}
OPTIONS = "keep|merge_spellings|binned|n_bins|drop_missing|comma"
COLUMN = Text(
    "column_", "", "What the visitor has decided about a column.", "", rf"(({OPTIONS}):\d\d?(,({OPTIONS}):\d\d?)*)?"
)
PLAN_SETTINGS = ("header_row", *SKIPS, *(f"{COLUMN.name}{position}" for position in range(200)))
FOR_A_NEW_TABLE = dict.fromkeys([*PLAN_SETTINGS, *BOUND_TO_TRUTH, "column"]) | {"table": OWN, "data_part": "preview"}


@dataclass(frozen=True)
class Reading:
    """A table as it is read under the visitor's decisions."""

    decisions: object
    plan: TablePlan
    data: pgm.Dataset | None
    problem: str = ""  # why there is no data


def header_choice(raw: RawTable) -> Choice:
    rows = {str(row.number): f"Row {row.number}: {', '.join(row.cells)[:30]}" for row in raw.top[:20]}
    return Choice("header_row", "Header", "The row that names the columns.", "", {"": "Find it", "0": "None"} | rows)


def read(bench: Bench, raw: RawTable) -> Reading:
    """Planning a large table takes a moment, so the last reading is kept."""
    skips = {name: bench[Text(name, "", "", "", "[01]?")] for name in SKIPS}
    layout: dict[str, Any] = {name: text == "1" for name, text in skips.items() if text}
    layout |= {"header_row": int(row)} if (row := bench[header_choice(raw)]) else {}
    wishes = [_wishes(bench, position) for position in range(len(raw.columns))]
    last = bench.uploads.reading
    if not (last and last.decisions == (layout, wishes)):
        plan = plan_table(raw, **layout)
        try:
            if choices := {
                column.name: _choice(wishes[column.position]) for column in plan.columns if wishes[column.position]
            }:
                plan = plan_table(raw, **layout, choices=choices)
            last = Reading((layout, wishes), plan, apply_plan(raw, plan))
        except pgm.InputError as problem:
            last = Reading((layout, wishes), plan, None, str(problem))
        bench.uploads.reading = last
    return last


def preview_scene(bench: Bench, raw: RawTable) -> Scene:
    reading = read(bench, raw)
    plan, data = reading.plan, reading.data
    labels = short_names([column.name for column in plan.columns], longest=40)
    rows = [_row(column, labels[column.name], _wishes(bench, column.position)) for column in plan.columns]
    table = Table(
        "columns",
        "Columns",
        [Sheet(["Column", "Use", "Change", "", "", "", "What the reader did"], rows, " ".join(plan.notes))],
        scale="a filled button is on",
        secret=False,
    )
    skips = [
        Button(
            name,
            f"{'Keep' if getattr(plan, name) else 'Skip'} {what}",
            "Whether that row is an observation.",
            {name: str(int(not getattr(plan, name)))},
        )
        for name, what in SKIPS.items()
    ]
    undo = Button(
        "undo",
        "Undo my changes",
        "Let the reader decide everything again.",
        dict.fromkeys(name for name in PLAN_SETTINGS if bench.settings.used.get(name)),
    )
    verdict = (
        f"Ready: {counted(len(data), 'row')} and {len(data.variables)} of {counted(len(plan.columns), 'column')} of "
        f"{raw.file_name} go to the other tabs."
        if data
        else f"Not ready: {reading.problem}"
    )
    return Scene(
        [Column([table])],
        [verdict],
        controls=[Picker(header_choice(raw)), *skips, undo],
        hint="Check how your table was read.",
    )


def _wishes(bench: Bench, position: int) -> dict[str, int]:
    text = bench[replace(COLUMN, name=f"{COLUMN.name}{position}")]
    return {name: int(value) for name, value in (entry.split(":") for entry in text.split(",") if entry)}


def _choice(wishes: dict[str, int]) -> ColumnChoice:
    fields: dict[str, Any] = {
        name: value if name == "n_bins" else bool(value) for name, value in wishes.items() if name != "comma"
    }
    return ColumnChoice(**fields, decimal_mark=None if "comma" not in wishes else "," if wishes["comma"] else ".")


def _row(column: ColumnPlan, label: str, wishes: dict[str, int]) -> list[Cell | str]:
    def button(label: str, option: str, value: int, tone: str = "") -> Cell:
        text = ",".join(f"{name}:{wanted}" for name, wanted in (wishes | {option: value}).items())
        return Cell(
            label, tone=tone, key=f"{column.position} {option}", changes={f"{COLUMN.name}{column.position}": text}
        )

    def switch(label: str, option: str, on: bool) -> Cell:
        return button(label, option, int(not on), "on" if on else "off")

    buttons = []
    if column.keep and column.can_bin:
        buttons.append(switch("bin", "binned", column.binned))
    if column.keep and column.binned:
        buttons.append(button(f"{column.n_bins} bins ↻", "n_bins", column.n_bins + 1 if column.n_bins < 10 else 2))
        buttons.append(switch("decimal comma", "comma", column.decimal_mark == ","))
    elif column.keep and (column.spellings or "merge_spellings" in wishes):
        buttons.append(switch("merge spellings", "merge_spellings", column.merge_spellings))
    if column.keep and column.n_missing:
        buttons.append(switch("drop gaps", "drop_missing", column.drop_missing))
    listed = ", ".join(state[:25] for state in column.states[:6]) + (" and more" if column.states[6:] else "")
    states = f"States: {listed}." if column.keep and not column.binned else ""
    told = Cell(" ".join([*column.notes, states]), tone="prose")
    return [
        Cell(label, tone="strong"),
        switch("keep", "keep", column.keep),
        *buttons,
        *[""] * (4 - len(buttons)),
        told,
    ]
