"""For lesson 12: four models of a hidden truth, and three goals to choose for."""

import pgm_core as pgm
from pgm_core.catalog.greenhouse import CANDIDATES, TARGET, greenhouse_network
from pgm_core.experiments.three_goals import Goals, ThreeGoals
from pgm_lab.bench import Bench
from pgm_lab.panels.graph import ABOUT_LINES, Arrow, Graph, Node, judged
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.scene import Column, Scene, Slider
from pgm_lab.settings.kinds import Choice, Number
from pgm_lab.settings.shared import SEED
from pgm_lab.units import Unit, counted, number

NAMES = {name: f"Model {name}" for name in CANDIDATES}
MODEL = Number("model", "Model", "Look at each candidate in turn.", default=0, stops=range(len(CANDIDATES)))
GOALS = Goals._fields
PICKS = {
    goal: Choice(f"pick_{goal}", "", "The student's choice.", "", {"": ""} | dict.fromkeys(NAMES.values(), ""))
    for goal in GOALS
}
SCRUBBER = Slider(MODEL, list(NAMES.values()))


def _result(bench: Bench) -> ThreeGoals:
    return bench.run(pgm.three_goals, rng=bench[SEED])


def _regrets(result: ThreeGoals, unit: Unit) -> dict[str, dict[str, float]]:
    regrets = {}
    for goal, losses in zip(GOALS, zip(*result.goals.values(), strict=True), strict=True):
        excess = [loss - min(losses) for loss in losses]
        regrets[goal] = dict(zip(result.goals, excess if goal == "discovery" else map(unit, excess), strict=True))
    return regrets


def evidence(bench: Bench) -> Scene:
    """Only what the rows can tell."""
    result, unit = _result(bench), bench.unit
    confidence = bench.run(pgm.edge_confidence, result.data, n_replicates=20, rng=bench[SEED])
    steps = [[Arrow(*edge, weight=confidence.of(*edge)) for edge in dag.edges] for dag in CANDIDATES.values()]
    graph = Graph(
        "graph",
        "Its graph",
        CANDIDATES["C"],
        steps,
        {TARGET: Node(["target"])},
        scale="thick: found in most resamples of the rows",
    )
    rows: list[list[Cell | str]] = [
        [
            NAMES[name],
            str(len(dag.edges)),
            *(number(unit(losses[name])) for losses in (result.held_out_log_loss, result.held_out_target_log_loss)),
        ]
        for name, dag in CANDIDATES.items()
    ]
    header = ["Candidate", "Edges", "Log-loss of whole rows", f"Log-loss of {TARGET} given the rest"]
    sheets = [Sheet(header, rows, focus=index) for index in MODEL.stops]
    table = Table(
        "evidence", "Cross-validation", sheets, scale=f"{unit.name} per row, lower is better", height=0, secret=False
    )
    verdicts = [
        f"{name}: {sum((arrow.weight or 0) >= 0.5 for arrow in step)} of its {counted(len(step), 'edge')} come back "
        "in most resamples."
        for name, step in zip(NAMES.values(), steps, strict=True)
    ]
    return Scene([Column([graph, table])], verdicts, SCRUBBER, facts=_regrets(result, unit))


def scoreboard(bench: Bench) -> Scene:
    result, unit, truth = _result(bench), bench.unit, greenhouse_network().dag
    regrets, picks = _regrets(result, unit), {goal: bench[setting] for goal, setting in PICKS.items()}

    def cell(goal: str, name: str) -> Cell:
        regret = regrets[goal][name]
        text = "★ best" if not regret else f"+{regret if goal == 'discovery' else number(regret)}"
        return Cell(
            text,
            note="← your pick" if picks[goal] == NAMES[name] else "",
            role="" if regret else "truth",
            tone="" if regret else "strong",
        )

    header = ["Regret", f"Density ({unit.name})", f"Prediction ({unit.name})", "Discovery (wrong edges)"]
    rows: list[list[Cell | str]] = [[NAMES[name], *(cell(goal, name) for goal in GOALS)] for name in CANDIDATES]
    table = Table("scoreboard", "", [Sheet(header, rows, focus=index) for index in MODEL.stops], height=0, roomy=True)
    steps = judged(CANDIDATES.values(), truth, as_classes=True)
    graph = Graph(
        "graph",
        "Against the truth",
        CANDIDATES["C"],
        steps,
        {TARGET: Node(["target"])},
        scale=ABOUT_LINES,
        legend=["correct", "misoriented", "spurious", "missing"],
    )
    winners = {goal: NAMES[min(values, key=values.__getitem__)] for goal, values in regrets.items()}
    won = sum(picks[goal] == winner for goal, winner in winners.items())
    verdict = (
        f"You picked {won} of the 3 winners: "
        + ", ".join(f"{winner} for {goal}" for goal, winner in winners.items())
        + "."
    )
    return Scene([Column([table, graph])], [verdict], SCRUBBER, facts={**regrets, "winners": winners})
