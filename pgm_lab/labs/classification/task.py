"""The task that every part of the Classification lab works on."""

from dataclasses import replace
from typing import Any

import pgm_core as pgm
from pgm_lab.bench import Bench
from pgm_lab.parts.truth import NETWORK, natural_target, variable_choice
from pgm_lab.settings.kinds import Choice
from pgm_lab.settings.shared import N_TRAIN, N_VALIDATION, PRIOR, SEED

TRUTH = replace(NETWORK, default="topics")
N_ROWS = replace(N_TRAIN, default=500)
MEASURES = ("zero_one_loss", "conditional_log_likelihood")


def target_choice(bench: Bench, truth: pgm.Network) -> Choice:
    help = "The variable to predict. All the others are its features."
    choice = variable_choice("target", "Target", help, truth.variables, natural_target(bench[TRUTH], truth))
    return replace(choice, resets=("evidence",))


def chosen_task(bench: Bench) -> tuple[pgm.Network, str]:
    return bench.truth, bench[target_choice(bench, bench.truth)]


def sample_settings(bench: Bench) -> dict[str, Any]:
    return {"n_validation": bench[N_VALIDATION], "equivalent_sample_size": bench[PRIOR], "rng": bench[SEED]}
