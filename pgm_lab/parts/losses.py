"""The three plots of a sweep over models: log-likelihood, KL and log-loss."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.evaluation.likelihood import ZeroCell
from pgm_core.experiments.complexity import ComplexityCurve
from pgm_core.experiments.priors import PriorCurve
from pgm_core.experiments.replicates import band
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.plot import Line, Mark, Plot, Zone
from pgm_lab.parts.microscope import cause
from pgm_lab.units import Unit


def per_row(unit: Unit, better: str = "lower") -> str:
    return f"{unit.name} per row, {better} is better"


@dataclass(frozen=True)
class LossPlots:
    curve: ComplexityCurve | PriorCurve
    x: Floats
    x_axis: Axis
    unit: Unit
    estimated: bool
    overfits_to_the_right: bool = True
    zero_cells: Mapping[str, Sequence[ZeroCell | None]] = field(default_factory=dict)  # by role
    other_samples: Callable[[str], Floats] | None = None  # gives a column as replicates by positions

    def likelihood(self) -> Plot:
        train = self._line("Training", "train", "train_log_loss", "train-likelihood", sign=-1)
        validation = self._line("Validation", "validation", "validation_log_loss", "validation-likelihood", sign=-1)
        marks = self._best(validation, self.curve.best_by_validation, "best by validation")
        return self._plot("likelihood", "Log-likelihood", "higher", [train, validation], marks)

    def kl(self, standard_error: Floats | None = None) -> Plot:
        kl = self._line("KL", "truth", "kl", "kl")
        plot = self._plot(
            "kl", "KL to the truth", "lower", [kl], self._best(kl, self.curve.best_by_truth, "best by truth")
        )
        errors = {} if standard_error is None else {"kl": self.unit(standard_error)}
        return replace(plot, y_axis=Axis(from_zero=True), zones=self._zones(labelled=True), errors=errors)

    def loss(self, validation_mark: str = "") -> Plot:
        train = self._line("Empirical risk", "train", "train_log_loss", "train-loss")
        validation = self._line("Validation loss", "validation", "validation_log_loss", "validation-loss")
        risk = self._line("Estimated risk" if self.estimated else "Exact risk", "truth", "true_log_loss", "risk")
        floor = Line("Entropy floor", "guide", np.full(len(self.x), self.unit(self.curve.entropy)))
        marks = self._best(validation, self.curve.best_by_validation, validation_mark) + self._best(
            risk, self.curve.best_by_truth
        )
        return self._plot("loss", "Log-loss", "lower", [train, validation, risk, floor], marks)

    def _plot(self, name: str, title: str, better: str, lines: list[Line], marks: list[Mark]) -> Plot:
        scale = per_row(self.unit, better)
        return Plot(
            name, title, scale, self.x, lines, self.x_axis, marks=marks, zones=self._zones(), unit=self.unit.name
        )

    def _line(self, label: str, role: str, column: str, readout: str, sign: int = 1) -> Line:
        return Line(
            label,
            role,
            sign * self.unit(getattr(self.curve, column)),
            band=band(sign * self.unit(self.other_samples(column))) if self.other_samples else None,
            causes=[cause(cell) for cell in self.zero_cells.get(role, ())],
            readout=readout,
        )

    def _best(self, line: Line, step: int, label: str = "") -> list[Mark]:
        y = np.asarray(line.y)[step]
        return (
            [Mark(label, line.role, self.x[step], y, "star" if line.role == "truth" else "diamond", is_best=True)]
            if math.isfinite(y)
            else []
        )

    def _zones(self, labelled: bool = False) -> list[Zone]:
        best = self.x[self.curve.best_by_truth]
        under, over = [(self.x[0], best), (best, self.x[-1])][:: 1 if self.overfits_to_the_right else -1]
        return [
            Zone("Underfitting" * labelled, *under, shaded=False),
            Zone("Overfitting" * labelled, *over, shaded=True),
        ]
