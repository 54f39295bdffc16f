"""The three curves along a path of models, and what they mean at each step."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.complexity import ComplexityCurve, ComplexityReplicates
from pgm_lab.bench import Bench
from pgm_lab.parts.losses import LossPlots
from pgm_lab.parts.microscope import cause
from pgm_lab.parts.path import AXIS, best_model, complexity_axis, complexity_slider, path_panels
from pgm_lab.parts.prediction import TITLES, impossible_notes, sources_plot
from pgm_lab.parts.search import table_limit_notes
from pgm_lab.parts.truth import NETWORK, natural_target
from pgm_lab.scene import Column, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Choice, Several
from pgm_lab.settings.shared import N_TRAIN, N_VALIDATION, OTHER_SAMPLES, PRIOR, SEED
from pgm_lab.units import Unit, counted

NEGLIGIBLE = 0.0005  # nats
LOSS = Choice(
    "loss",
    "Loss",
    "Log-loss judges the whole distribution. The others judge how well it predicts the targets from all other "
    "variables.",
    default="log_loss",
    options={"log_loss": "Log-loss", **TITLES},
    only_shows=True,
)


def targets_choice(bench: Bench, truth: pgm.Network) -> Several:
    default = (natural_target(bench[NETWORK], truth),)
    return Several(
        "targets",
        "Targets",
        "The variables to predict together.",
        default,
        {name: name for name in truth.variables},
        most=4,
        only_shows=True,
    )


def scene(bench: Bench) -> Scene:
    truth = bench.truth
    settings = {
        "n_train": bench[N_TRAIN],
        "n_validation": bench[N_VALIDATION],
        "equivalent_sample_size": bench[PRIOR],
        "rng": bench[SEED],
    }
    curve = bench.run(pgm.complexity_curve, truth, **settings)
    others = bench.later(pgm.complexity_replicates, truth, **settings) if bench[OTHER_SAMPLES] else None
    x, x_axis = complexity_axis(bench, curve.path)
    plots = LossPlots(
        curve,
        x,
        x_axis,
        bench.unit,
        bench.is_estimate,
        zero_cells={"validation": curve.validation_zero_cells, "truth": curve.true_zero_cells},
        other_samples=partial(others.values, positions=x, along=f"n_{bench[AXIS]}") if others else None,
    )
    loss, notes = plots.loss(), []
    if bench[LOSS] != "log_loss":
        targets = bench[choice := targets_choice(bench, truth)] or choice.default
        losses = bench.run(pgm.prediction_curve, truth, curve, targets)
        loss = sources_plot(bench[LOSS], losses, x, x_axis, bench.unit)
        notes = impossible_notes(losses.validation.conditional_log_likelihood, losses.true.conditional_log_likelihood)
        loss = replace(loss, id="loss", title=f"{loss.title} of {', '.join(targets)}")
    scrubber = complexity_slider(curve.path, default=0 if bench.concealing else curve.best_by_validation)
    return Scene(
        columns=[
            Column([plots.likelihood(), plots.kl(curve.kl_standard_error), loss], width=1.45),
            Column(path_panels(bench, curve.path, curve.train, truth)),
        ],
        verdicts=[verdict(curve, step, bench.unit) for step in range(len(curve.path))],
        scrubber=scrubber,
        controls=[Slider(N_TRAIN), new_sample(bench)],
        hint="Drag Model complexity to the right: the training score keeps improving, but the model gets worse.",
        notes=[*table_limit_notes(curve.train), *_infinite_replicates(others), *notes],
        facts={
            **{name: bench.unit(getattr(curve, f"{name}_log_loss")).tolist() for name in ("train", "validation")},
            "kl": bench.unit(curve.kl).tolist(),
            "entropy": bench.unit(curve.entropy),
            "parameters": curve.path.n_parameters.tolist(),
            "step": bench[scrubber.setting],
            "best": curve.best_by_truth,
            "pick": curve.best_by_validation,
            "n_train": len(curve.train),
        },
        outcome=best_model(curve.kl),
        samples={"training": lambda: curve.train, "validation": lambda: curve.validation},
        model=lambda: curve.model(bench[scrubber.setting]),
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
    if excess <= max(0.1 * kl[best], NEGLIGIBLE):
        return f"About right: with {edges} the model is only {against}."
    if step < best:
        return f"Underfitting: with {edges} the model misses real dependence, and is {against}."
    gain = curve.train_log_loss[best] - curve.train_log_loss[step]
    if gain < 1e-9:  # with a prior, an edge can fail to help even on the training rows
        return f"Too complex: with {edges} the model fits its training rows no better, and is {against}."
    return f"Overfitting: with {edges} the model fits its training rows {unit.say(gain)} better, yet is {against}."


def _infinite_replicates(others: ComplexityReplicates | None) -> list[str]:
    count = len(set(others.columns["replicate"][np.isinf(others.columns["kl"])])) if others else 0
    return (
        [f"In {count} of the 20 other samples KL becomes infinite. The band counts them, and runs up to ∞."]
        if count
        else []
    )
