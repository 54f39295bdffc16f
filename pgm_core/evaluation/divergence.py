"""Entropy and relative entropy (Koller and Friedman, section 16.2.1).

The entropy H(P*) is the risk of the truth itself, and no model has less. KL is what a model pays on top:

    KL(P* ‖ P̃) = E*[log P*(ξ) / P̃(ξ)] = risk(P̃) - H(P*)
"""

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.errors import InputError, checks_types
from pgm_core.evaluation.likelihood import log_loss
from pgm_core.models.network import Network


@checks_types
def entropy(truth: Network) -> float:
    """H(P*), the risk of the truth itself: the floor under every model's risk."""
    truth.check_family_marginals()
    return log_loss(truth, truth)


@checks_types
def kl_divergence(truth: Network, model: Network) -> float:
    """The extra nats per row that it costs to believe `model` when rows come from `truth`."""
    check_same_variables(truth.variables, model.variables)
    floor, risk = entropy(truth), log_loss(model, truth)
    return max(risk - floor, 0.0)  # only rounding can make it negative


def check_same_variables(true_variables: tuple[str, ...], model_variables: tuple[str, ...]) -> None:
    """Over different variables, risk minus entropy would be a wrong number."""
    if unshared := sorted(set(true_variables) ^ set(model_variables)):
        raise InputError(
            f"KL needs two distributions over the same variables, but only one has {', '.join(unshared)}. "
            "Use a graph over all the truth's variables."
        )


def kl_from_risk(risk: Floats, entropy: float) -> Floats:
    """The KL of many models at once."""
    return np.maximum(risk - entropy, 0)  # only rounding can make it negative
