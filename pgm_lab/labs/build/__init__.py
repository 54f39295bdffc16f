"""The Build-a-model lab: draw a graph by hand, and see how it fares beside the algorithms."""

from pgm_lab.lab import Lab, Part
from pgm_lab.labs.build.view import MARK_EDGES, scene
from pgm_lab.parts.truth import SEARCHABLE_TRUTHS
from pgm_lab.settings.shared import N_VALIDATION, PRIOR, SEED, UNIT
from pgm_lab.sidebar import Folded

LAB = Lab(
    "Build a model",
    "build",
    rank=6,
    content=Part(scene, [MARK_EDGES, Folded([N_VALIDATION, PRIOR, UNIT, SEED])], SEARCHABLE_TRUTHS),
)
