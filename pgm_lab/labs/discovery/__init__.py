"""The Discovery lab: watch a search look for the true graph."""

from typing import Any

from pgm_lab.bench import Bench
from pgm_lab.lab import Lab, Part, Tabs
from pgm_lab.labs.discovery import penalty, recovery, replay
from pgm_lab.labs.discovery.settings import AS_CLASSES, PARENT_BOUND, REPLAYED_METHOD, REPLAYED_SCORE, hidden_choice
from pgm_lab.parts.search import CONFIDENCE, SCORE, SIGNIFICANCE
from pgm_lab.parts.truth import SEARCHABLE_TRUTHS
from pgm_lab.settings.kinds import Setting
from pgm_lab.settings.shared import PRIOR, SEED, UNIT
from pgm_lab.sidebar import Folded, Item, with_idle

MORE = Folded([PARENT_BOUND, SIGNIFICANCE, PRIOR, UNIT, SEED])


def _replay(bench: Bench) -> list[Item]:
    method, hidden = bench[REPLAYED_METHOD], hidden_choice(SEARCHABLE_TRUTHS.network(bench))
    idle: list[Setting[Any]] = [REPLAYED_SCORE, PARENT_BOUND] if method == "pc" else [SIGNIFICANCE]
    idle += [PARENT_BOUND] if method == "chow_liu" else []
    return with_idle([REPLAYED_SCORE, hidden, AS_CLASSES, CONFIDENCE, MORE], idle)


def _penalty(bench: Bench) -> list[Item]:
    idle: list[Setting[Any]] = [SIGNIFICANCE, *([PARENT_BOUND] if bench[penalty.SCORED_METHOD] == "chow_liu" else [])]
    return with_idle([hidden_choice(SEARCHABLE_TRUTHS.network(bench)), AS_CLASSES, MORE], idle)


def _recovery(bench: Bench) -> list[Item]:
    methods = set(bench[recovery.METHODS] or recovery.METHODS.default)
    idle: list[Setting[Any]] = [PARENT_BOUND, UNIT]
    idle += [] if "pc" in methods else [SIGNIFICANCE]
    idle += [SCORE, PRIOR] if methods == {"pc"} else [] if bench[SCORE] == "bdeu" else [PRIOR]
    return with_idle([recovery.METHODS, SCORE, MORE], idle)


LAB = Lab(
    "Discovery",
    "discovery",
    rank=5,
    content=Tabs(
        "discovery_part",
        "Replay one search, change its penalty, or compare methods on many samples.",
        default="replay",
        parts={
            "replay": Part(replay.scene, [_replay], SEARCHABLE_TRUTHS, "Replay"),
            "penalty": Part(penalty.scene, [_penalty], SEARCHABLE_TRUTHS, "Penalty"),
            "recovery": Part(recovery.scene, [_recovery], SEARCHABLE_TRUTHS, "Recovery"),
        },
    ),
)
