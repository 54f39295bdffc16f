"""The Overfitting lab: one sample, models of rising complexity, and three ways to judge them."""

from pgm_lab.bench import Bench
from pgm_lab.lab import Lab, Part
from pgm_lab.labs.overfitting.view import LOSS, scene, targets_choice
from pgm_lab.parts.path import AXIS
from pgm_lab.parts.truth import TRUTHS
from pgm_lab.settings.shared import N_VALIDATION, OTHER_SAMPLES, PRIOR, SEED, UNIT
from pgm_lab.sidebar import Folded, Item


def _targets(bench: Bench) -> list[Item]:
    return [] if bench[LOSS] == "log_loss" else [targets_choice(bench, TRUTHS.network(bench))]


LAB = Lab(
    "Overfitting",
    "overfitting",
    rank=1,
    content=Part(scene, [N_VALIDATION, PRIOR, OTHER_SAMPLES, LOSS, _targets, Folded([AXIS, UNIT, SEED])], TRUTHS),
)
