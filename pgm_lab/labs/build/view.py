"""The student's graph, its trail of edits, and the standings."""

import math
from collections.abc import Mapping
from dataclasses import replace

import pgm_core as pgm
from pgm_core.experiments.judging import JudgedGraphs
from pgm_core.learning.limits import can_be_fitted
from pgm_lab.bench import Bench
from pgm_lab.labs.build.edits import CLEAR, EDITS, Drawing
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.graph import KINDS, Arrow, Graph, judged
from pgm_lab.panels.plot import Line, Mark, Plot
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.parts.losses import per_row
from pgm_lab.parts.search import METHOD
from pgm_lab.scene import Button, Column, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Switch
from pgm_lab.settings.shared import N_TRAIN, N_VALIDATION, PRIOR, SEED
from pgm_lab.units import Unit, number

N_ROWS = replace(N_TRAIN, default=200)
MARK_EDGES = Switch(
    "mark_edges",
    "Check against the truth",
    "Shows which edges are correct, reversed, spurious or missing.",
    default=False,
)
RIVALS = {"chow_liu": "d", "hill_climb": "a", "pc": "c"}  # each with its role
TRAIL = 40


def scene(bench: Bench) -> Scene:
    truth, unit = bench.truth, bench.unit
    drawing = Drawing.replay(bench[EDITS], truth.states)
    settings = {
        "n_train": bench[N_ROWS],
        "n_validation": bench[N_VALIDATION],
        "equivalent_sample_size": bench[PRIOR],
        "rng": bench[SEED],
    }
    trail = bench.run(pgm.judge_graphs, truth, drawing.dags(TRAIL), **settings)
    bench.name_download(trail, "your_graphs")
    found = {method: _search(bench, trail.train, method) for method in RIVALS}
    found = {method: dag for method, dag in found.items() if can_be_fitted(dag, trail.train)}
    roles = {METHOD.options[method]: RIVALS[method] for method in found} | {"True graph": "truth"}
    rivals = bench.run(pgm.judge_graphs, truth, [*found.values(), truth.dag], names=list(roles), **settings)
    bench.name_download(rivals, "other_graphs")

    edges, verdict = drawing.graphs[-1], _verdict(drawing, trail, rivals, list(roles), unit)
    arrows = judged(trail.dags[-1:], truth.dag)[0] if bench[MARK_EDGES] else [Arrow(*edge) for edge in edges]
    arrows = [arrow._replace(kind="cycle") if arrow[:2] in drawing.cycle[1:] else arrow for arrow in arrows]
    graph = Graph(
        "graph",
        "Your graph",
        truth.dag,
        [arrows + [Arrow(*edge, "refused") for edge in drawing.cycle[:1]]],
        hint="draw an edge again to remove it, or backwards to reverse it",
        legend=list(KINDS) if bench[MARK_EDGES] else (),
        pairs=lambda parent, child: drawing.then(f"{parent}-{child}"),
    )
    return Scene(
        columns=[
            Column([graph]),
            Column([_trail_plot(trail, rivals, roles, unit), _standings(trail, rivals, roles, unit)], width=1.1),
        ],
        verdicts=[verdict],
        controls=[
            Button("undo", "Undo", "Take back the last edit.", drawing.undo()),
            Button(
                "clear",
                "Start again",
                "Remove every edge. Undo brings them back.",
                drawing.then(CLEAR) if edges else {},
            ),
            Slider(N_ROWS),
            new_sample(bench),
        ],
        hint="Drag from a cause to its effect, or click one and then the other. Can you beat the algorithms?",
        notes=[verdict] if drawing.refusal and bench.concealing else [],
        samples={"training": lambda: trail.train, "validation": lambda: trail.validation},
        model=lambda: pgm.fit(trail.dags[-1], trail.train, equivalent_sample_size=bench[PRIOR]),
    )


def _search(bench: Bench, train: pgm.Dataset, method: str) -> pgm.DAG:
    result = bench.run(pgm.learn_structure, train, method)
    bench.name_download(result, f"search_by_{method}")
    return result.dag


def _trail_plot(trail: JudgedGraphs, rivals: JudgedGraphs, roles: Mapping[str, str], unit: Unit) -> Plot:
    x, kl = trail.columns["n_parameters"], unit(trail.columns["kl"])
    places = zip(roles.items(), rivals.columns["n_parameters"], rivals.columns["kl"], strict=True)
    marks = [
        Mark(name, role, size, unit(distance), "star" if role == "truth" else "diamond")
        for (name, role), size, distance in places
    ]
    line = Line("", "b", kl, dots=True, faint=True)
    return Plot(
        "trail",
        "Your trail",
        f"KL in {per_row(unit)}",
        x,
        [line],
        Axis("Free parameters"),
        Axis(from_zero=True),
        marks=[Mark("You", "b", x[-1], kl[-1]), *marks],
        cursor=False,
    )


def _standings(trail: JudgedGraphs, rivals: JudgedGraphs, roles: Mapping[str, str], unit: Unit) -> Table:
    def row(name: str, role: str, graphs: JudgedGraphs, index: int) -> list[Cell | str]:
        values = [
            number(unit(graphs.columns[column][index]))
            for column in ("train_log_loss", "validation_log_loss", "bic", "kl")
        ]
        return [Cell(name, role=role, tone="strong"), str(graphs.columns["n_edges"][index]), *values]

    rows = [
        row("You", "b", trail, -1),
        *(row(name, role, rivals, index) for index, (name, role) in enumerate(roles.items())),
    ]
    header = ["Graph", "Edges", "Training loss", "Validation loss", "BIC", "KL"]
    return Table(
        "standings",
        "",
        [Sheet(header, rows, f"In {unit.name}. Higher is better for BIC, lower for the rest.", focus=0)],
        height=0,
    )


def _verdict(drawing: Drawing, trail: JudgedGraphs, rivals: JudgedGraphs, names: list[str], unit: Unit) -> str:
    kl = trail.columns["kl"]
    if drawing.refusal:
        return f"Refused: {drawing.refusal}."
    if not drawing.edits:
        return (
            f"No edges yet: treating all variables as independent leaves the model {unit.say(kl[-1])} from the truth."
        )
    if math.inf in kl[-2:]:
        return (
            f"{drawing.last_change()}: KL is "
            f"{'infinite, as a table calls a possible row impossible' if kl[-1] == math.inf else 'finite again'}."
        )
    change = kl[-1] - kl[-2]
    effect = f"{'rose' if change > 0 else 'fell'} by {unit.say(abs(change))}" if abs(change) > 1e-9 else "is unchanged"
    beaten = [name for name, other in zip(names, rivals.columns["kl"], strict=True) if kl[-1] < other - 1e-9]
    return f"{drawing.last_change()}: KL {effect}, and you beat {', '.join(beaten) or 'none of the others yet'}."
