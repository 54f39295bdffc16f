"""The Classification lab: predicting one label from everything else."""

from pgm_lab.bench import Bench
from pgm_lab.lab import Lab, Part, Tabs
from pgm_lab.labs.classification import complexity, query, sharpening, sizes
from pgm_lab.labs.classification.task import TRUTH, target_choice
from pgm_lab.parts.truth import MAX_SEARCHED_VARIABLES, TruthMenu
from pgm_lab.settings.shared import N_VALIDATION, PRIOR, SEED, UNIT
from pgm_lab.sidebar import Entry, Folded, Item

MENU = TruthMenu(TRUTH, MAX_SEARCHED_VARIABLES)


def _target(bench: Bench) -> list[Item]:
    return [target_choice(bench, MENU.network(bench))]


SIDEBAR: list[Entry] = [_target, Folded([N_VALIDATION, PRIOR, UNIT, SEED])]

LAB = Lab(
    "Classification",
    "classification",
    rank=7,
    content=Tabs(
        "classification_part",
        "Ask about one case, or judge the classifiers on all cases.",
        default="ask",
        parts={
            "ask": Part(query.scene, SIDEBAR, MENU, "Ask"),
            "complexity": Part(complexity.scene, SIDEBAR, MENU, "Complexity"),
            "sizes": Part(sizes.scene, SIDEBAR, MENU, "Sample size"),
            "sharpen": Part(sharpening.scene, SIDEBAR, MENU, "Sharpen"),
        },
    ),
)
