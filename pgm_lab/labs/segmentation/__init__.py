"""The Segmentation lab: labelling every pixel of a small street scene at once."""

from pgm_lab.lab import Lab, Part
from pgm_lab.labs.segmentation.view import N_TEST, scene
from pgm_lab.settings.shared import PRIOR, SEED
from pgm_lab.sidebar import Caption, Folded

STORY = Caption(
    "Each image has 6 × 6 hidden labels (sky, road or car) and a noisy pixel for each. In truth a label tends to "
    "match those above it and to its left.\n\n**Independent** ignores neighbours. **Row chains** use the left one. "
    "**Grid** uses both."
)

LAB = Lab("Segmentation", "segmentation", rank=8, content=Part(scene, [STORY, N_TEST, Folded([PRIOR, SEED])]))
