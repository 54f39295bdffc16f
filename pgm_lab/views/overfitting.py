"""The Overfitting lab: one sample, models of rising complexity, and three ways to judge them."""

import math
from functools import partial

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.complexity import ComplexityCurve, ComplexityReplicates
from pgm_lab.controls import N_TRAIN, N_VALIDATION, OTHER_SAMPLES, PRIOR, SEED
from pgm_lab.scene import Column, Scene, Slider, new_sample
from pgm_lab.units import Unit, counted
from pgm_lab.views.losses import LossPlots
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
    plots = LossPlots(
        curve,
        x,
        x_axis,
        visit.unit,
        visit.estimating,
        zero_cells={"validation": curve.validation_zero_cells, "truth": curve.true_zero_cells},
        other_samples=partial(others.values, positions=x, along=f"n_{visit[AXIS]}") if others else None,
    )
    return Scene(
        "Overfitting",
        "Drag Model complexity to the right: the training score keeps improving, but the model gets worse.",
        columns=[
            Column([plots.likelihood(), plots.kl(curve.kl_standard_error), plots.loss()], width=1.45),
            Column(path_panels(visit, curve.path, curve.train, truth)),
        ],
        verdicts=[verdict(curve, step, visit.unit) for step in range(len(curve.path))],
        scrubber=complexity_slider(curve.path, default=curve.best_by_validation),
        controls=[Slider(N_TRAIN), new_sample(visit)],
        notes=_infinite_replicates(others),
    )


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
