"""For lesson 5: a bent coin, a few tosses and a prior."""

import math
from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_lab.bench import Bench
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.plot import Line, Mark, Plot
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.scene import Column, Scene, Slider
from pgm_lab.settings.kinds import Number
from pgm_lab.settings.shared import PRIOR, ladder
from pgm_lab.units import counted, percent

HEADS = Number("heads", "Heads seen", "How many of the tosses came up heads.", default=3, stops=range(1, 31))
TAILS = Number("tails", "Tails seen", "How many came up tails.", default=0, stops=range(31))
STRENGTH = replace(PRIOR, default=0.0, stops=[0.0, *(stop / 10 for stop in ladder(1, 1000, (1, 2, 3, 5)))])
TRUE_HEADS = 0.7
COIN = pgm.Network.from_tables({"X": (["heads", "tails"], [], [TRUE_HEADS, 1 - TRUE_HEADS])})


def scene(bench: Bench) -> Scene:
    unit, truth = bench.unit, COIN
    counts = {"heads": bench[HEADS], "tails": bench[TAILS]}
    tosses = pgm.Dataset(truth.states, {"X": np.repeat(np.array([0, 1], dtype=np.uint8), list(counts.values()))})
    strengths = STRENGTH.stops_with(bench[STRENGTH])
    models = [pgm.fit(truth.dag, tosses, equivalent_sample_size=strength) for strength in strengths]
    kl = np.array([pgm.kl_divergence(truth, model) for model in models])

    def sheet(strength: float, model: pgm.Network) -> Sheet:
        rows: list[list[Cell | str]] = [
            [
                side,
                str(seen),
                f"+ {strength / 2:g}",
                Cell(percent(estimate), bar=estimate, tick=true, role="train", tone="" if estimate else "alarm"),
                Cell(percent(true), role="truth"),
            ]
            for (side, seen), estimate, true in zip(counts.items(), model.tables["X"], truth.tables["X"], strict=True)
        ]
        return Sheet(["Side", "Seen", "Pseudo-count", "Estimate", "Truth"], rows)

    x = [strengths[1] / 3, *strengths[1:]]  # a logarithmic axis has no place for 0
    axis = Axis(
        "Prior strength α (pseudo-counts, in tosses)",
        log=True,
        ticks={x[0]: "0", 0.1: "0.1", 1: "1", 10: "10", 100: "100"},
    )
    best, now = int(kl.argmin()), strengths.index(bench[STRENGTH])
    marks = [Mark("best", "truth", x[best], unit(kl[best]), "star")]
    plot = Plot(
        "kl",
        "KL to the truth",
        f"{unit.name} per toss, lower is better",
        x,
        [Line("KL", "truth", unit(kl), readout="kl")],
        axis,
        Axis(from_zero=True),
        marks=marks,
        unit=unit.name,
    )
    table = Table(
        "coin",
        f"A bent coin, tossed {counted(len(tosses), 'time')}",
        [sheet(*pair) for pair in zip(strengths, models, strict=True)],
        height=0,
        secret=False,
        roomy=True,
    )
    verdicts = [
        "Infinite KL: the model calls tails impossible, and the coin shows tails three times in ten."
        if distance == math.inf
        else f"With α = {strength:g}: heads gets {percent(model.tables['X'][0])}, and KL is {unit.say(distance)}."
        for strength, model, distance in zip(strengths, models, kl, strict=True)
    ]
    facts = {**counts, "strength": f"{strengths[now]:g}", "estimate": models[now].tables["X"][0], "kl": unit(kl[now])}
    return Scene([Column([table, plot])], verdicts, Slider(STRENGTH), [Slider(HEADS), Slider(TAILS)], facts=facts)
