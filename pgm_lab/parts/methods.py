"""The methods of model selection as a practitioner sees them: no truth appears here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import pgm_core as pgm
from pgm_core.arrays import Floats
from pgm_core.experiments.selection import Selection
from pgm_lab.bench import Bench
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.picture import Picture, Strip, Tile
from pgm_lab.panels.plot import Line, Mark, Plot
from pgm_lab.parts.losses import per_row
from pgm_lab.settings.kinds import Number
from pgm_lab.units import Unit

N_FOLDS = Number(
    "folds", "Folds", "Cross-validation holds out each of this many parts in turn.", default=5, stops=range(2, 11)
)
HELD_OUT = Number(
    "held_out",
    "Validation share (%)",
    "The share of the rows that the validation method holds out.",
    default=25,
    stops=range(5, 100, 5),
)
MAX_PARENTS = Number(
    "max_parents", "Bound on parents", "No variable may have more parents than this.", default=2, stops=range(7)
)


class Method(NamedTuple):
    name: str
    short: str
    role: str


METHODS = {
    "log_likelihood": Method("Training likelihood", "Training", "train"),
    "parent_bound": Method("Bound on parents", "Bound", "guide"),
    "aic": Method("AIC", "AIC", "d"),
    "bic": Method("BIC", "BIC", "c"),
    "bdeu": Method("BDeu", "BDeu", "e"),
    "validation": Method("Validation set", "Validation", "validation"),
    "cross_validation": Method("Cross-validation", "CV", "a"),
}


def rules(bench: Bench, strength: float) -> pgm.Rules:
    return pgm.Rules(strength, bench[MAX_PARENTS], bench[HELD_OUT] / 100, bench[N_FOLDS])


def criteria_plot(selection: Selection, x: Floats, x_axis: Axis, unit: Unit, peeks: Sequence[Mark]) -> Plot:
    """Every method's measure as a loss per row, with a dot at its lowest point."""
    lines, lowest = [], []
    for name, values in selection.criteria.items():
        method, pick = METHODS[name], selection.picks[name]
        lines.append(Line(method.short, method.role, unit(values)))
        lowest.append(Mark("", method.role, x[pick], unit(values[pick])))
    # Penalties grow without bound, and would flatten the part of the plot where the choice is made.
    floor = min(unit(values.min()) for values in selection.criteria.values())
    start = unit(selection.criteria["bic"][0])
    span = (floor, start + 0.6 * (start - floor))
    return Plot(
        "criteria", "What each method sees", per_row(unit), x, lines, x_axis, Axis(span=span), marks=[*lowest, *peeks]
    )


def split_picture(selection: Selection, n_test: int, status: str) -> Picture:
    """Which rows each method trains on and which it holds out. Rows are shuffled first, so blocks stand for sets."""
    n_rows, n_folds = len(selection.folds), int(selection.folds.max()) + 1
    position = (np.arange(200) + 0.5) / 200 * (n_rows + n_test)

    def strip(label: str, start: float, end: float) -> Strip:
        return label, [Tile([np.where(position > n_rows, 2, (start <= position) & (position < end))])]

    ends = np.cumsum([0, *np.bincount(selection.folds)])
    strips = [strip("Scores", 0, 0), strip("Validation", n_rows - selection.n_validation, n_rows)]
    strips += [strip(f"CV fold {fold + 1}", ends[fold], ends[fold + 1]) for fold in range(n_folds)]
    return Picture(
        "split",
        "How the rows are split",
        f"Scores train on all {n_rows} rows. The validation set holds out {selection.n_validation}, and each of "
        f"{n_folds} folds is held out in turn. {n_test} test rows are sealed.",
        [strips],
        {"training": "var(--train)", "held out": "var(--validation)", "sealed test": "var(--guide)"},
        scale=f"{n_rows:,} + {n_test:,} test rows",
        footnote=status,
        height=0,
    )
