"""For lessons 2 and 5: one variable, and a model of it that the student shapes by hand or estimates from a coin."""

import math
from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.basics import OutcomeTerms
from pgm_lab.controls import PRIOR, ladder
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.bars import Bar, Bars
from pgm_lab.panels.plot import Line, Mark, Plot
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.scene import Column, Panel, Scene, Slider
from pgm_lab.settings import Number
from pgm_lab.units import Unit, counted, number, percent
from pgm_lab.visit import Visit

WEATHER = {"sun": 1 / 2, "cloud": 1 / 4, "rain": 1 / 8, "snow": 1 / 8}
WEIGHTS = [
    Number(
        name, name.capitalize(), f"The weight of {name} in your model. Weights are scaled to sum to one.", 4, range(25)
    )
    for name in WEATHER
]
HEADS = Number("heads", "Heads seen", "How many of the tosses came up heads.", default=3, stops=range(1, 31))
TAILS = Number("tails", "Tails seen", "How many came up tails.", default=0, stops=range(31))
STRENGTH = replace(PRIOR, default=0.0, stops=[0.0, *(stop / 10 for stop in ladder(1, 1000, (1, 2, 3, 5)))])
TRUE_HEADS = 0.7


def _one_variable(chances: dict[str, float]) -> pgm.Network:
    return pgm.Network.from_tables({"X": (list(chances), [], list(chances.values()))})


def weather(visit: Visit) -> Scene:
    unit, weights = visit.unit, np.array([visit[weight] for weight in WEIGHTS], dtype=float)
    weights = weights if weights.any() else np.ones(len(WEIGHTS))
    truth, model = _one_variable(WEATHER), _one_variable(dict(zip(WEATHER, weights / weights.sum(), strict=True)))
    terms = pgm.outcome_terms(truth, model)
    entropy, risk = pgm.entropy(truth), pgm.log_loss(model, truth)
    kl, swapped = pgm.kl_divergence(truth, model), pgm.kl_divergence(model, truth)
    totals = Sheet(
        ["Average code length", unit.name],
        [
            [Cell("Best code", role="guide"), _length(entropy, unit, "guide")],
            [Cell("Your code", role="train"), _length(risk, unit, "train")],
            [Cell("The waste", role="truth", tone="strong"), _length(kl, unit, "truth")],
        ],
    )
    both = Sheet(
        ["Direction", unit.name],
        [["KL(truth ‖ model)", _length(kl, unit, "truth")], ["KL(model ‖ truth)", _length(swapped, unit, "a")]],
    )
    verdict = (
        "A perfect match: your code is the best possible, and wastes nothing."
        if kl < 1e-12
        else "Infinite: your model calls something impossible that does happen, so it has no code for it."
        if kl == math.inf
        else f"You waste {unit.say(kl)}: you need {unit.say(risk)} a day, and the best code {unit.say(entropy)}."
    )
    panels: list[Panel] = [
        _chances(terms, [visit[weight] for weight in WEIGHTS]),
        _codes(terms, unit),
        Table("totals", "", [totals], height=0, roomy=True),
        Table("swapped", "The two directions", [both], height=0, roomy=True),
    ]
    facts = {
        "entropy": unit(entropy),
        "risk": unit(risk),
        "kl": unit(kl),
        "swapped": unit(swapped),
        "truth": terms.true.tolist(),
        "model": terms.model.tolist(),
    }
    return Scene("", "", [Column(panels)], [verdict], controls=[Slider(weight) for weight in WEIGHTS], facts=facts)


def _length(nats: float, unit: Unit, role: str) -> Cell:
    return Cell(number(unit(nats)), bar=min(1, nats / math.log(2) / 6), role=role)


def _chances(terms: OutcomeTerms, weights: list[int]) -> Bars:
    bars = []
    for setting, weight, true, model in zip(WEIGHTS, weights, terms.true, terms.model, strict=True):
        others = sum(weights) - weight
        stops = [(str(stop), stop / max(1, stop + others)) for stop in setting.stops]
        bars.append(Bar(setting.name, f"{percent(model)} (truth {percent(true)})", model, true, setting.name, stops))
    return Bars("chances", "Your model", "the outlines are the truth", bars)


def _codes(terms: OutcomeTerms, unit: Unit) -> Table:
    lengths = zip(WEATHER, terms.columns["true_code_length"], terms.columns["model_code_length"], strict=True)
    rows: list[list[Cell | str]] = [
        [name, _length(best, unit, "guide"), _length(yours, unit, "train")] for name, best, yours in lengths
    ]
    return Table(
        "codes", "", [Sheet(["Weather", f"Best code ({unit.name})", f"Your code ({unit.name})"], rows)], height=0
    )


def coin(visit: Visit) -> Scene:
    unit, truth = visit.unit, _one_variable({"heads": TRUE_HEADS, "tails": 1 - TRUE_HEADS})
    counts = {"heads": visit[HEADS], "tails": visit[TAILS]}
    tosses = pgm.Dataset(truth.states, {"X": np.repeat(np.array([0, 1], dtype=np.uint8), list(counts.values()))})
    strengths = STRENGTH.stops_with(visit[STRENGTH])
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
    best, now = int(kl.argmin()), strengths.index(visit[STRENGTH])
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
    return Scene(
        "", "", [Column([table, plot])], verdicts, Slider(STRENGTH), [Slider(HEADS), Slider(TAILS)], facts=facts
    )
