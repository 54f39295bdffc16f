"""From naive Bayes to a general network, one edge between features at a time."""

from dataclasses import replace

import pgm_core as pgm
from pgm_core.experiments.classification import ClassificationCurve
from pgm_lab.bench import Bench
from pgm_lab.labs.classification.task import MEASURES, N_ROWS, chosen_task, sample_settings
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.graph import Arrow, Graph, Node
from pgm_lab.panels.plot import Mark, Plot
from pgm_lab.panels.table import Sheet, Table
from pgm_lab.parts.prediction import (
    CLASSIFIER_NAMES,
    calibration_plot,
    confusion_sheet,
    impossible_notes,
    on_screen,
    sources_plot,
)
from pgm_lab.scene import Column, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Number
from pgm_lab.units import Unit, counted, percent

MOST_CONFUSED_STATES = 25


def scene(bench: Bench) -> Scene:
    (truth, target), unit = chosen_task(bench), bench.unit
    curve = bench.run(pgm.classification_curve, truth, target, n_train=bench[N_ROWS], **sample_settings(bench))
    steps = range(len(curve.n_edges))
    axis = Axis("Edges between features")

    def plot(measure: str) -> Plot:
        true = on_screen(measure, getattr(curve.losses.true, measure), unit)
        marks = [
            Mark(CLASSIFIER_NAMES[kind] if measure == MEASURES[0] else "", "b", step, true[step])
            for kind, step in curve.kinds.items()
        ]
        return replace(sources_plot(measure, curve.losses, list(steps), axis, unit), marks=marks)

    edges = curve.path.edges
    arrows = [
        [Arrow(*edge, "faint" if edge[0] == target else "plain") for edge in edges[:count]] for count in curve.n_edges
    ]
    graph = Graph("graph", "Classifier", truth.dag, arrows, {target: Node(["target"])})
    states = truth.states[target]
    confusion = Table(
        "confusion",
        "Confusion",
        [confusion_sheet(states, shares) for shares in curve.confusion]
        if len(states) <= MOST_CONFUSED_STATES
        else [Sheet([], [], f"{target} has too many states to show them here.")],
        scale="under the truth",
        height=0,
    )
    help = "From naive Bayes, through TAN (one more parent a feature), to a general network (up to three more)."
    scrubber = Number("classifier_step", "Model complexity", help, default=0, stops=steps)
    return Scene(
        columns=[
            Column([plot(measure) for measure in MEASURES], width=2),
            Column([graph], width=1.05),
            Column([calibration_plot(curve.calibration), confusion], width=1.1),
        ],
        verdicts=[_verdict(curve, step, unit) for step in steps],
        scrubber=Slider(
            scrubber,
            [f"{_name(curve, step)}, {counted(d, 'parameter')}" for step, d in enumerate(curve.n_parameters.tolist())],
        ),
        controls=[Slider(N_ROWS), new_sample(bench)],
        hint="Add edges between features. Which loss notices?",
        notes=impossible_notes(curve.losses.true.conditional_log_likelihood),
        facts={
            "error": curve.losses.true.zero_one_loss.tolist(),
            "floor": curve.losses.floor.zero_one_loss,
            "overconfidence": curve.calibration.overconfidence.tolist(),
        },
        samples={"training": lambda: curve.train, "validation": lambda: curve.validation},
        model=lambda: curve.model(bench[scrubber]),
    )


def _name(curve: ClassificationCurve, step: int) -> str:
    return next(
        (CLASSIFIER_NAMES[kind] for kind, at in curve.kinds.items() if at == step), f"{counted(step, 'added edge')}"
    )


def _verdict(curve: ClassificationCurve, step: int, unit: Unit) -> str:
    true, floor, too_sure = curve.losses.true, curve.losses.floor, curve.calibration.overconfidence[step]
    return (
        f"{_name(curve, step)}: it errs on {percent(true.zero_one_loss[step])} of new cases, where the best possible "
        "is "
        f"{percent(floor.zero_one_loss)}, and its confidence is {abs(100 * too_sure):.1f} points "
        f"{'above' if too_sure > 0 else 'below'} its accuracy."
    )
