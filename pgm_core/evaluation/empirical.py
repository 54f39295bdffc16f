"""The empirical distribution P̂ as a model: each row gets the share of the sample that equals it.

No model has a higher training likelihood, and none is more complex. It gives every unseen row probability zero.
"""

import math

import numpy as np

from pgm_core.arrays import Floats, Integers
from pgm_core.evaluation.likelihood import row_log_probabilities
from pgm_core.inference.elimination import eliminate
from pgm_core.inference.factors import Factor
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network


def n_possible_rows(truth: Network) -> float:
    """How many different rows the truth can produce."""
    if all(table.all() for table in truth.tables.values()):
        return math.prod(float(len(states)) for states in truth.states.values())
    return float(eliminate([Factor(names, np.sign(table)) for names, table in truth.factors(truth.variables)], []))


def empirical_losses(truth: Network, sample: Dataset, sizes: Integers) -> tuple[Floats, Floats]:
    """The training log-loss and the KL of P̂, for the first `size` rows of a sample from the truth."""
    examples, kinds = sample.distinct_rows()
    log_true = row_log_probabilities(truth, sample.take(examples))
    n_possible = n_possible_rows(truth)
    train_loss, kl = np.empty(len(sizes)), np.full(len(sizes), np.inf)
    for index, size in enumerate(sizes):
        shares = np.bincount(kinds[:size], minlength=len(examples)) / size
        seen = shares[shares > 0]
        train_loss[index] = 0.0 - seen @ np.log(seen)
        if len(seen) == n_possible:
            kl[index] = max(np.exp(log_true) @ (log_true - np.log(shares)), 0)
    return train_loss, kl
