"""How discrete Bayesian networks are learned, and how they overfit. All logarithms are natural.

>>> import pgm_core as pgm
>>> truth = pgm.load_network("commute")
>>> model = pgm.fit(truth.dag, truth.sample(1000, rng=0))
>>> pgm.kl_divergence(truth, model) < 0.03
True
"""

from pgm_core.catalog.random import random_network
from pgm_core.catalog.truths import CATALOG, load_network
from pgm_core.errors import InputError, TooLargeError
from pgm_core.evaluation.divergence import entropy, kl_divergence
from pgm_core.evaluation.estimate import SampledTruth
from pgm_core.evaluation.likelihood import log_likelihood, log_loss, log_loss_by_variable
from pgm_core.experiments.complexity import complexity_curve, complexity_replicates
from pgm_core.formats.files import save_network
from pgm_core.learning.parameters import fit
from pgm_core.learning.path import greedy_path
from pgm_core.learning.scores import score
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network

__all__ = [
    "CATALOG",
    "DAG",
    "Dataset",
    "InputError",
    "Network",
    "SampledTruth",
    "TooLargeError",
    "complexity_curve",
    "complexity_replicates",
    "entropy",
    "fit",
    "greedy_path",
    "kl_divergence",
    "load_network",
    "log_likelihood",
    "log_loss",
    "log_loss_by_variable",
    "random_network",
    "save_network",
    "score",
]
