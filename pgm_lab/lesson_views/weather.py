"""For lesson 2: four kinds of weather, and a model of them that the student shapes by hand."""

import math

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.basics import OutcomeTerms
from pgm_lab.bench import Bench
from pgm_lab.panels.bars import Bar, Bars
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.scene import Column, Panel, Scene, Slider
from pgm_lab.settings.kinds import Number
from pgm_lab.units import Unit, number, percent

WEATHER = {"sun": 1 / 2, "cloud": 1 / 4, "rain": 1 / 8, "snow": 1 / 8}
WEIGHTS = [
    Number(
        name, name.capitalize(), f"The weight of {name} in your model. Weights are scaled to sum to one.", 4, range(25)
    )
    for name in WEATHER
]


def _one_variable(chances: dict[str, float]) -> pgm.Network:
    return pgm.Network.from_tables({"X": (list(chances), [], list(chances.values()))})


def scene(bench: Bench) -> Scene:
    unit, weights = bench.unit, np.array([bench[weight] for weight in WEIGHTS], dtype=float)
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
        _chances(terms, [bench[weight] for weight in WEIGHTS]),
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
    return Scene([Column(panels)], [verdict], controls=[Slider(weight) for weight in WEIGHTS], facts=facts)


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
