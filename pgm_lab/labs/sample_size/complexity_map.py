"""The map of KL over sample size and complexity."""

import math
from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.arrays import Floats
from pgm_core.experiments.complexity import ComplexityCurve
from pgm_core.experiments.replicates import band, replicate_seeds
from pgm_lab.bench import Bench
from pgm_lab.panels.axes import Axis, log_ticks
from pgm_lab.panels.plot import Line, Mark, Moving, Plot, with_rails
from pgm_lab.parts.losses import per_row
from pgm_lab.parts.path import best_model
from pgm_lab.scene import Column, Json, Scene, Slider, new_sample
from pgm_lab.settings.shared import N_TRAIN, OTHER_SAMPLES, PRIOR, SEED, ladder
from pgm_lab.units import Unit, counted, number

SIZE = replace(N_TRAIN, name="map_size", stops=ladder(10, 10_000, (1, 2, 5)))


def map_scene(bench: Bench) -> Scene:
    truth, unit, sizes = bench.truth, bench.unit, SIZE.stops_with(bench[SIZE])
    settings = {"equivalent_sample_size": bench[PRIOR], "rng": bench[SEED]}
    one = bench.run(pgm.complexity_map, truth, sizes, **settings)
    many = bench.later(pgm.complexity_map, truth, sizes, n_replicates=20, **settings) if bench[OTHER_SAMPLES] else None
    bench.name_download(many, "complexity_map_replicates")
    spread = band(unit((many or one).kl))
    kl, edges = spread.median, np.arange(spread.median.shape[1])
    best = kl.argmin(axis=1)
    basis = "median of 20 samples" if many else "one growing sample"
    verdicts = [_verdict(size, row, len(truth.dag.edges), unit) for size, row in zip(sizes, kl, strict=True)]
    heat = Plot(
        "map",
        "KL to the truth",
        f"{unit.name} per row, pale is better; {basis}",
        sizes,
        [Line("", "b", best, dots=True, outlined=True)],
        Axis("Training samples M", log=True, span=(sizes[0] / 1.41, sizes[-1] * 1.41)),
        Axis("Model complexity (edges)", span=(-0.5, edges[-1] + 0.5)),
        marks=[Mark("best complexity", "b", sizes[1], best[1], is_best=True)],
        heat=_heatmap(sizes, kl, spread.n_infinite * bool(many), unit),
    )
    cut = Plot(
        "cut",
        "The cut at the cursor",
        f"{per_row(unit)}; grey: the other sample sizes",
        edges,
        [Line("", "guide", row, faint=True) for row in kl],
        Axis("Model complexity (edges)"),
        Axis(log=True),
        moving=[
            Moving("KL", "truth", [list(zip(edges.tolist(), with_rails(row), strict=True)) for row in kl], verdicts)
        ],
        cursor=False,
    )

    def first_curve() -> ComplexityCurve:
        seed = replicate_seeds(1, bench[SEED])[0]
        return pgm.complexity_curve(truth, bench[SIZE], 1, equivalent_sample_size=bench[PRIOR], rng=seed)

    return Scene(
        columns=[Column([heat], width=1.4), Column([cut])],
        verdicts=verdicts,
        scrubber=Slider(SIZE),
        controls=[new_sample(bench)],
        hint="Drag Training samples, and follow the best complexity.",
        outcome=best_model(kl[sizes.index(bench[SIZE])], f" at {bench[SIZE]:,} rows"),
        facts={"best": best.tolist()},
        samples={"training": lambda: first_curve().train},
        model=lambda: (curve := first_curve()).model(curve.best_by_truth),
    )


def _heatmap(sizes: list[int], kl: Floats, n_infinite: Floats, unit: Unit) -> Json:
    """Colours follow the logarithm of KL. An infinite cell is black, past the end of the scale."""
    logs = np.log10(np.maximum(kl, 1e-6))
    finite = logs[np.isfinite(logs)] if np.isfinite(logs).any() else np.zeros(1)
    low, high = float(finite.min()), float(finite.max()) + 0.01
    beyond = high + 0.1 * (high - low)
    infinite = {beyond: "∞"} if np.isinf(kl).any() else {}
    ticks = {
        math.log10(value): text for value, text in log_ticks(high - low).items() if low <= math.log10(value) <= high
    }
    hover = [[f"{number(value)} {unit.name}" for value in row] for row in kl.T]
    for size, n_edges in np.argwhere(n_infinite):
        hover[n_edges][size] += f"; infinite in {n_infinite[size, n_edges]} of 20"
    return {
        "type": "heatmap",
        "x": [sizes[0] / 1.41, *np.sqrt(np.multiply(sizes[1:], sizes[:-1])), sizes[-1] * 1.41],  # the cells' edges
        "y": list(range(kl.shape[1])),
        "z": np.minimum(logs, beyond).T,
        "zmin": low,
        "zmax": beyond if infinite else high,
        "colorscale": [
            [0, "#fffbe0"],
            [0.3, "#b5e3b5"],
            [0.6, "#49b0bd"],
            [0.92, "#2b4a9b"],
            [1, "#000" if infinite else "#243d85"],
        ],
        "colorbar": {
            "thickness": 10,
            "outlinewidth": 0,
            "ypad": 8,
            "tickvals": [*ticks, *infinite],
            "ticktext": [*ticks.values(), *infinite.values()],
        },
        "text": hover,
        "hoverinfo": "y+text",
    }


def _verdict(size: int, kl: Floats, n_true_edges: int, unit: Unit) -> str:
    if kl.min() == math.inf:
        return f"At {size:,} rows: every model on the path has infinite KL; any prior above 0 cures this."
    return (
        f"At {size:,} rows: the best model has {counted(int(kl.argmin()), 'edge')} (the truth has {n_true_edges}) and "
        "is "
        f"{number(kl.min())} {unit.name} from the truth, while the densest is {number(kl[-1])} {unit.name} away."
    )
