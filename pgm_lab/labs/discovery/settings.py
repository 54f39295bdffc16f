"""The settings that the parts of the Discovery lab share."""

from dataclasses import replace

import pgm_core as pgm
from pgm_lab.parts.search import METHOD, SCORE
from pgm_lab.parts.truth import variable_choice
from pgm_lab.settings.kinds import Choice, Number, Switch
from pgm_lab.settings.shared import N_TRAIN

N_ROWS = replace(N_TRAIN, default=1000)
AS_CLASSES = Switch(
    "classes",
    "Show equivalence classes",
    "An edge that no amount of data could orient is drawn as a plain line, and is no mistake either way.",
    default=True,
    only_shows=True,
)
PARENT_BOUND = Number(
    "parent_bound", "Bound on parents", "No variable may have more parents.", default=5, stops=range(1, 9)
)
REPLAYED_METHOD = replace(METHOD, resets=("move",))
REPLAYED_SCORE = replace(SCORE, resets=("move",))


def hidden_choice(truth: pgm.Network) -> Choice:
    help = "The learner never sees this column. Hide a common cause, and watch its effects get joined."
    return replace(variable_choice("hidden", "Hide a variable", help, truth.variables), resets=("move", "penalty_step"))
