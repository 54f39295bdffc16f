"""The Overfitting lab: one sample, models of rising complexity, and three ways to judge them."""

import math
from dataclasses import dataclass, replace

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.complexity import ComplexityCurve, ComplexityReplicates
from pgm_core.experiments.replicates import band
from pgm_core.models.variables import Floats
from pgm_lab.controls import N_TRAIN, N_VALIDATION, OTHER_SAMPLES, PRIOR, SEED
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.plot import Line, Mark, Plot, Zone
from pgm_lab.scene import Column, Scene, Slider, new_sample
from pgm_lab.units import Unit, counted
from pgm_lab.views.microscope import cause
from pgm_lab.views.path import AXIS, complexity_axis, complexity_slider, path_panels
from pgm_lab.views.truth import chosen_truth
from pgm_lab.visit import Visit


def scene(visit: Visit) -> Scene:
    truth = chosen_truth(visit)
    settings = {
        "n_train": visit[N_TRAIN],
        "n_validation": visit[N_VALIDATION],
        "equivalent_sample_size": visit[PRIOR],
        "rng": visit[SEED],
    }
    curve = visit.run(pgm.complexity_curve, truth, **settings)
    others = visit.later(pgm.complexity_replicates, truth, **settings) if visit[OTHER_SAMPLES] else None
    x, x_axis = complexity_axis(visit, curve.path)
    plots = _Plots(curve, others, x, x_axis, visit[AXIS], visit.unit)
    return Scene(
        "Overfitting",
        "Drag Model complexity to the right: the training score keeps improving, but the model gets worse.",
        columns=[
            Column([plots.likelihood(), plots.kl(), plots.loss()], width=1.45),
            Column(path_panels(visit, curve.path, curve.train, truth)),
        ],
        verdicts=[verdict(curve, step, visit.unit) for step in range(len(curve.path))],
        scrubber=complexity_slider(curve.path, default=curve.best_by_validation),
        controls=[Slider(N_TRAIN), new_sample(visit)],
        notes=_infinite_replicates(others),
    )


@dataclass(frozen=True)
class _Plots:
    curve: ComplexityCurve
    others: ComplexityReplicates | None
    x: Floats
    x_axis: Axis
    along: str
    unit: Unit

    def likelihood(self) -> Plot:
        train = self.line("Training", "train", "train_log_loss", "train-likelihood", sign=-1)
        validation = self.line("Validation", "validation", "validation_log_loss", "validation-likelihood", sign=-1)
        marks = self.best(validation, self.curve.best_by_validation, "best by validation")
        return self.plot("likelihood", "Log-likelihood", "higher", [train, validation], marks)

    def kl(self) -> Plot:
        kl = self.line("KL", "truth", "kl", "kl")
        plot = self.plot(
            "kl", "KL to the truth", "lower", [kl], self.best(kl, self.curve.best_by_truth, "best by truth")
        )
        errors = {} if self.curve.kl_standard_error is None else {"kl": self.unit(self.curve.kl_standard_error)}
        return replace(
            plot, y_axis=Axis(from_zero=True), zones=self.zones("Underfitting", "Overfitting"), errors=errors
        )

    def loss(self) -> Plot:
        validation = self.line("Validation loss", "validation", "validation_log_loss", "validation-loss")
        exact = self.curve.kl_standard_error is None
        risk = self.line("Exact risk" if exact else "Estimated risk", "truth", "true_log_loss", "risk")
        floor = Line("Entropy floor", "guide", np.full(len(self.x), self.unit(self.curve.entropy)))
        lines = [self.line("Empirical risk", "train", "train_log_loss", "train-loss"), validation, risk, floor]
        marks = self.best(validation, self.curve.best_by_validation) + self.best(risk, self.curve.best_by_truth)
        return replace(self.plot("loss", "Log-loss", "lower", lines, marks), x_axis=self.x_axis, height=1.15)

    def plot(self, name: str, title: str, better: str, lines: list[Line], marks: list[Mark]) -> Plot:
        scale = f"{self.unit.name} per row, {better} is better"
        x_axis = replace(self.x_axis, shared=True)
        return Plot(name, title, scale, self.x, lines, x_axis, marks=marks, zones=self.zones(), unit=self.unit.name)

    def line(self, label: str, role: str, column: str, readout: str, sign: int = 1) -> Line:
        others = self.others.values(column, self.x, along=f"n_{self.along}") if self.others else None
        zero_cells = {"validation": self.curve.validation_zero_cells, "truth": self.curve.true_zero_cells}
        return Line(
            label,
            role,
            sign * self.unit(getattr(self.curve, column)),
            band=None if others is None else band(sign * self.unit(others)),
            causes=[cause(cell) for cell in zero_cells.get(role, ())],
            readout=readout,
        )

    def best(self, line: Line, step: int, label: str = "") -> list[Mark]:
        y = np.asarray(line.y)[step]
        return (
            [Mark(label, line.role, self.x[step], y, "star" if line.role == "truth" else "diamond")]
            if math.isfinite(y)
            else []
        )

    def zones(self, under: str = "", over: str = "") -> list[Zone]:
        best = self.x[self.curve.best_by_truth]
        return [Zone(under, self.x[0], best, shaded=False), Zone(over, best, self.x[-1], shaded=True)]


def verdict(curve: ComplexityCurve, step: int, unit: Unit) -> str:
    """What the numbers at one step mean."""
    best, kl = curve.best_by_truth, curve.kl
    edges = counted(step, "edge")
    if kl[step] == math.inf:
        return f"Infinite KL: {cause(curve.true_zero_cells[step])}, yet it happens; any prior above 0 cures this."
    if step == best:
        pick = curve.best_by_validation
        agreement = "picks it too" if pick == best else f"picks {counted(pick, 'edge')} instead"
        if curve.validation_log_loss[pick] == math.inf:
            agreement = "cannot choose, as all its losses are infinite"
        return (
            f"Best model: with {edges} it is nearest the truth, {unit.say(kl[best])} away, and validation {agreement}."
        )
    excess = kl[step] - kl[best]
    against = f"{unit.say(excess)} further from the truth than the best model ({counted(best, 'edge')})"
    if excess <= 0.1 * kl[best]:
        return f"About right: with {edges} the model is only {against}."
    if step < best:
        return f"Underfitting: with {edges} the model misses real dependence, and is {against}."
    gain = curve.train_log_loss[best] - curve.train_log_loss[step]
    if gain < 1e-9:  # with a prior, an edge can fail to help even on the training rows
        return f"Too complex: with {edges} the model fits its training rows no better, and is {against}."
    return f"Overfitting: with {edges} the model fits its training rows {unit.say(gain)} better, yet is {against}."


def _infinite_replicates(others: ComplexityReplicates | None) -> list[str]:
    count = sum(np.isinf(frame.kl).any() for frame in others.frames) if others else 0
    return (
        [f"In {count} of the 20 other samples KL becomes infinite. The band counts them, and runs up to ∞."]
        if count
        else []
    )
