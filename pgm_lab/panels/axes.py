"""An axis of a plot: its range, its ticks and its part of a plotly layout."""

import html
import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from pgm_core.arrays import Floats
from pgm_lab.scene import Json


@dataclass(frozen=True)
class Axis:
    title: str = ""
    log: bool = False
    ticks: Mapping[float, str] = field(default_factory=dict)
    span: tuple[float, float] | None = None  # by default, the data's
    from_zero: bool = False
    percent: bool = False

    def range(self, values: Floats, margin: float) -> list[float]:
        """The range as plotly wants it: in powers of ten on a logarithmic axis. Infinite values get room."""
        shown = np.array(self.span) if self.span else values[np.isfinite(values)]
        if self.log:
            shown = np.log10(shown[shown > 1e-9])
        low, high = (float(shown.min()), float(shown.max())) if shown.size else (0.0, 1.0)
        low = min(low, 0) if self.from_zero else low
        size = high - low if high - low > 1e-9 else 1.0
        above, below = (0.3 if (values == rail).any() else margin for rail in (math.inf, -math.inf))
        return [low - size * below, high + size * above]

    def layout(self, values: Floats, margin: float) -> Json:
        low, high = limits = self.range(values, margin)
        ticks = self.ticks or (log_ticks(high - low) if self.log else {})
        return {
            "type": "log" if self.log else "linear",
            "range": limits,
            "fixedrange": True,
            "automargin": False,
            "zeroline": False,
            "ticklabeloverflow": "allow",
            "gridcolor": "var(--grid)",
            "tickformat": ".1~%" if self.percent else ",~g",
            "hoverformat": ".1%" if self.percent else ",.4~g",
            **({"title": {"text": plain(self.title), "standoff": 4}} if self.title else {}),
            **(
                {"tickvals": list(ticks), "ticktext": [plain(text) for text in ticks.values()], "tickangle": 0}
                if ticks
                else {}
            ),
        }


def plain(text: str) -> str:
    """Plotly reads a little HTML, and a name must stay text."""
    return html.escape(text, quote=False)


def log_ticks(decades: float) -> dict[float, str]:
    rungs = (1, 2, 5) if decades < 1.8 else (1, 3) if decades < 3 else (1,)
    return {rung * 10.0**power: f"{rung * 10.0**power:,.{max(0, -power)}f}" for power in range(-6, 7) for rung in rungs}
