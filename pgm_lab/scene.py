"""A scene: everything that the stage shows, at every step of its main slider.

The whole sweep is sent once, and the browser scrubs through it. The browser draws and computes no statistics.
"""

import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, Self, runtime_checkable

import pgm_core as pgm
from pgm_core.records import Record
from pgm_lab.bench import Bench
from pgm_lab.settings.kinds import Choice, Number, Setting, Switch
from pgm_lab.settings.shared import SEED, next_sample
from pgm_lab.settings.values import Changes, Settings

Json = dict[str, Any]

MOST_STOPS = 1000  # of a slider


class Panel(Protocol):
    """One picture. Each kind has a class in `pgm_lab/panels` and a file of the same name in `assets/stage`."""

    @property
    def id(self) -> str: ...

    @property
    def height(self) -> float:
        """Its share of the column. At 0 it is as tall as its content."""

    def payload(self) -> Json:
        """What the browser needs to draw it."""

    def concealed(self) -> Self | None:
        """The panel without what validation rows or the truth reveal, or None if nothing is left."""


@runtime_checkable
class Pressable(Protocol):
    """A panel with things to click."""

    def changes_for(self, key: str) -> Changes:
        """What a click on the thing with this key changes. If there is no such thing, nothing."""


class _ForSetting:
    setting: Setting[Any]

    @property
    def name(self) -> str:
        return self.setting.name

    @property
    def label(self) -> str:
        return self.setting.label


@dataclass(frozen=True)
class Slider(_ForSetting):
    """A slider that sends its value while it is dragged. A scene's `scrubber` sends it on release only."""

    setting: Number[Any]
    captions: Sequence[str] = ()  # for each stop, in place of its value

    def payload(self, settings: Settings) -> Json:
        stops = self.setting.stops_with(settings[self.setting])
        captions = self.captions or [self.setting.show(stop) for stop in stops]
        values = [self.setting.text(stop) for stop in stops]
        return _control("slider", self.setting, settings, values, captions) | {"counts_rows": self.setting.counts_rows}


@dataclass(frozen=True)
class Picker(_ForSetting):
    """A choice: a row of tabs if its options are all in view, and otherwise a drop-down list."""

    setting: Choice

    def payload(self, settings: Settings) -> Json:
        options = self.setting.options
        return _control(
            "tabs" if self.setting.in_view else "menu", self.setting, settings, list(options), list(options.values())
        )


@dataclass(frozen=True)
class Button:
    """A button that changes settings. With no changes it is greyed out, and keeps its place."""

    name: str
    label: str
    help: str
    changes: Changes
    with_scrubber: str = ""  # a setting that also receives the main slider's position
    keys: tuple[str, ...] = ()  # press it in presenter mode

    def payload(self, settings: Settings) -> Json:
        looks = {"name": self.name, "label": self.label, "help": self.help, "keys": self.keys}
        return {"kind": "button", **looks, "disabled": not self.changes}


Control = Slider | Picker | Button


def new_sample(bench: Bench) -> Button:
    help = "Draw other rows from the same truth."
    return Button(SEED.name, "New sample", help, next_sample(bench.settings), keys=("n",))


def control_for(setting: Setting[Any], settings: Settings) -> Control | None:
    """A control on the stage for a setting that usually has none there."""
    match setting:
        case Number() if len(setting.stops) <= MOST_STOPS:
            return Slider(setting)
        case Choice():
            return Picker(setting)
        case Switch():
            label = f"{setting.label}: {'on' if settings[setting] else 'off'}"
            return Button(setting.name, label, setting.help, {setting.name: setting.text(not settings[setting])})
    return None


class Outcome(NamedTuple):
    """A run's main result, to set against that of a pinned run."""

    what: str
    value: str
    unit: str = ""


@dataclass(frozen=True)
class Column:
    """Panels above one another. `width` is its share of the stage."""

    panels: Sequence[Panel]
    width: float = 1

    def payload(self) -> Json:
        panels = [panel.payload() for panel in self.panels]
        for upper, lower in itertools.pairwise(panels):
            if upper["kind"] == lower["kind"] == "plot" and upper["x_title"] == lower["x_title"]:
                upper["stacked"], lower["aligned"] = True, True  # only the lowest labels their common axis
        return {"width": self.width, "panels": panels}


@dataclass(frozen=True)
class Scene:
    columns: Sequence[Column]
    verdicts: Sequence[str]  # for each step, or one for all
    scrubber: Slider | None = None
    controls: Sequence[Control] = ()
    hint: str = ""  # what to try
    title: str = ""
    tabs: Picker | None = None  # the lab's parts
    notes: Sequence[str] = ()
    tools: Sequence[Button] = ()
    remedies: Sequence[Button] = ()  # a scene has these in place of a picture if the experiment was refused
    presenting: bool = False
    locked: bool = False  # nothing can be moved or clicked

    # Not drawn: for lessons, and for downloads, which are made only on request.
    facts: Mapping[str, Any] = field(default_factory=dict)
    samples: Mapping[str, Callable[[], pgm.Dataset]] = field(default_factory=dict)
    model: Callable[[], pgm.Network] | None = None
    outcome: Outcome | None = None
    without_truth: Mapping[str, Record] | None = None  # while the truth is hidden, the only numbers to download
    not_shared: Collection[str] = ()  # settings that a shared link leaves out

    @property
    def panels(self) -> list[Panel]:
        return [panel for column in self.columns for panel in column.panels]

    def changes_for(self, panel_id: str, key: str, cursor: str) -> Changes:
        """What a click changes: on a panel's part or, with no panel named, on a button."""
        for panel in self.panels:
            if panel.id == panel_id and isinstance(panel, Pressable) and not self.locked:
                return panel.changes_for(key)
        for button in [*self.controls, *self.tools, *self.remedies]:
            if not panel_id and isinstance(button, Button) and button.name == key and button.changes:
                return {**button.changes, button.with_scrubber: cursor} if button.with_scrubber else button.changes
        return {}

    def only(self, panels: Collection[str] | None, controls: Collection[str]) -> Self:
        """The scene with just the named panels and controls. None keeps all panels."""
        columns = self.with_panels(lambda panel: panel if panels is None or panel.id in panels else None).columns
        if not all(any(panel.height for panel in column.panels) for column in columns):
            columns = [Column([panel for column in columns for panel in column.panels])]  # none stays half empty
        every: list[Control] = [*filter(None, [self.tabs]), *self.controls]
        return replace(self, columns=columns, tabs=None, controls=[each for each in every if each.name in controls])

    def concealed(self, verdict: str) -> Self:
        """The scene before the class has guessed."""
        return replace(self.with_panels(lambda panel: panel.concealed()), verdicts=[verdict], outcome=None)

    def with_panels(self, change: Callable[[Panel], Panel | None]) -> Self:
        columns = [replace(column, panels=list(filter(None, map(change, column.panels)))) for column in self.columns]
        return replace(self, columns=[column for column in columns if column.panels])

    def payload(self, settings: Settings) -> Json:
        return {
            "title": self.title,
            "hint": self.hint,
            "notes": self.notes,
            "presenting": self.presenting,
            "locked": self.locked,
            "tools": [tool.payload(settings) for tool in self.tools],
            "remedies": [remedy.payload(settings) for remedy in self.remedies],
            "tabs": self.tabs and self.tabs.payload(settings),
            "scrubber": self.scrubber and self.scrubber.payload(settings),
            "controls": [control.payload(settings) for control in self.controls],
            "columns": [column.payload() for column in self.columns],
            "verdicts": self.verdicts,
            # Axes hold still for as long as this stays the same.
            "experiment": sorted(
                (name, text)
                for name, text in settings.used.items()
                if name not in (SEED.name, "revealed", self.scrubber and self.scrubber.name)
            ),
        }


View = Callable[[Bench], Scene]


def _control(
    kind: str, setting: Choice | Number[Any], settings: Settings, values: list[str], captions: Sequence[str]
) -> Json:
    return {
        "kind": kind,
        "name": setting.name,
        "label": setting.label,
        "help": setting.help,
        "values": values,
        "captions": captions,
        "value": setting.text(settings[setting]),
    }
