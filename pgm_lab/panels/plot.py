"""Curves. Plotly draws the axes and lines; an overlay draws the cursor and the labels, which move faster.

Figures are plain dictionaries in plotly's schema: building them as objects would cost more than the experiment.
"""

import math
import textwrap
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from pgm_core.arrays import Floats
from pgm_core.experiments.replicates import Band
from pgm_lab.panels.axes import Axis, plain
from pgm_lab.scene import Json
from pgm_lab.units import number

# A role has one dash pattern, here, and one colour, in stage.css. Letters are for models and methods.
DASHES = {
    "train": "dot",
    "validation": "dash",
    "truth": "solid",
    "test": "dashdot",
    "guide": "longdash",
    "a": "solid",
    "b": "longdashdot",
    "c": "dashdot",
    "d": "longdash",
    "e": "dash",
    "f": "dot",
}


@dataclass(frozen=True)
class Line:
    """A curve with a value for each of the plot's x positions, unless it brings its own."""

    label: str
    role: str
    y: ArrayLike
    x: ArrayLike | None = None
    band: Band | None = None
    causes: Sequence[str] = ()  # for each position: why the value is infinite
    readout: str = ""  # shows the value under the cursor, with this test id
    fill_from: ArrayLike | None = None
    faint: bool = False
    dots: bool = False
    outlined: bool = False  # stands out on any colour, in both themes


class Mark(NamedTuple):
    """A labelled point."""

    label: str
    role: str
    x: float
    y: float
    symbol: str = "circle"
    is_best: bool = False  # a pinned run keeps such marks


class Zone(NamedTuple):
    """A labelled stretch of the x axis."""

    label: str
    start: float
    end: float
    shaded: bool


class Moving(NamedTuple):
    """A curve that changes with the main slider: its (x, y) points at each step."""

    label: str
    role: str
    frames: Sequence[Sequence[tuple[float, float]]]
    in_words: Sequence[str]  # for a screen reader


@dataclass(frozen=True)
class Plot:
    id: str
    title: str
    scale: str  # the unit, and which way is better
    x: ArrayLike
    lines: Sequence[Line]
    x_axis: Axis = field(default_factory=Axis)
    y_axis: Axis = field(default_factory=Axis)
    marks: Sequence[Mark] = ()
    zones: Sequence[Zone] = ()
    moving: Sequence[Moving] = ()
    heat: Json | None = None  # a plotly heatmap under the lines
    cursor: bool = True  # x has one position for each step of the main slider
    show: Callable[[float], str] = number
    unit: str = ""
    errors: Mapping[str, Floats] = field(default_factory=dict)  # standard errors, by readout
    height: float = 1
    hidden: Sequence[Line] = ()  # not drawn, but they keep their room on the axes

    @property
    def meaning(self) -> tuple[str, ...]:
        """Curves of two plots with the same meaning can share their axes."""
        return self.id, self.title, self.scale, self.x_axis.title

    def without(self, labels: Collection[str]) -> Self:
        """The plot without these lines, and without their marks."""
        roles = {line.role for line in self.lines if line.label in labels}
        lines = [line for line in self.lines if line.label not in labels]
        return replace(self, lines=lines, marks=[mark for mark in self.marks if mark.role not in roles])

    def concealed(self) -> Self:
        visible = [replace(line, fill_from=None) for line in self.lines if line.role == "train"]
        hidden = [line for line in self.lines if line.role != "train"]
        return replace(self, lines=visible, hidden=hidden, marks=(), zones=(), moving=(), heat=None)

    def payload(self) -> Json:
        labelled = [line for line in self.lines if line.label]
        return {
            "kind": "plot",
            "id": self.id,
            "title": self.title,
            "scale": self.scale,
            "height": self.height,
            "description": self._description(),
            "figure": self.figure(),
            "x_title": self.x_axis.title,
            "cursor": self.x if self.cursor else None,
            "lines": [
                {
                    "label": line.label,
                    "role": line.role,
                    "faint": line.faint,
                    "end": self._end(line),
                    "y": with_rails(line.y) if line.readout else None,
                    "readout": line.readout and {"id": line.readout, "texts": self._readouts(line)},
                }
                for line in labelled
            ],
            "marks": [{**mark._asdict(), "y": with_rails([mark.y])[0]} for mark in self.marks if mark.label],
            "zones": [zone._asdict() for zone in self.zones if zone.label],
            "moving": [curve._asdict() for curve in self.moving],
            "empty": "Hidden for now" if self.hidden and not self.lines else "",
        }

    def figure(self) -> Json:
        every_line = [*self.lines, *self.hidden]
        xs = [self.x, *(line.x for line in every_line if line.x is not None), [mark.x for mark in self.marks]]
        ys = [*(line.y for line in every_line), [mark.y for mark in self.marks]]
        ys += [edge for line in every_line if line.band for edge in (line.band.low, line.band.high)]
        traces = [self.heat] if self.heat else []
        traces += [trace for line in self.lines for trace in self._traces(line)]
        return {
            "data": traces + ([self._mark_trace()] if self.marks else []),
            "layout": {
                "xaxis": {**self.x_axis.layout(_joined(xs), 0 if self.heat else 0.025), "showgrid": False},
                "yaxis": {**self.y_axis.layout(_joined(ys), 0 if self.heat else 0.09), "nticks": 6},
                "shapes": [_shade(zone) for zone in self.zones if zone.shaded],
                "hovermode": "x unified" if self.cursor and not self.heat else "closest",
            },
        }

    def _traces(self, line: Line) -> list[Json]:
        x, y = np.asarray(self.x if line.x is None else line.x), np.asarray(line.y, dtype=float)
        colour = f"var(--{line.role})"
        traces: list[Json] = []
        if line.band or line.fill_from is not None:
            low, high = (line.band.low, line.band.high) if line.band else (line.fill_from, y)
            outline = {"x": [*x.tolist(), *x[::-1].tolist()], "y": with_rails(high) + with_rails(low)[::-1]}
            traces.append(
                {
                    **outline,
                    "mode": "none",
                    "fill": "toself",
                    "fillcolor": f"var(--{line.role}-wash)",
                    "hoverinfo": "skip",
                }
            )
        named = {"name": plain(line.label), "opacity": 0.4 if line.faint else 1}
        width = 1.5 if line.role == "guide" or line.faint else 2.5
        if line.outlined:
            rim = {"color": "var(--paper)", "width": 3 * width}
            traces.append({**named, "x": x, "y": y, "mode": "lines", "line": rim, "hoverinfo": "skip"})
        traces.append(
            {
                **named,
                "x": x,
                "y": y,
                "mode": "lines+markers" if line.dots or np.isfinite(y).sum() == 1 else "lines",
                "line": {"color": colour, "dash": "solid" if line.outlined else DASHES[line.role], "width": width},
                "hoverinfo": "x+y+name" if line.label else "skip",
            }
        )
        if (infinite := np.flatnonzero(np.isinf(y))).size:
            symbol = f"triangle-{'up' if y[infinite[0]] > 0 else 'down'}{'' if line.role == 'truth' else '-open'}"
            traces.append(
                {
                    **named,
                    "x": x[infinite],
                    "y": with_rails(y[infinite]),
                    "mode": "markers",
                    "marker": {"color": colour, "symbol": symbol, "size": 7 if line.role == "truth" else 11},
                    "text": [
                        _wrapped(f"infinite: {line.causes[at]}" if line.causes else "infinite")
                        for at in infinite.tolist()
                    ],
                    "hoverinfo": "text+name",
                }
            )
        return traces

    def _mark_trace(self) -> Json:
        return {
            "x": [mark.x for mark in self.marks],
            "y": with_rails([mark.y for mark in self.marks]),
            "mode": "markers",
            "marker": {
                "color": [f"var(--{mark.role})" for mark in self.marks],
                "symbol": [mark.symbol for mark in self.marks],
                "size": [14 if mark.symbol.startswith("star") else 10 for mark in self.marks],
                "opacity": 1,
                "line": {"color": "var(--paper)", "width": 1.5},
            },
            "hoverinfo": "skip",
        }

    def _end(self, line: Line) -> float | str | None:
        """Where the line's label goes: at the height of its last point."""
        y = np.asarray(line.y, dtype=float)
        return next(reversed(with_rails(y[~np.isnan(y)][-1:])), None)

    def _readouts(self, line: Line) -> list[str]:
        texts = [self.show(value) for value in np.asarray(line.y, dtype=float).tolist()]
        if line.readout in self.errors:
            texts = [
                text if "∞" in text else f"≈ {text} ± {self.show(error)}"
                for text, error in zip(texts, self.errors[line.readout], strict=True)
            ]
        return [f"{text} {self.unit}".strip() for text in texts]

    def _description(self) -> str:
        """The plot in words, for a screen reader."""
        sentences = [f"{self.title}, {self.scale}."]
        for line in self.lines:
            y = np.asarray(line.y, dtype=float)
            if line.label and (y := y[~np.isnan(y)]).size:
                first, last, low, high = map(self.show, (y[0], y[-1], y.min(), y.max()))
                sentences.append(f"{line.label} runs from {first} to {last}, with lowest {low} and highest {high}.")
        return " ".join(sentences + [f"{mark.label} is at {mark.x:,g}." for mark in self.marks if mark.label])


def with_rails(values: Any) -> list[Any]:
    """Infinite values by name. The browser draws them on a rail at the plot's edge, marked ∞."""
    rails = {math.inf: "top", -math.inf: "bottom"}
    return [rails.get(value, value) for value in np.asarray(values, dtype=float).tolist()]


def _joined(arrays: Sequence[Any]) -> Floats:
    return np.concatenate([np.asarray(array, dtype=float) for array in arrays])


def _wrapped(text: str) -> str:
    return "<br>".join(map(plain, textwrap.wrap(text, 50)))


def _shade(zone: Zone) -> Json:
    box = {"x0": zone.start, "x1": zone.end, "y0": 0, "y1": 1, "yref": "paper"}
    return {**box, "type": "rect", "layer": "below", "fillcolor": "var(--zone)", "line": {"width": 0}}
