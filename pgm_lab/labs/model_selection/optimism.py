"""The winner's optimism: the more candidates, the more the best validation score flatters."""

from dataclasses import replace

import pgm_core as pgm
from pgm_core.experiments.optimism import Optimism
from pgm_lab.bench import Bench
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.plot import Line, Plot
from pgm_lab.parts.losses import per_row
from pgm_lab.scene import Column, Picker, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Choice, Number
from pgm_lab.settings.shared import N_VALIDATION, PRIOR, SEED, ladder
from pgm_lab.units import Unit, counted, percent

CANDIDATES = Choice(
    "candidates",
    "Candidates are",
    "Guessers toss a coin for every label. Refits are the true graph, each fitted to a resample of 100 training rows.",
    default="guessers",
    options={"guessers": "Random guessers", "refits": "Refits of one graph"},
    only_shows=True,
)
N_GUESSERS = Number(
    "k", "Candidates", "How many models compete on the same validation rows.", 10, ladder(1, 1000, (1, 1.5, 2, 3, 5, 7))
)
N_REFITS = replace(N_GUESSERS, stops=[stop for stop in N_GUESSERS.stops if stop <= 100])
N_JUDGES = replace(N_VALIDATION, name="n_judged", default=30, stops=ladder(10, 1000, (1, 2, 3, 5)))
N_TRAIN_ROWS = 100
HINT = "Add candidates. Does the winner get better, or only luckier?"


def scene(bench: Bench) -> Scene:
    return _guessers(bench) if bench[CANDIDATES] == "guessers" else _refits(bench)


def _guessers(bench: Bench) -> Scene:
    result = bench.run(pgm.guesser_optimism, N_GUESSERS.stops_with(bench[N_GUESSERS]), n_validation=bench[N_JUDGES])
    plot = replace(
        _plot(result, Unit("", 1), "The winner's accuracy", "expected share of labels right, higher is better"),
        y_axis=Axis(percent=True, span=(0.45, 1)),
        show=percent,
    )
    verdicts = [
        f"Pure luck: the best of {counted(k, 'coin-tosser')} gets {percent(score)} of the {bench[N_JUDGES]} "
        "validation labels right on average, and 50% of new ones."
        for k, score in zip(result.n_candidates.tolist(), result.on_validation, strict=True)
    ]
    return Scene(
        [Column([plot])],
        verdicts,
        Slider(N_GUESSERS),
        [Slider(N_JUDGES), Picker(CANDIDATES)],
        hint=HINT,
        facts=_facts(result, bench[N_GUESSERS], Unit("", 1)),
    )


def _refits(bench: Bench) -> Scene:
    unit, counts = bench.unit, N_REFITS.stops_with(bench[N_REFITS])
    settings = {"n_validation": bench[N_JUDGES], "equivalent_sample_size": bench[PRIOR], "rng": bench[SEED]}
    result = bench.run(pgm.refit_optimism, bench.truth, counts, n_train=N_TRAIN_ROWS, **settings)
    plot = _plot(result, unit, "The winner's log-loss", f"{per_row(unit)}; mean of 200 splits")
    verdicts = [_refit_verdict(result, step, unit) for step in range(len(counts))]
    return Scene(
        [Column([plot])],
        verdicts,
        Slider(N_REFITS),
        [Slider(N_JUDGES), Picker(CANDIDATES), new_sample(bench)],
        hint=HINT,
        facts=_facts(result, bench[N_REFITS], unit),
    )


def _facts(result: Optimism, k: int, unit: Unit) -> dict[str, float]:
    step = result.n_candidates.tolist().index(k)
    return {"k": k, "validation": unit(result.on_validation[step]), "truth": unit(result.in_truth[step])}


def _plot(result: Optimism, unit: Unit, title: str, scale: str) -> Plot:
    lines = [
        Line(
            "On the validation rows",
            "validation",
            unit(result.on_validation),
            fill_from=unit(result.in_truth),
            readout="validation",
        ),
        Line("In truth", "truth", unit(result.in_truth), readout="truth"),
    ]
    return Plot(
        "optimism", title, scale, result.n_candidates, lines, Axis("Candidates compared", log=True), unit=unit.name
    )


def _refit_verdict(result: Optimism, step: int, unit: Unit) -> str:
    if result.n_infinite[step]:
        return (
            f"Infinite risk: in {result.n_infinite[step]} of 200 splits the winner calls a possible row impossible; "
            "any prior above 0 cures this."
        )
    gap = result.in_truth[step] - result.on_validation[step]
    if result.n_candidates[step] == 1:
        return (
            "No choice, no bias: with one candidate, validation loss and risk differ only by chance, here by "
            f"{unit.say(abs(gap))}."
        )
    side = "lower" if gap > 0 else "higher"
    return (
        f"Optimism: the best of {result.n_candidates[step]} refits has a validation loss {unit.say(abs(gap))} {side} "
        "than its real risk."
    )
