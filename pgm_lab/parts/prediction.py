"""Plots of how well models predict, which the Overfitting and Classification labs share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from pgm_core.arrays import Floats
from pgm_core.evaluation.calibration import Calibration
from pgm_core.experiments.prediction_curve import PredictionLosses
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.plot import Line, Moving, Plot
from pgm_lab.panels.table import Cell, Sheet
from pgm_lab.units import Unit, percent

CLASSIFIER_NAMES = {"naive_bayes": "Naive Bayes", "tan": "TAN", "general": "General network"}
TITLES = {
    "zero_one_loss": "0/1 loss",
    "hamming_loss": "Hamming loss",
    "conditional_log_likelihood": "Conditional log-likelihood",
}


def on_screen(measure: str, values: ArrayLike, unit: Unit) -> Floats:
    """Only the likelihood has a unit. The other two are shares."""
    numbers = np.asarray(values, dtype=float)
    return unit(numbers) if measure == "conditional_log_likelihood" else numbers


def measure_plot(
    measure: str, x: ArrayLike, lines: Sequence[Line], x_axis: Axis, losses: PredictionLosses, unit: Unit
) -> Plot:
    """These lines, above or below the best that any model can do."""
    likelihood = measure == "conditional_log_likelihood"
    best = Line(
        "Best possible" if likelihood else "Bayes error",
        "guide",
        np.full(np.shape(x), on_screen(measure, getattr(losses.floor, measure), unit)),
    )
    plot = Plot(measure, TITLES[measure], f"{unit.name}, higher is better", x, [*lines, best], x_axis)
    return plot if likelihood else replace(plot, scale="lower is better", y_axis=Axis(percent=True), show=percent)


def sources_plot(measure: str, losses: PredictionLosses, x: ArrayLike, x_axis: Axis, unit: Unit) -> Plot:
    """One measure on the training rows, the validation rows and the truth."""
    true_label = "Under the truth" if measure == "conditional_log_likelihood" else "True risk"
    sources = {
        "train": ("Training", losses.train),
        "validation": ("Validation", losses.validation),
        "truth": (true_label, losses.true),
    }
    lines = [
        Line(label, role, on_screen(measure, getattr(values, measure), unit), readout=f"{role}-{measure}")
        for role, (label, values) in sources.items()
    ]
    errors = (
        {f"truth-{measure}": on_screen(measure, getattr(losses.true_standard_error, measure), unit)}
        if losses.is_estimate
        else {}
    )
    return replace(measure_plot(measure, x, lines, x_axis, losses, unit), errors=errors)


def calibration_plot(calibration: Calibration) -> Plot:
    """At each step: of the cases in which the model is so sure, how many it gets right."""
    frames = [
        [(sure, right) for share, sure, right in zip(*bins, strict=True) if share > 1e-4]
        for bins in zip(*(part.tolist() for part in calibration), strict=True)
    ]
    in_words = [
        " ".join(f"When {sure:.0%} sure, it is right {right:.0%} of the time." for sure, right in frame)
        for frame in frames
    ]
    x_axis, y_axis = (
        Axis(title, percent=True, span=(0.2, 1)) for title in ("How sure the model is", "How often it is right")
    )
    diagonal = Line("", "guide", [0.2, 1])
    return Plot(
        "calibration",
        "Calibration",
        "below the line is too sure",
        [0.2, 1],
        [diagonal],
        x_axis,
        y_axis,
        moving=[Moving("Model", "truth", frames, in_words)],
        cursor=False,
    )


def confusion_sheet(states: Sequence[str], shares: Floats) -> Sheet:
    """A row per true state, and a column per predicted state."""
    rows: list[list[Cell | str]] = [
        [
            state,
            *(
                Cell(percent(share), tone="strong" if column == row else "")
                for column, share in enumerate(shares[row].tolist())
            ),
        ]
        for row, state in enumerate(states)
    ]
    return Sheet(["True ↓ said →", *states], rows)


def impossible_notes(*likelihoods: ArrayLike) -> list[str]:
    """Why errors soar with no prior."""
    note = (
        "A model here calls some cases impossible, since its training rows have nothing like them. If it rules out "
        "the evidence, it predicts nothing, which counts as wrong. Any prior above 0 cures this."
    )
    return [note] if any(np.isinf(each).any() for each in likelihoods) else []
