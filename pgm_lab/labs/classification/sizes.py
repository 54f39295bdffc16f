"""The three kinds of classifier against the number of rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.arrays import Floats
from pgm_core.experiments.classification import TRAIN_SIZES
from pgm_core.experiments.replicates import band
from pgm_lab.bench import Bench
from pgm_lab.labs.classification.task import MEASURES, chosen_task, sample_settings
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.plot import Line, Plot
from pgm_lab.parts.prediction import CLASSIFIER_NAMES, impossible_notes, measure_plot, on_screen
from pgm_lab.scene import Column, Picker, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Choice
from pgm_lab.settings.shared import N_TRAIN
from pgm_lab.units import percent

SOURCE = Choice(
    "judged_on",
    "Judged on",
    "Where the losses are measured.",
    "true",
    {"true": "The truth", "validation": "Validation rows", "train": "Training rows"},
    only_shows=True,
)
SIZE = replace(N_TRAIN, name="classifier_size", default=50, stops=TRAIN_SIZES)
N_REPLICATES = 3  # more would keep New sample waiting


def scene(bench: Bench) -> Scene:
    (truth, target), unit, sizes = chosen_task(bench), bench.unit, SIZE.stops_with(bench[SIZE])
    curves = bench.run(
        pgm.classifier_learning_curves, truth, target, sizes, n_replicates=N_REPLICATES, **sample_settings(bench)
    )
    judged = getattr(curves.losses, bench[SOURCE])

    def plot(measure: str) -> Plot:
        spreads = [
            band(on_screen(measure, getattr(judged, measure)[:, :, index], unit)) for index in range(len(curves.kinds))
        ]
        lines = [
            Line(CLASSIFIER_NAMES[kind], role, spread.median, band=spread, readout=f"{kind}-{measure}")
            for role, kind, spread in zip("ace", curves.kinds, spreads, strict=True)
        ]
        return measure_plot(measure, sizes, lines, Axis("Training samples M", log=True), curves.losses, unit)

    errors = band(judged.zero_one_loss).median
    where = {"true": "new cases", "validation": "the validation rows", "train": "its training rows"}[bench[SOURCE]]
    names = [CLASSIFIER_NAMES[kind] for kind in curves.kinds]
    verdicts = [_verdict(names, size, row, where) for size, row in zip(sizes, errors, strict=True)]
    error = np.max(curves.losses.true_standard_error.zero_one_loss)
    notes = [
        "Too large for exact work: true losses are estimates, the 0/1 loss with a standard error of at most "
        f"{percent(error)}."
    ]
    return Scene(
        [Column([plot(measure)]) for measure in MEASURES],
        verdicts,
        Slider(SIZE),
        [Picker(SOURCE), new_sample(bench)],
        hint="Few rows favour few parameters. Who wins with many?",
        notes=[*(notes if curves.losses.is_estimate else []), *impossible_notes(judged.conditional_log_likelihood)],
    )


def _verdict(names: Sequence[str], size: int, errors: Floats, where: str) -> str:
    """Errors that read the same are a tie."""
    lowest, worst = percent(errors.min()), int(errors.argmax())
    leaders = [name for name, error in zip(names, errors, strict=True) if percent(error) == lowest]
    if len(leaders) == len(names):
        return f"A tie: at {size:,} rows all three err on {lowest} of {where}."
    lead, verb = (
        (f"{leaders[0]} wins", "it errs") if len(leaders) == 1 else (f"{' and '.join(leaders)} tie", "they err")
    )
    return (
        f"{lead}: at {size:,} rows {verb} on {lowest} of {where}, against {percent(errors[worst])} for "
        f"{names[worst]} (medians of {N_REPLICATES} samples)."
    )
