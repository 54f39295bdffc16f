"""The Sample size lab: what more data buys, and what it cannot buy."""

from pgm_lab.lab import Lab, Part, Tabs
from pgm_lab.labs.sample_size.complexity_map import map_scene
from pgm_lab.labs.sample_size.curves import EMPIRICAL, graphs_scene, priors_scene
from pgm_lab.parts.truth import TRUTHS
from pgm_lab.settings.shared import OTHER_SAMPLES, PRIOR, SEED, UNIT
from pgm_lab.sidebar import Folded

MORE = Folded([UNIT, SEED])

LAB = Lab(
    "Sample size",
    "sample-size",
    rank=3,
    content=Tabs(
        "sizes_part",
        "Three ways to look at growing samples.",
        default="graphs",
        parts={
            "graphs": Part(graphs_scene, [PRIOR, EMPIRICAL, MORE], TRUTHS, "Three graphs"),
            "map": Part(map_scene, [PRIOR, OTHER_SAMPLES, MORE], TRUTHS, "Map"),
            "priors": Part(priors_scene, [MORE], TRUTHS, "Five priors"),
        },
    ),
)
