"""The task that every part of the Classification lab works on."""

from dataclasses import replace

import pgm_core as pgm
from pgm_lab.controls import N_TRAIN
from pgm_lab.settings import Choice
from pgm_lab.views.truth import NETWORK, chosen_truth, natural_target, variable_choice
from pgm_lab.visit import Visit

TRUTH = replace(NETWORK, default="topics")
N_ROWS = replace(N_TRAIN, default=500)
KINDS = {"naive_bayes": "Naive Bayes", "tan": "TAN", "general": "General network"}
MAX_VARIABLES = 80


def target_choice(visit: Visit) -> Choice:
    truth = chosen_truth(visit, MAX_VARIABLES, TRUTH)
    help = "The variable to predict. All the others are its features."
    return variable_choice("target", "Target", help, truth.variables, natural_target(visit[TRUTH], truth))


def chosen_task(visit: Visit) -> tuple[pgm.Network, str]:
    return chosen_truth(visit, MAX_VARIABLES, TRUTH), visit[target_choice(visit)]
