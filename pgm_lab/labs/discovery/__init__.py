"""The Discovery lab: watch a search look for the true graph."""

from pgm_lab.bench import Bench
from pgm_lab.lab import Lab, Part, Tabs
from pgm_lab.labs.discovery import penalty, recovery, replay
from pgm_lab.labs.discovery.settings import AS_CLASSES, PARENT_BOUND, REPLAYED_SCORE, hidden_choice
from pgm_lab.parts.search import CONFIDENCE, SCORE, SIGNIFICANCE
from pgm_lab.parts.truth import SEARCHABLE_TRUTHS
from pgm_lab.settings.shared import PRIOR, SEED, UNIT
from pgm_lab.sidebar import Folded, Item

MORE = Folded([PARENT_BOUND, SIGNIFICANCE, PRIOR, UNIT, SEED])


def _hidden(bench: Bench) -> list[Item]:
    return [hidden_choice(SEARCHABLE_TRUTHS.network(bench))]


LAB = Lab(
    "Discovery",
    "discovery",
    rank=5,
    content=Tabs(
        "discovery_part",
        "Replay one search, change its penalty, or compare methods on many samples.",
        default="replay",
        parts={
            "replay": Part(
                replay.scene, [REPLAYED_SCORE, _hidden, AS_CLASSES, CONFIDENCE, MORE], SEARCHABLE_TRUTHS, "Replay"
            ),
            "penalty": Part(penalty.scene, [_hidden, AS_CLASSES, MORE], SEARCHABLE_TRUTHS, "Penalty"),
            "recovery": Part(recovery.scene, [recovery.METHODS, SCORE, MORE], SEARCHABLE_TRUTHS, "Recovery"),
        },
    ),
)
