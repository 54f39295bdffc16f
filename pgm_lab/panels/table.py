"""A table whose cells may hold bars, and which may change with the main slider."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, TypedDict, Unpack

from pgm_lab.scene import Json
from pgm_lab.settings.values import Changes

CLOSE = ""  # the key of the close button


class CellOptions(TypedDict, total=False):
    note: str  # small print beside the text
    bar: float | None  # from 0 to 1
    tick: float | None  # where the truth lies on the bar's scale
    role: str  # colours the bar, or without one the text
    tone: str  # alarm, muted, strong or prose; for a button, on or off
    changes: Changes  # makes the cell a button
    key: str  # says which button it is, whatever its text and its changes are at the time


class Cell(dict[str, Any]):
    """A scene may hold thousands, so a cell is already what the browser gets."""

    def __init__(self, text: str, **options: Unpack[CellOptions]) -> None:
        super().__init__(options, text=text)


class Sheet(NamedTuple):
    """The table at one step."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    caption: str = ""
    focus: int | None = None  # a row to highlight and keep in view


@dataclass(frozen=True)
class Table:
    id: str
    title: str
    sheets: Sequence[Sheet]
    sheet_at: Sequence[int] = ()  # for each step, if sheets are not one a step
    scale: str = ""
    close: Changes | None = None  # the settings that its close button changes
    height: float = 1  # 0 fits the content
    roomy: bool = False  # large type, for a few rows
    secret: bool = True  # hidden until the class has guessed

    def without(self, headings: Collection[str]) -> Self:
        """The table without these columns."""

        def narrowed(sheet: Sheet) -> Sheet:
            gone = {index for index, heading in enumerate(sheet.header) if heading in headings}
            rows = [[cell for index, cell in enumerate(row) if index not in gone] for row in sheet.rows]
            return sheet._replace(header=[heading for heading in sheet.header if heading not in headings], rows=rows)

        return replace(self, sheets=list(map(narrowed, self.sheets)))

    def changes_for(self, key: str) -> Changes:
        cells = (cell for sheet in self.sheets for row in sheet.rows for cell in row if isinstance(cell, Cell))
        return (self.close or {}) if key == CLOSE else next((c["changes"] for c in cells if c.get("key") == key), {})

    def concealed(self) -> Self | None:
        return None if self.secret else self

    def payload(self) -> Json:
        return {**vars(self), "kind": "table", "sheets": [sheet._asdict() for sheet in self.sheets]}
