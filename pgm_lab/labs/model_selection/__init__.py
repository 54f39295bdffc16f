"""The Model selection lab: ways to choose a model without the truth, and what each one costs."""

from typing import Any

from pgm_lab.bench import Bench
from pgm_lab.lab import Lab, Part, Tabs
from pgm_lab.labs.model_selection import contest, optimism
from pgm_lab.labs.model_selection.contest import HIDE_TRUTH, MANY, N_TEST
from pgm_lab.parts.methods import HELD_OUT, MAX_PARENTS, N_FOLDS
from pgm_lab.parts.path import AXIS
from pgm_lab.parts.truth import SEARCHABLE_TRUTHS, TruthMenu
from pgm_lab.settings.kinds import Setting
from pgm_lab.settings.shared import PRIOR, SEED, UNIT
from pgm_lab.sidebar import Folded, Idle, Item


def _for_refits(bench: Bench) -> list[Item]:
    settings: list[Setting[Any]] = [PRIOR, UNIT, SEED]
    return [Folded(settings) if bench[optimism.CANDIDATES] == "refits" else Idle(settings)]


LAB = Lab(
    "Model selection",
    "model-selection",
    rank=4,
    content=Tabs(
        "selection_part",
        "Compare ways to choose, or see why the winner's score cannot be trusted.",
        default="methods",
        parts={
            "methods": Part(
                contest.scene,
                [HIDE_TRUTH, N_FOLDS, HELD_OUT, MAX_PARENTS, Folded([MANY, N_TEST, PRIOR, AXIS, UNIT, SEED])],
                SEARCHABLE_TRUTHS,
                "Seven methods",
            ),
            "optimism": Part(
                optimism.scene,
                [_for_refits],
                TruthMenu(is_needed=lambda bench: bench[optimism.CANDIDATES] == "refits"),
                "Winner's optimism",
            ),
        },
    ),
)
