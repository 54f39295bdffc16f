"""The Classification lab: predicting one label from everything else."""

from pgm_lab.bench import Bench
from pgm_lab.lab import Lab, Part, Tabs
from pgm_lab.labs.classification import complexity, query, sharpening, sizes
from pgm_lab.labs.classification.task import TRUTH, target_choice
from pgm_lab.parts.truth import MAX_SEARCHED_VARIABLES, TruthMenu
from pgm_lab.settings.shared import N_VALIDATION, PRIOR, SEED, UNIT
from pgm_lab.sidebar import Entry, Folded, Idle, Item, with_idle

MENU = TruthMenu(TRUTH, MAX_SEARCHED_VARIABLES)
MORE = Folded([N_VALIDATION, PRIOR, UNIT, SEED])


def _target(bench: Bench) -> list[Item]:
    return [target_choice(bench, MENU.network(bench))]


def _for_sizes(bench: Bench) -> list[Item]:
    return with_idle([MORE], [] if bench[sizes.SOURCE] == "validation" else [N_VALIDATION])


SIDEBAR: list[Entry] = [_target, MORE]

LAB = Lab(
    "Classification",
    "classification",
    rank=7,
    content=Tabs(
        "classification_part",
        "Ask about one case, or judge the classifiers on all cases.",
        default="ask",
        parts={
            "ask": Part(query.scene, [_target, Folded([PRIOR, SEED]), Idle([N_VALIDATION, UNIT])], MENU, "Ask"),
            "complexity": Part(complexity.scene, SIDEBAR, MENU, "Complexity"),
            "sizes": Part(sizes.scene, [_target, _for_sizes], MENU, "Sample size"),
            "sharpen": Part(sharpening.scene, SIDEBAR, MENU, "Sharpen"),
        },
    ),
)
