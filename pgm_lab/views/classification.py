"""The Classification lab: predicting one label from everything else."""

from dataclasses import replace
from typing import Any

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.classification import EXPONENTS, TRAIN_SIZES, ClassificationCurve
from pgm_core.experiments.replicates import band
from pgm_lab.controls import N_TRAIN, N_VALIDATION, PRIOR, SEED
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.graph import Arrow, Graph, Node
from pgm_lab.panels.plot import Line, Mark, Plot
from pgm_lab.panels.table import Table
from pgm_lab.scene import Column, Picker, Scene, Slider, new_sample
from pgm_lab.settings import Choice, Number
from pgm_lab.units import Unit, counted, percent
from pgm_lab.views.asking import ask_scene
from pgm_lab.views.classifiers import KINDS, N_ROWS, chosen_task
from pgm_lab.views.prediction import calibration_plot, confusion_sheet, measure_plot, on_screen, sources_plot
from pgm_lab.visit import Visit

PART = Choice(
    "classification_part",
    "Part",
    "Ask about one case, or judge the classifiers on all cases.",
    default="ask",
    options={"ask": "Ask", "complexity": "Complexity", "sizes": "Sample size", "sharpen": "Sharpen"},
    in_view=True,
)
KIND = Choice("classifier", "Classifier", "The classifier whose probabilities are sharpened.", "general", KINDS)
SOURCE = Choice(
    "judged_on",
    "Judged on",
    "Where the losses are measured.",
    "true",
    {"true": "The truth", "validation": "Validation rows", "train": "Training rows"},
)
SIZE = replace(N_TRAIN, name="classifier_size", default=50, stops=TRAIN_SIZES)
SHARPNESS = Number(
    "sharpness",
    "Sharpening",
    "Each probability is raised to this power, and they are scaled to sum to one again. Their order never changes.",
    default=1.0,
    stops=[round(exponent, 2) for exponent in EXPONENTS],
    named={1: "1 (as learned)"},
)
N_REPLICATES = 3  # more would keep New sample waiting
MEASURES = ("zero_one_loss", "conditional_log_likelihood")


def scene(visit: Visit) -> Scene:
    view = {"ask": ask_scene, "complexity": _complexity, "sizes": _sizes, "sharpen": _sharpen}[visit[PART]]
    return replace(view(visit), title="Classification", tabs=Picker(PART))


def _settings(visit: Visit) -> dict[str, Any]:
    return {"n_validation": visit[N_VALIDATION], "equivalent_sample_size": visit[PRIOR], "rng": visit[SEED]}


def _complexity(visit: Visit) -> Scene:
    (truth, target), unit = chosen_task(visit), visit.unit
    curve = visit.run(pgm.classification_curve, truth, target, n_train=visit[N_ROWS], **_settings(visit))
    steps = range(len(curve.n_edges))
    axis = Axis("Edges between features")

    def plot(measure: str) -> Plot:
        true = on_screen(measure, getattr(curve.losses.true, measure), unit)
        marks = [
            Mark(KINDS[kind] if measure == MEASURES[0] else "", "b", step, true[step])
            for kind, step in curve.kinds.items()
        ]
        return replace(sources_plot(measure, curve.losses, list(steps), axis, unit), marks=marks)

    edges = curve.path.edges
    arrows = [
        [Arrow(*edge, "faint" if edge[0] == target else "plain") for edge in edges[:count]] for count in curve.n_edges
    ]
    graph = Graph("graph", "Classifier", truth.dag, arrows, {target: Node(["target"])})
    confusion = Table(
        "confusion",
        "Confusion",
        [confusion_sheet(truth.states[target], shares) for shares in curve.confusion],
        scale="under the truth",
        height=0,
    )
    help = "From naive Bayes, through TAN (one more parent a feature), to a general network (up to three more)."
    scrubber = Number("classifier_step", "Model complexity", help, default=0, stops=steps)
    return Scene(
        "",
        "Add edges between features. Which loss notices?",
        columns=[
            Column([plot(measure) for measure in MEASURES], width=2),
            Column([graph], width=1.05),
            Column([calibration_plot(curve.calibration), confusion], width=1.1),
        ],
        verdicts=[_complexity_verdict(curve, step, unit) for step in steps],
        scrubber=Slider(
            scrubber,
            [f"{_name(curve, step)}, {counted(d, 'parameter')}" for step, d in enumerate(curve.n_parameters.tolist())],
        ),
        controls=[Slider(N_ROWS), new_sample(visit)],
        facts={
            "error": curve.losses.true.zero_one_loss.tolist(),
            "floor": curve.losses.floor.zero_one_loss,
            "overconfidence": curve.calibration.overconfidence.tolist(),
        },
        samples={"training": lambda: curve.train, "validation": lambda: curve.validation},
        model=lambda: curve.model(visit[scrubber]),
    )


def _name(curve: ClassificationCurve, step: int) -> str:
    return next((KINDS[kind] for kind, at in curve.kinds.items() if at == step), f"{counted(step, 'added edge')}")


def _complexity_verdict(curve: ClassificationCurve, step: int, unit: Unit) -> str:
    true, floor, too_sure = curve.losses.true, curve.losses.floor, curve.calibration.overconfidence[step]
    return (
        f"{_name(curve, step)}: it errs on {percent(true.zero_one_loss[step])} of new cases, where the best possible "
        "is "
        f"{percent(floor.zero_one_loss)}, and its confidence is {abs(100 * too_sure):.1f} points "
        f"{'above' if too_sure > 0 else 'below'} its accuracy."
    )


def _sizes(visit: Visit) -> Scene:
    (truth, target), unit, sizes = chosen_task(visit), visit.unit, SIZE.stops_with(visit[SIZE])
    curves = visit.run(
        pgm.classifier_learning_curves, truth, target, sizes, n_replicates=N_REPLICATES, **_settings(visit)
    )
    judged = getattr(curves.losses, visit[SOURCE])

    def plot(measure: str) -> Plot:
        spreads = [
            band(on_screen(measure, getattr(judged, measure)[:, :, index], unit)) for index in range(len(curves.kinds))
        ]
        lines = [
            Line(KINDS[kind], role, spread.median, band=spread, readout=f"{kind}-{measure}")
            for role, kind, spread in zip("ace", curves.kinds, spreads, strict=True)
        ]
        return measure_plot(measure, sizes, lines, Axis("Training samples M", log=True), curves.losses, unit)

    errors = band(judged.zero_one_loss).median
    where = {"true": "new cases", "validation": "the validation rows", "train": "its training rows"}[visit[SOURCE]]
    verdicts = [
        f"{KINDS[curves.kinds[row.argmin()]]} wins: at {size:,} rows it errs on {percent(row.min())} of {where}, "
        f"against {percent(row.max())} for {KINDS[curves.kinds[row.argmax()]]} (medians of {N_REPLICATES} samples)."
        if row.min() < row.max()
        else f"A tie: at {size:,} rows all three err on {percent(row.min())} of {where}."
        for size, row in zip(sizes, errors, strict=True)
    ]
    error = np.max(curves.losses.true_standard_error.zero_one_loss)
    notes = [
        "Too large for exact work: true losses are estimates, the 0/1 loss with a standard error of at most "
        f"{percent(error)}."
    ]
    return Scene(
        "",
        "Few rows favour few parameters. Who wins with many?",
        [Column([plot(measure)]) for measure in MEASURES],
        verdicts,
        Slider(SIZE),
        [Picker(SOURCE), new_sample(visit)],
        notes=notes if curves.losses.is_estimate else [],
    )


def _sharpen(visit: Visit) -> Scene:
    (truth, target), unit, exponents = chosen_task(visit), visit.unit, SHARPNESS.stops_with(visit[SHARPNESS])
    result = visit.run(
        pgm.sharpening_curve,
        truth,
        target,
        n_train=visit[N_ROWS],
        kind=visit[KIND],
        exponents=exponents,
        **_settings(visit),
    )
    axis = Axis(
        "Sharpening (the power)", log=True, ticks={0.25: "¼", 0.5: "½", 1: "1", 2: "2", 4: "4", 8: "8", 16: "16"}
    )
    error, likelihood = result.losses.true.zero_one_loss, result.losses.true.conditional_log_likelihood
    plain, now = exponents.index(1), exponents.index(visit[SHARPNESS])

    def verdict(step: int) -> str:
        if step == plain:
            return (
                f"As learned: it errs on {percent(error[step])} of new cases, with a conditional log-likelihood of "
                f"{unit.say(likelihood[step])}."
            )
        return (
            f"{'Bolder' if step > plain else 'More timid'}: it still errs on {percent(error[step])} of new cases, but "
            "its conditional "
            f"log-likelihood goes from {unit.say(likelihood[plain])} to {unit.say(likelihood[step])}."
        )

    return Scene(
        "",
        "Make the classifier bolder. What changes?",
        columns=[
            Column([sources_plot(measure, result.losses, exponents, axis, unit) for measure in MEASURES], width=1.5),
            Column([calibration_plot(result.calibration)]),
        ],
        verdicts=[verdict(step) for step in range(len(exponents))],
        scrubber=Slider(SHARPNESS),
        controls=[Slider(N_ROWS), Picker(KIND), new_sample(visit)],
        facts={
            "error": error[now],
            "plain_error": error[plain],
            "likelihood": unit(likelihood[now]),
            "plain_likelihood": unit(likelihood[plain]),
        },
        model=lambda: result.model,
    )
