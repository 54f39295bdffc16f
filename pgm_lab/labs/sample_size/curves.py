"""KL against the number of rows, for three graphs or for five priors."""

from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.replicates import band, replicate_seeds
from pgm_core.experiments.sample_size import LearningCurve, LearningCurves
from pgm_lab.bench import Bench
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.graph import Graph, judged
from pgm_lab.panels.plot import Line, Plot
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.parts.fixed_graphs import fixed_graph
from pgm_lab.parts.losses import per_row
from pgm_lab.parts.truth import NETWORK
from pgm_lab.scene import Button, Column, Picker, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Choice, Switch
from pgm_lab.settings.shared import N_TRAIN, PRIOR, SEED, ladder
from pgm_lab.units import Unit, number

SIZE = replace(N_TRAIN, name="size", default=50, stops=ladder(10, 20_000, (1, 1.5, 2, 3, 5, 7)))
GRAPHS = {"simple": "Too simple", "true": "True graph", "dense": "Too dense"}
SPLIT = Choice("split", "Split the KL of", "The graph whose error is taken apart on the right.", "simple", GRAPHS)
EMPIRICAL = Switch(
    "empirical",
    "Add the empirical distribution",
    "The most complex model of all. Its KL is infinite until every possible row has been seen: try Coronary.",
    default=False,
)
STRENGTHS = (0, 5, 10, 20, 50)
ROLES = "abcde"
SIZE_AXIS = Axis("Training samples M", log=True)


def graphs_scene(bench: Bench) -> Scene:
    truth, unit = bench.truth, bench.unit
    dags = {kind: fixed_graph(bench, truth, kind) for kind in GRAPHS}
    learners = {GRAPHS[kind]: pgm.Learner(dag, bench[PRIOR]) for kind, dag in dags.items()}
    if bench[EMPIRICAL]:
        learners["Empirical"] = pgm.Learner(None)
    sizes = SIZE.stops_with(bench[SIZE])
    result = bench.run(pgm.learning_curves, truth, learners, sizes, rng=bench[SEED])
    name = GRAPHS[bench[SPLIT]]
    graph = Graph(
        "graph",
        name,
        truth.dag,
        judged([dags[bench[SPLIT]]], truth.dag),
        legend=["correct", "spurious", "missing"],
        height=1.15,
    )
    return Scene(
        columns=[
            Column([_kl_plot(result, unit), _standings(result, unit)], width=1.3),
            Column([_split_plot(name, result.curves[name], unit), graph]),
        ],
        verdicts=[_graphs_verdict(result, step, unit) for step in range(len(sizes))],
        scrubber=Slider(SIZE),
        controls=[Picker(SPLIT), new_sample(bench)],
        hint="Drag Training samples. Does the true graph always win?",
        facts={"size": bench[SIZE]}
        | {
            kind.replace("true", "true_graph"): _facts(result, name, sizes.index(bench[SIZE]), unit)
            for kind, name in GRAPHS.items()
        },
        samples={"training": lambda: _first_sample(bench, truth)},
        model=lambda: pgm.fit(dags[bench[SPLIT]], _first_sample(bench, truth), equivalent_sample_size=bench[PRIOR]),
    )


def priors_scene(bench: Bench) -> Scene:
    truth, unit = bench.truth, bench.unit
    learners = {
        f"α = {strength}" if strength else "No prior": pgm.Learner(truth.dag, strength) for strength in STRENGTHS
    }
    sizes = SIZE.stops_with(bench[SIZE])
    result = bench.run(pgm.learning_curves, truth, learners, sizes, rng=bench[SEED])
    classic = Button(
        "classic",
        "The classic Alarm experiment",
        "As in Koller and Friedman, chapter 17: Alarm's true graph, by maximum likelihood and with priors.",
        {} if bench[NETWORK] == "alarm" else {NETWORK.name: "alarm", SIZE.name: "1000"},
    )
    return Scene(
        columns=[Column([_kl_plot(result, unit), _standings(result, unit)])],
        verdicts=[_priors_verdict(result, step, unit) for step in range(len(sizes))],
        scrubber=Slider(SIZE),
        controls=[classic, new_sample(bench)],
        hint="The true graph under five priors. When does the choice stop mattering?",
        samples={"training": lambda: _first_sample(bench, truth)},
        model=lambda: pgm.fit(truth.dag, _first_sample(bench, truth), equivalent_sample_size=STRENGTHS[1]),
    )


def _first_sample(bench: Bench, truth: pgm.Network) -> pgm.Dataset:
    return truth.sample(bench[SIZE], rng=replicate_seeds(1, bench[SEED])[0])


def _facts(result: LearningCurves, name: str, step: int, unit: Unit) -> dict[str, float]:
    curve = result.curves[name]
    return {
        "d": int(curve.n_parameters),
        "wins": _wins(result)[name][step],
        "kl": unit(band(curve.kl).median[step]),
        "structure": unit(curve.structure_error),
        "estimation": unit(band(curve.estimation_error).median[step]),
        "law": unit(curve.expected_estimation_error[step]),
    }


def _kl_plot(result: LearningCurves, unit: Unit) -> Plot:
    lines = []
    for index, (name, curve) in enumerate(result.curves.items()):
        spread = band(unit(curve.kl))
        causes = [f"so are {count} of the {len(curve.kl)} samples" for count in spread.n_infinite]
        lines.append(Line(name, ROLES[index], spread.median, band=spread, causes=causes))
    return Plot(
        "kl",
        "KL to the truth",
        f"{per_row(unit)}; median and middle 80% of 20 samples",
        curve.train_sizes,
        lines,
        SIZE_AXIS,
        Axis(log=True),
    )


def _split_plot(name: str, curve: LearningCurve, unit: Unit) -> Plot:
    sizes = curve.train_sizes
    lines = [
        Line("KL", "truth", unit(band(curve.kl).median), readout="kl"),
        Line("Estimation", "e", unit(band(curve.estimation_error).median), readout="estimation"),
        Line("d/2M law", "guide", unit(curve.expected_estimation_error)),
    ]
    if curve.structure_error > 1e-9:  # a logarithmic axis has no place for zero
        lines.append(Line("Structure", "f", np.full(len(sizes), unit(curve.structure_error)), readout="structure"))
    scale = "lower is better"
    return Plot("split", f"KL split ({unit.name})", scale, sizes, lines, SIZE_AXIS, Axis(log=True))


def _standings(result: LearningCurves, unit: Unit) -> Table:
    medians = {name: band(curve.kl) for name, curve in result.curves.items()}
    wins = _wins(result)

    def row(index: int, name: str, step: int) -> list[Cell | str]:
        curve, kl = result.curves[name], medians[name].median[step]
        return [
            Cell(name, role=ROLES[index], tone="strong"),
            f"{curve.n_parameters:,.0f}" if curve.n_parameters < 1e9 else f"{curve.n_parameters:.1e}",
            number(unit(curve.structure_error)),
            number(unit(kl - curve.structure_error)),
            Cell(number(unit(kl)), tone="strong"),
            f"{wins[name][step]} of {len(curve.kl)}",
            f"{medians[name].n_infinite[step]} of {len(curve.kl)}",
        ]

    header = ["Model", "Parameters d", "Structure", "Estimation", f"KL ({unit.name})", "Wins", "Infinite"]
    steps = range(len(next(iter(wins.values()))))
    return Table(
        "standings",
        "",
        [Sheet(header, [row(*entry, step) for entry in enumerate(result.curves)]) for step in steps],
        height=0,
    )


def _wins(result: LearningCurves) -> dict[str, list[int]]:
    """For each learner and size, the samples in which none is nearer the truth. An infinite KL never wins."""
    kl = np.array([curve.kl for curve in result.curves.values()])
    wins = (np.isfinite(kl) & (kl <= kl.min(axis=0) + 1e-12)).sum(axis=1)
    return dict(zip(result.curves, wins.tolist(), strict=True))


def _graphs_verdict(result: LearningCurves, step: int, unit: Unit) -> str:
    wins = {name: counts[step] for name, counts in _wins(result).items()}
    simple, true = result.curves[GRAPHS["simple"]], result.curves[GRAPHS["true"]]
    winner, at = max(wins, key=wins.__getitem__), f"at {true.train_sizes[step]:,} rows"
    if not wins[winner]:
        return (
            f"No winner: {at} every model has infinite KL in all {len(true.kl)} samples; any prior above 0 cures this."
        )
    if wins[GRAPHS["simple"]] == wins[GRAPHS["true"]] == wins[winner]:
        return (
            f"The curves cross: {at} the too simple and the true graph each win {wins[winner]} of {len(true.kl)} "
            "samples."
        )
    record = f"{at} it is nearest the truth in {wins[winner]} of {len(true.kl)} samples"
    lost = unit.say(simple.structure_error)
    if winner == GRAPHS["simple"]:
        return (
            f"The too simple graph wins: {record}, as the edges that it lacks are worth {lost} and cost more to "
            "estimate."
        )
    if winner == GRAPHS["true"]:
        return f"The true graph wins: {record}, and no data can remove the simple graph's structure error of {lost}."
    return f"{winner} wins: {record}."


def _priors_verdict(result: LearningCurves, step: int, unit: Unit) -> str:
    medians = {name: band(curve.kl).median[step] for name, curve in result.curves.items()}
    (_, no_prior), *_ = result.curves.items()
    best, n_infinite = min(medians, key=medians.__getitem__), np.isinf(no_prior.kl[:, step]).sum()
    without = (
        f"is infinite in {n_infinite} of {len(no_prior.kl)} samples"
        if n_infinite
        else f"is {unit.say(medians['No prior'])}"
    )
    return (
        f"At {no_prior.train_sizes[step]:,} rows: “{best}” has the lowest median KL, {unit.say(medians[best])}; under "
        f"maximum likelihood KL {without}."
    )
