"""Recovery against sample size: how many rows each method needs to find the true graph."""

from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.recovery import RecoveryCurve
from pgm_core.experiments.replicates import band
from pgm_lab.bench import Bench
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.plot import Line, Plot
from pgm_lab.parts.search import METHOD, SCORE, SIGNIFICANCE
from pgm_lab.scene import Column, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Several
from pgm_lab.settings.shared import N_TRAIN, PRIOR, SEED
from pgm_lab.units import percent

METHODS = Several("methods", "Methods", METHOD.help, ("hill_climb", "order", "pc"), METHOD.options, most=4)
SIZE = replace(N_TRAIN, name="recovery_size", default=1000, stops=[30, 100, 300, 1000, 3000, 10_000])
N_REPLICATES = 5


def scene(bench: Bench) -> Scene:
    sizes = SIZE.stops_with(bench[SIZE])
    options = {
        "score": bench[SCORE],
        "equivalent_sample_size": bench[PRIOR],
        "significance": bench[SIGNIFICANCE],
        "rng": bench[SEED],
    }
    methods = bench[METHODS] or METHODS.default
    curve = bench.run(pgm.recovery_curve, bench.truth, sizes, methods, n_replicates=N_REPLICATES, **options)

    def plot(measure: str, title: str, scale: str) -> Plot:
        values = {method: curve.values(method, measure) for method in methods}
        lines = [
            Line(METHOD.options[method], role, each.mean(axis=0), band=band(each), readout=f"{measure}-{method}")
            for role, (method, each) in zip("abcd", values.items(), strict=False)
        ]
        y_axis, show = (Axis(from_zero=True), "{:.1f}".format) if measure == "shd" else (Axis(percent=True), percent)
        return Plot(measure, title, scale, sizes, lines, Axis("Training samples M", log=True), y_axis, show=show)

    return Scene(
        columns=[
            Column([plot("shd", "Wrong edges", f"fewer is better; mean of {N_REPLICATES} samples")], width=1.1),
            Column(
                [
                    plot("precision", "Precision", "learned edges that are true"),
                    plot("recall", "Recall", "true edges that are learned"),
                ]
            ),
        ],
        verdicts=[_verdict(curve, step) for step in range(len(sizes))],
        scrubber=Slider(SIZE),
        controls=[new_sample(bench)],
        hint="Drag Training samples. Does more data always help?",
    )


def _verdict(curve: RecoveryCurve, step: int) -> str:
    means = [curve.values(method)[:, step].mean() for method in curve.methods]
    ranked = [
        f"{means[index]:.1f} for {METHOD.options[curve.methods[index]]}" for index in np.argsort(means, kind="stable")
    ]
    return (
        f"At {curve.train_sizes[step]:,} rows: the mean number of wrong edges, between equivalence classes, is "
        f"{', '.join(ranked)}."
    )
