"""KL against the number of rows, for three graphs or for five priors."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.arrays import Floats
from pgm_core.experiments.replicates import band, replicate_seeds
from pgm_core.experiments.sample_size import LearningCurve, LearningCurves
from pgm_core.learning.search.result import in_words
from pgm_lab.bench import Bench
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.graph import Graph, judged
from pgm_lab.panels.plot import Line, Mark, Plot, Zone
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.parts.fixed_graphs import fixed_graph
from pgm_lab.parts.losses import per_row
from pgm_lab.parts.truth import NETWORK
from pgm_lab.scene import Button, Column, Outcome, Picker, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Choice, Switch
from pgm_lab.settings.shared import N_TRAIN, PRIOR, SEED, ladder
from pgm_lab.units import Unit, number

SIZE = replace(N_TRAIN, name="size", default=50, stops=ladder(10, 20_000, (1, 1.5, 2, 3, 5, 7)))
GRAPHS = {"simple": "Too simple", "true": "True graph", "dense": "Too dense"}
SPLIT = Choice(
    "split", "Split the KL of", "The graph whose error is taken apart on the right.", "simple", GRAPHS, only_shows=True
)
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
    name, medians = GRAPHS[bench[SPLIT]], _medians(result)
    crossing, plot = _crossover(medians), _kl_plot(result, unit)
    if crossing is not None:
        size = sizes[crossing]
        zones = [
            Zone("", sizes[0], size, shaded=True),
            Zone("True graph beats too simple", size, sizes[-1], shaded=False),
        ]
        mark = Mark("", "b", size, unit(medians[GRAPHS["true"]][crossing]), "diamond", is_best=True)
        plot = replace(plot, zones=zones, marks=[mark])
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
            Column([plot, _standings(result, unit)], width=1.3),
            Column([_split_plot(name, result.curves[name], unit), graph]),
        ],
        verdicts=[_graphs_verdict(result, medians, step, unit) for step in range(len(sizes))],
        scrubber=Slider(SIZE),
        controls=[Picker(SPLIT), new_sample(bench)],
        hint="Drag Training samples. Does the true graph always win?",
        outcome=None if crossing is None else Outcome("Crossover", f"{sizes[crossing]:,}", "rows"),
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
    medians = _medians(result)
    classic = Button(
        "classic",
        "The classic Alarm experiment",
        "As in Koller and Friedman, chapter 17: Alarm's true graph, by maximum likelihood and with priors.",
        {} if bench[NETWORK] == "alarm" else {NETWORK.name: "alarm", SIZE.name: "1000"},
    )
    return Scene(
        columns=[Column([_kl_plot(result, unit), _standings(result, unit)])],
        verdicts=[_priors_verdict(result, medians, step, unit) for step in range(len(sizes))],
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

    def row(index: int, name: str, step: int) -> list[Cell | str]:
        curve, kl = result.curves[name], medians[name].median[step]
        return [
            Cell(name, role=ROLES[index], tone="strong"),
            f"{curve.n_parameters:,.0f}" if curve.n_parameters < 1e9 else f"{curve.n_parameters:.1e}",
            number(unit(curve.structure_error)),
            number(unit(kl - curve.structure_error)),
            Cell(number(unit(kl)), tone="strong"),
            f"{medians[name].n_infinite[step]} of {len(curve.kl)}",
        ]

    header = ["Model", "Parameters d", "Structure", "Estimation", f"KL ({unit.name})", "Infinite"]
    steps = range(len(next(iter(result.curves.values())).train_sizes))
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


def _medians(result: LearningCurves) -> dict[str, Floats]:
    """The one criterion of the plot, the table and the sentence."""
    return {name: band(curve.kl).median for name, curve in result.curves.items()}


def _crossover(medians: Mapping[str, Floats]) -> int | None:
    """The first size from which the true graph stays nearer the truth than the too simple one, having been further."""
    simple, true = medians[GRAPHS["simple"]], medians[GRAPHS["true"]]
    [behind] = np.nonzero(~(true < simple))
    return int(behind[-1]) + 1 if (simple < true).any() and behind[-1] + 1 < len(true) else None


def _leaders(medians: Mapping[str, Floats], step: int, unit: Unit) -> tuple[list[str], str]:
    """The learners with the lowest KL as the table shows it, and that KL. An infinite one leads nothing."""
    lowest = min(kl[step] for kl in medians.values())
    names = [name for name, kl in medians.items() if number(unit(kl[step])) == number(unit(lowest))]
    return names if np.isfinite(lowest) else [], unit.say(lowest)


def _graphs_verdict(result: LearningCurves, medians: Mapping[str, Floats], step: int, unit: Unit) -> str:
    simple, (leaders, kl) = result.curves[GRAPHS["simple"]], _leaders(medians, step, unit)
    at, lost = f"at {simple.train_sizes[step]:,} rows", unit.say(simple.structure_error)
    if not leaders:
        return f"No winner: {at} every model's median KL is infinite; any prior above 0 cures this."
    if len(leaders) > 1:
        return f"A tie: {at} {in_words([f'“{name}”' for name in leaders])} have the same median KL, {kl}."
    record = f"{at} it has the lowest median KL, {kl}"
    if leaders == [GRAPHS["simple"]]:
        return (
            f"The too simple graph wins: {record}. The edges that it lacks are worth {lost}, and cost more to estimate."
        )
    if leaders == [GRAPHS["true"]]:
        return f"The true graph wins: {record}, and no data can remove the simple graph's structure error of {lost}."
    return f"{leaders[0]} wins: {record}."


def _priors_verdict(result: LearningCurves, medians: Mapping[str, Floats], step: int, unit: Unit) -> str:
    no_prior, (leaders, kl) = result.curves["No prior"], _leaders(medians, step, unit)
    n_infinite = np.isinf(no_prior.kl[:, step]).sum()
    without = (
        f"infinite in {n_infinite} of {len(no_prior.kl)} samples" if n_infinite else unit.say(medians["No prior"][step])
    )
    return (
        f"At {no_prior.train_sizes[step]:,} rows: {in_words([f'“{name}”' for name in leaders])} "
        f"{'share' if leaders[1:] else 'has'} the lowest median KL, {kl}; with no prior (maximum likelihood) KL "
        f"is {without}."
    )
