"""How discrete Bayesian networks are learned, and how they overfit. All logarithms are natural.

>>> import pgm_core as pgm
>>> truth = pgm.load_network("commute")
>>> model = pgm.fit(truth.dag, truth.sample(1000, rng=0))
>>> pgm.kl_divergence(truth, model) < 0.03
True
"""

from pgm_core.catalog.coronary import coronary_data
from pgm_core.catalog.random import random_network
from pgm_core.catalog.truths import CATALOG, load_network
from pgm_core.errors import InputError, TooLargeError
from pgm_core.evaluation.divergence import entropy, kl_divergence
from pgm_core.evaluation.estimate import SampledTruth
from pgm_core.evaluation.likelihood import log_likelihood, log_loss, log_loss_by_variable
from pgm_core.experiments.complexity import complexity_curve, complexity_replicates
from pgm_core.experiments.complexity_map import complexity_map
from pgm_core.experiments.fixed_graphs import denser_graph, simpler_graph
from pgm_core.experiments.optimism import guesser_optimism, refit_optimism
from pgm_core.experiments.priors import prior_curve
from pgm_core.experiments.sample_size import Learner, learning_curve, learning_curves
from pgm_core.experiments.selection import Rules, select_model, selection_replicates, selection_trial
from pgm_core.formats.files import save_network
from pgm_core.learning.cross_validation import cross_validate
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
    "Learner",
    "Network",
    "Rules",
    "SampledTruth",
    "TooLargeError",
    "complexity_curve",
    "complexity_map",
    "complexity_replicates",
    "coronary_data",
    "cross_validate",
    "denser_graph",
    "entropy",
    "fit",
    "greedy_path",
    "guesser_optimism",
    "kl_divergence",
    "learning_curve",
    "learning_curves",
    "load_network",
    "log_likelihood",
    "log_loss",
    "log_loss_by_variable",
    "prior_curve",
    "random_network",
    "refit_optimism",
    "save_network",
    "score",
    "select_model",
    "selection_replicates",
    "selection_trial",
    "simpler_graph",
]
