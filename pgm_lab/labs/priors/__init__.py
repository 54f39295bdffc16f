"""The Priors lab: one graph and one sample, and tables that trust the sample more or less."""

from pgm_lab.lab import Lab, Part
from pgm_lab.labs.priors.view import scene
from pgm_lab.parts.truth import TRUTHS
from pgm_lab.settings.shared import N_VALIDATION, SEED, UNIT
from pgm_lab.sidebar import Folded

LAB = Lab("Priors", "priors", rank=2, content=Part(scene, [N_VALIDATION, Folded([UNIT, SEED])], TRUTHS))
