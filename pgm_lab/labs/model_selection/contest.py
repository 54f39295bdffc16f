"""Seven methods choose from one path of models. How far is each pick from the best?"""

from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.experiments.selection import SelectionReplicates, SelectionTrial
from pgm_core.learning.search.result import in_words
from pgm_lab.bench import Bench
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.plot import Line, Mark, Plot
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.parts.losses import per_row
from pgm_lab.parts.methods import METHODS, criteria_plot, rules, split_picture
from pgm_lab.parts.path import best_model, complexity_axis, complexity_slider
from pgm_lab.parts.seal import SEAL_SETTINGS, Seal
from pgm_lab.parts.search import table_limit_notes
from pgm_lab.scene import Column, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Switch
from pgm_lab.settings.shared import N_TRAIN, PRIOR, SEED, ladder
from pgm_lab.units import Unit, counted, number

N_ROWS = replace(
    N_TRAIN, label="Rows in all", help="Every method gets these same rows, and splits them if it needs to."
)
N_TEST = replace(
    N_TRAIN,
    name="n_test",
    label="Test rows",
    help="Further rows, sealed until you peek.",
    default=50,
    stops=ladder(5, 50_000, (1, 2, 5)),
)
MANY = Switch(
    "mean_regret", "Regret over 20 samples", "Repeats the whole contest on twenty other samples.", default=True
)
HIDE_TRUTH = Switch(
    "hide_truth",
    "Hide the truth",
    "Show only what a practitioner would have, until you commit to a model. Switching draws a new sample, so "
    "that nobody knows the answer beforehand.",
    default=False,
    resets=("step", "committed"),
    draws_new_sample=True,
)


def scene(bench: Bench) -> Scene:
    truth, unit = bench.truth, bench.unit
    settings = {"n_train": bench[N_ROWS], "rules": rules(bench, bench[PRIOR]), "rng": bench[SEED]}
    trial = bench.run(pgm.selection_trial, truth, **settings, n_test=bench[N_TEST])
    selection = trial.selection
    seal = Seal.of(
        bench,
        len(selection.path),
        test_rows=(truth.fingerprint, bench[SEED]),
        models=(bench[N_ROWS], bench[PRIOR]),
        in_format_1=(truth.fingerprint, settings, bench[N_TEST]),
    )
    hidden = bench[HIDE_TRUTH] and seal.committed is None
    others = None if hidden or not bench[MANY] else bench.later(pgm.selection_replicates, truth, **settings)

    x, x_axis = complexity_axis(bench, selection.path)
    seen = criteria_plot(selection, x, x_axis, unit, seal.marks(x, unit(trial.test_log_loss)))
    steps = range(len(selection.path))
    unbiased = bench[HIDE_TRUTH] or bench.concealing
    scrubber = complexity_slider(selection.path, default=0 if unbiased else selection.picks["cross_validation"])
    return Scene(
        columns=[
            Column([seen] if hidden else [_picks_plot(trial, seal.committed, x, x_axis, unit), seen], width=1.35),
            Column(
                [
                    _regrets(trial, others, seal.committed, hidden, bench[MANY], unit),
                    split_picture(selection, bench[N_TEST], seal.status(trial.test_log_loss, unit)),
                ]
            ),
        ],
        verdicts=[
            _hidden_verdict(trial, step) if hidden else _verdict(trial, step, seal.committed, unit) for step in steps
        ],
        scrubber=scrubber,
        controls=[
            Slider(N_ROWS),
            *([seal.commit_button()] if bench[HIDE_TRUTH] else []),
            seal.peek_button(),
            new_sample(bench),
        ],
        hint="Pick a model, then commit to it."
        if bench[HIDE_TRUTH]
        else "Who lands nearest the star? Try new samples.",
        notes=[*table_limit_notes(trial.data), *selection.refused.values()],
        facts={
            "picks": selection.picks,
            "regret": {method: unit(trial.regret(step)) for method, step in selection.picks.items()},
            "best": trial.best_by_truth,
        },
        outcome=None if hidden else best_model(trial.kl),
        without_truth={"select_model": selection} if hidden else None,
        not_shared=[*SEAL_SETTINGS, scrubber.name] if bench[HIDE_TRUTH] else [],
        samples={"training": lambda: trial.data},
        model=lambda: pgm.fit(
            selection.path.dag(bench[scrubber.setting]), trial.data, equivalent_sample_size=bench[PRIOR]
        ),
    )


def _picks_plot(trial: SelectionTrial, committed: int | None, x: np.ndarray, x_axis: Axis, unit: Unit) -> Plot:
    kl = unit(trial.kl)
    marks = [
        Mark(METHODS[method].short, METHODS[method].role, x[step], kl[step])
        for method, step in trial.selection.picks.items()
    ]
    marks += (
        [Mark("best by truth", "truth", x[trial.best_by_truth], kl.min(), "star", is_best=True)]
        if np.isfinite(kl.min())
        else []
    )
    marks += [] if committed is None else [Mark("your choice", "b", x[committed], kl[committed], "x")]
    line = Line("KL", "truth", kl, readout="kl")
    return Plot(
        "kl",
        "KL of each method's pick",
        per_row(unit),
        x,
        [line],
        x_axis,
        Axis(from_zero=True),
        marks=marks,
        unit=unit.name,
    )


def _regrets(
    trial: SelectionTrial,
    others: SelectionReplicates | None,
    committed: int | None,
    hidden: bool,
    many: bool,
    unit: Unit,
) -> Table:
    picks = {method: trial.selection.picks[method] for method in METHODS if method in trial.selection.picks}
    rows: list[list[Cell | str]] = [
        [
            Cell(METHODS[method].name, role=METHODS[method].role, tone="strong"),
            Cell(str(step), key=method, changes={"step": str(step)}),
        ]
        for method, step in picks.items()
    ]
    if hidden:
        return Table("regret", "The methods' picks", [Sheet(["Method", "Edges"], rows)], secret=False, height=0)
    means = {method: float(others.regrets(method).mean()) for method in picks} if others else {}
    longest = max([mean for mean in means.values() if np.isfinite(mean)] + [1e-9])
    for row, (method, step) in zip(rows, picks.items(), strict=True):
        row.append(number(unit(trial.regret(step))))
        if others:
            n_infinite = np.isinf(others.regrets(method)).sum()
            note = f"∞ in {n_infinite} of 20" if n_infinite else ""
            row.append(
                Cell(
                    number(unit(means[method])),
                    note=note,
                    bar=min(means[method] / longest, 1),
                    role=METHODS[method].role,
                )
            )
        elif many:
            row.append(Cell("computing…", tone="muted", bar=0))
    if committed is not None:
        own = Cell(str(committed), key="own", changes={"step": str(committed)})
        rows.insert(0, [Cell("Your choice", tone="strong"), own, number(unit(trial.regret(committed))), *[""] * many])
    header = ["Method", "Edges", "This sample", *["Mean of 20 others"] * many]
    return Table(
        "regret",
        "Regret",
        [Sheet(header, rows, focus=None if committed is None else 0)],
        scale=f"KL above the best model's, in {unit.name}",
        height=0,
    )


def _pickers(trial: SelectionTrial, step: int) -> str:
    names = [METHODS[method].short for method in METHODS if trial.selection.picks.get(method) == step]
    return in_words(names) or "no method"


def _hidden_verdict(trial: SelectionTrial, step: int) -> str:
    return (
        f"The truth is hidden: the model with {counted(step, 'edge')} is picked by {_pickers(trial, step)}; commit to "
        "see your regret."
    )


def _verdict(trial: SelectionTrial, step: int, committed: int | None, unit: Unit) -> str:
    regret, best = unit.say(trial.regret(step)), counted(trial.best_by_truth, "edge")
    if np.isinf(trial.kl[step]):
        return (
            f"Infinite regret: the model with {counted(step, 'edge')} calls a possible row impossible; any prior "
            "above 0 cures this."
        )
    if step == committed:
        beaten = sum(trial.regret(pick) > trial.regret(step) for pick in trial.selection.picks.values())
        return (
            f"Your choice: {counted(step, 'edge')} has a regret of {regret} against the best model ({best}), and "
            f"beats {beaten} of the {len(trial.selection.picks)} methods."
        )
    if step == trial.best_by_truth:
        return (
            f"No regret: the model with {best} is the nearest to the truth, and is picked by {_pickers(trial, step)}."
        )
    return (
        f"Regret {regret}: the model with {counted(step, 'edge')}, picked by {_pickers(trial, step)}, is that much "
        f"further from the truth than the best ({best})."
    )
