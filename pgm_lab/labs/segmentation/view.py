"""A gallery of test images with each model's labels, and the two losses."""

from dataclasses import replace

import numpy as np

import pgm_core as pgm
from pgm_core.arrays import Integers
from pgm_core.catalog.street import STREET_GRAPHS
from pgm_core.experiments.complexity import draw_samples
from pgm_core.experiments.segmentation import Segmentation
from pgm_core.inference.posterior import NO_DECISION
from pgm_lab.bench import Bench
from pgm_lab.panels.axes import Axis
from pgm_lab.panels.picture import Picture, Strip, Tile
from pgm_lab.panels.plot import Line, Plot
from pgm_lab.panels.table import Cell, Sheet, Table
from pgm_lab.scene import Column, Picker, Scene, Slider, new_sample
from pgm_lab.settings.kinds import Choice, Number
from pgm_lab.settings.shared import N_TRAIN, PRIOR, SEED, ladder
from pgm_lab.units import percent

NOISE = Number(
    "noise",
    "Noise",
    "The chance that a pixel shows one of the two wrong classes.",
    default=0.3,
    stops=[step / 20 for step in range(14)],
)
SMOOTHNESS = Number(
    "smoothness",
    "Smoothness",
    "How strongly a label agrees with those above and to its left.",
    default=2.0,
    stops=[step / 4 for step in range(17)],
)
N_IMAGES = replace(
    N_TRAIN,
    name="n_images",
    label="Training images",
    help="How many labelled images the models learn from.",
    default=200,
    stops=ladder(5, 5000, (1, 2, 5)),
)
N_TEST = replace(
    N_IMAGES,
    name="n_test_images",
    label="Test images",
    help="How many fresh images the losses average over.",
    stops=ladder(100, 1000, (1, 2, 5)),
)
DECISION = Choice(
    "decision",
    "Decision",
    "Joint MAP picks the most probable whole image, which suits 0/1 loss. Each pixel's own best label suits Hamming "
    "loss.",
    default="map",
    options={"map": "Joint MAP", "marginal": "Pixel by pixel"},
    in_view=True,
)
PER_PAGE = 6
PAGE = Number("images", "Test images shown", "Leaf through the test images.", default=0, stops=range(12))
MODELS = {"independent": "Independent", "chain": "Row chains", "grid": "Grid"}
COLOURS = {"sky": "#8ecdf5", "road": "#6b7080", "car": "#f0a32f"}


def scene(bench: Bench) -> Scene:
    decision = bench[DECISION]
    street = {"noise": bench[NOISE], "smoothness": bench[SMOOTHNESS]}
    sizes = {"n_train": bench[N_IMAGES], "n_test": bench[N_TEST]}
    result = bench.run(
        pgm.segment_street,
        **sizes,
        **street,
        decisions=[decision],
        equivalent_sample_size=bench[PRIOR],
        rng=bench[SEED],
    )
    hamming = {model: float(result.wrong(model, decision).mean()) for model in MODELS}
    zero_one = {model: float(result.failed(model, decision).mean()) for model in MODELS}

    def training_images() -> pgm.Dataset:
        return draw_samples(pgm.street_network(**street), bench[N_IMAGES], 1, bench[SEED])[0]

    return Scene(
        columns=[
            Column([_gallery(result, decision)], width=1.4),
            Column([_losses(result, decision), _histogram(result, decision)]),
        ],
        verdicts=[_verdict(result, decision, hamming, zero_one)],
        scrubber=Slider(PAGE, [f"{PER_PAGE * page + 1} to {PER_PAGE * (page + 1)}" for page in PAGE.stops]),
        controls=[Slider(NOISE), Slider(SMOOTHNESS), Slider(N_IMAGES), new_sample(bench)],
        hint="Set Smoothness to 0. What is left of the grid's lead?",
        tabs=Picker(DECISION),
        notes=_notes(result, decision),
        facts={
            "hamming": hamming,
            "zero_one": zero_one,
        },
        samples={"training": training_images},
        model=lambda: pgm.fit(STREET_GRAPHS["grid"], training_images(), equivalent_sample_size=bench[PRIOR]),
    )


def _notes(result: Segmentation, decision: str) -> list[str]:
    counts = {
        name: (result.predictions[model, decision][:, 0, 0] == NO_DECISION).sum() for model, name in MODELS.items()
    }
    if not (listed := ", ".join(f"{count:,} for {name}" for name, count in counts.items() if count)):
        return []
    return [
        f"Some of the {len(result.labels):,} test images are impossible to a model, as no training image was like "
        f"them: {listed}. It then gives no labels, and every pixel counts as wrong. Any prior above 0 cures this."
    ]


def _gallery(result: Segmentation, decision: str) -> Picture:
    def tile(guess: Integers, labels: Integers) -> Tile:
        return Tile(np.where(guess == NO_DECISION, len(COLOURS), guess), np.argwhere(guess != labels))

    def strips(images: range) -> list[Strip]:
        given: list[Strip] = [
            ("True labels", [Tile(result.labels[at]) for at in images]),
            ("Noisy image", [Tile(result.pixels[at]) for at in images]),
        ]
        guesses = {name: result.predictions[model, decision] for model, name in MODELS.items()}
        return given + [
            (name, [tile(guess[at], result.labels[at]) for at in images]) for name, guess in guesses.items()
        ]

    frames = [strips(range(PER_PAGE * page, PER_PAGE * (page + 1))) for page in PAGE.stops]
    description = (
        "Six street scenes of 6 by 6 pixels: true labels, noisy image, and each model's labels with wrong pixels "
        "crossed."
    )
    colours = COLOURS | ({"called impossible": "var(--alarm)"} if _notes(result, decision) else {})
    return Picture("gallery", "Gallery", description, frames, colours, footnote="× a wrong pixel", n_given=2)


def _losses(result: Segmentation, decision: str) -> Table:
    columns, cases = result.columns, list(result.predictions)

    def cell(model: str, loss: str, role: str) -> Cell:
        value, error = (
            float(columns[name][cases.index((model, decision))]) for name in (loss, f"{loss}_standard_error")
        )
        return Cell(
            percent(value),
            note=f"± {percent(error)}",
            bar=value / (1 if loss == "zero_one_loss" else max(float(columns[loss].max()), 0.01)),
            role=role,
        )

    rows: list[list[Cell | str]] = [
        [Cell(name, role=role, tone="strong"), cell(model, "zero_one_loss", role), cell(model, "hamming_loss", role)]
        for role, (model, name) in zip("ace", MODELS.items(), strict=True)
    ]
    header = ["Model", "0/1: images wrong", "Hamming: pixels wrong"]
    return Table(
        "losses",
        "Losses",
        [Sheet(header, rows)],
        scale=f"on {len(result.labels):,} test images, lower is better",
        height=0,
    )


def _histogram(result: Segmentation, decision: str) -> Plot:
    counts = [np.rint(36 * result.wrong(model, decision)).astype(int) for model in MODELS]
    x = np.arange(max(12, *(each.max() + 1 for each in counts)))
    lines = [
        Line(name, role, np.bincount(each, minlength=len(x)).cumsum() / len(each), dots=True)
        for role, name, each in zip("ace", MODELS.values(), counts, strict=True)
    ]
    scale = "higher is better; 0/1 loss looks only at 0"
    return Plot(
        "histogram",
        "Images within reach",
        scale,
        x,
        lines,
        Axis("At most this many wrong pixels"),
        Axis(percent=True, span=(0, 1)),
        cursor=False,
        show=percent,
    )


def _verdict(result: Segmentation, decision: str, hamming: dict[str, float], zero_one: dict[str, float]) -> str:
    gain = result.wrong("independent", decision) - result.wrong("grid", decision)
    clear = abs(gain.mean()) > 2 * gain.std(ddof=1) / np.sqrt(len(gain))
    lead = "No clear winner" if not clear else "Neighbours help" if gain.mean() > 0 else "The grid overfits"
    lead = "Images ruled out" if _notes(result, decision) else lead
    return (
        f"{lead}: the grid gets {percent(hamming['grid'])} of pixels wrong against {percent(hamming['independent'])} "
        "for independent "
        f"labels. Counting whole images, it gets {percent(zero_one['grid'])} wrong against "
        f"{percent(zero_one['independent'])}."
    )
