"""For lesson 1: rows drawn through the graph, and their shares closing in on the truth."""

from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_lab.bench import Bench
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.graph import Arrow, Graph, Node
from pgm_lab.panels.plot import Line, Plot
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.scene import Column, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Number
from pgm_lab.settings.shared import N_TRAIN, SEED, ladder
from pgm_lab.units import percent

N_ROWS = 4
SIZE = replace(N_TRAIN, label="Rows", default=10, stops=ladder(5, 20_000, (1, 2, 5)))


def drawing(bench: Bench) -> Scene:
    """Each step draws one variable of one row."""
    truth = bench.truth
    order = truth.dag.topological_order
    sample, _ = pgm.draw_samples(truth, N_ROWS, 1, bench[SEED])
    rows = [[truth.states[name][sample.codes[name][row]] for name in order] for row in range(N_ROWS)]
    draws = [(row, column) for row in range(N_ROWS) for column in range(len(order))]
    nodes = {
        name: Node(
            ["selected" if column == place else "observed" if column > place else "" for _, column in draws],
            [rows[row][place] if column >= place else "" for row, column in draws],
        )
        for place, name in enumerate(order)
    }

    def sheet(row: int, column: int) -> Sheet:
        cells = [[rows[r][c] if (r, c) <= (row, column) else "·" for c in range(len(order))] for r in range(N_ROWS)]
        return Sheet(["Row", *order], [[str(r + 1), *line] for r, line in enumerate(cells)], focus=row)

    def verdict(row: int, column: int) -> str:
        name, drawn = order[column], dict(zip(order, rows[row], strict=True))
        chance = truth.tables[name][
            tuple(truth.states[member].index(drawn[member]) for member in truth.dag.family(name))
        ]
        given = " and ".join(f"{parent} = {drawn[parent]}" for parent in truth.dag.parents[name])
        return (
            f"{name} = {drawn[name]}: {f'given {given}' if given else 'it has no parents, and'} its table gave that a "
            f"chance of {chance:.0%}."
        )

    scrubber = Number("draw", "Draw", "One variable at a time, parents first.", default=0, stops=range(len(draws)))
    graph = Graph("graph", "The truth P*", truth.dag, [[Arrow(*edge) for edge in truth.dag.edges]], nodes)
    return Scene(
        [Column([graph, Table("rows", "The sample D", [sheet(*draw) for draw in draws], height=0, secret=False)])],
        [verdict(*draw) for draw in draws],
        Slider(scrubber, [f"row {row + 1}, {order[column]}" for row, column in draws]),
        [new_sample(bench)],
    )


def empirical(bench: Bench) -> Scene:
    """The empirical distribution of three of the commute's variables, as rows come in."""
    truth, names, sizes = pgm.load_network("commute"), ["Rain", "Traffic", "Late"], SIZE.stops_with(bench[SIZE])
    sample, _ = bench.run(pgm.draw_samples, truth, n_train=sizes[-1], n_validation=1, rng=bench[SEED])
    true = truth.marginal(names)
    counts = [sample.take(slice(size)).counts(names) for size in sizes]
    gaps = [float(np.abs(table / size - true).max()) for table, size in zip(counts, sizes, strict=True)]
    unseen = [int((table == 0).sum()) for table in counts]

    def sheet(table: np.ndarray, size: int) -> Sheet:
        rows: list[list[Cell | str]] = [
            [
                *(truth.states[name][state] for name, state in zip(names, cell, strict=True)),
                f"{table[cell]:,}",
                Cell(
                    percent(table[cell] / size),
                    bar=min(1, 2 * table[cell] / size),
                    tick=2 * float(true[cell]),
                    role="train",
                    tone="" if table[cell] else "alarm",
                ),
                Cell(percent(float(true[cell])), role="truth"),
            ]
            for cell in np.ndindex(true.shape)
        ]
        return Sheet([*names, "Rows", "Share of the sample", "Truth"], rows)

    table = Table(
        "shares",
        "Eight kinds of morning",
        [sheet(*pair) for pair in zip(counts, sizes, strict=True)],
        scale="bar: sample, tick: truth",
        height=0,
        secret=False,
    )
    line = Line("Gap", "truth", gaps, readout="gap")
    plot = Plot(
        "gap",
        "The largest gap between sample and truth",
        "lower is better",
        sizes,
        [line],
        Axis("Rows M", log=True),
        Axis(percent=True, from_zero=True),
        show=percent,
    )
    now = sizes.index(bench[SIZE])
    verdicts = [
        f"With {size:,} rows: the sample is off by up to {100 * gap:.1f} percentage points, and has seen "
        f"{8 - missed} of the 8 kinds."
        for size, gap, missed in zip(sizes, gaps, unseen, strict=True)
    ]
    return Scene(
        [Column([table, plot])],
        verdicts,
        Slider(SIZE),
        [new_sample(bench)],
        facts={"size": sizes[now], "gap": gaps[now], "unseen": unseen[now]},
    )
