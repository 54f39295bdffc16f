"""How discrete Bayesian networks are learned, and how they overfit. All logarithms are natural.

>>> import pgm_core as pgm
>>> truth = pgm.load_network("commute")
>>> model = pgm.fit(truth.dag, truth.sample(1000, rng=0))
>>> pgm.kl_divergence(truth, model) < 0.03
True
"""

import importlib
from typing import TYPE_CHECKING, Any

from pgm_core.catalog.coronary import coronary_data
from pgm_core.catalog.random import random_network
from pgm_core.catalog.street import street_network
from pgm_core.catalog.topics import topics_network
from pgm_core.catalog.truths import CATALOG, load_network
from pgm_core.errors import InputError, TooLargeError
from pgm_core.evaluation.divergence import entropy, kl_divergence
from pgm_core.evaluation.estimate import SampledTruth
from pgm_core.evaluation.graphs import compare_graphs, shd
from pgm_core.evaluation.likelihood import log_likelihood, log_loss, log_loss_by_variable
from pgm_core.evaluation.prediction import (
    bayes_error,
    conditional_log_likelihood,
    hamming_loss,
    prediction_losses,
    zero_one_loss,
)
from pgm_core.experiments.basics import likelihood_curve, outcome_terms
from pgm_core.experiments.classification import classification_curve, classifier_learning_curves, sharpening_curve
from pgm_core.experiments.complexity import complexity_curve, complexity_replicates, draw_samples
from pgm_core.experiments.complexity_map import complexity_map
from pgm_core.experiments.discovery import penalty_path, search_replay
from pgm_core.experiments.fixed_graphs import denser_graph, simpler_graph
from pgm_core.experiments.judging import hypothesis_space, judge_graphs
from pgm_core.experiments.optimism import guesser_optimism, refit_optimism
from pgm_core.experiments.own_data import data_curve, predict_column, split_rows
from pgm_core.experiments.prediction_curve import prediction_curve
from pgm_core.experiments.priors import prior_curve
from pgm_core.experiments.recovery import edge_confidence, recovery_curve
from pgm_core.experiments.sample_size import Learner, learning_curve, learning_curves
from pgm_core.experiments.segmentation import segment_street
from pgm_core.experiments.selection import Rules, select_model, selection_replicates, selection_trial
from pgm_core.experiments.three_goals import three_goals
from pgm_core.inference.queries import map_query, predict, predict_probabilities, query
from pgm_core.learning.classifiers import learn_classifier
from pgm_core.learning.cross_validation import cross_validate
from pgm_core.learning.parameters import fit
from pgm_core.learning.path import greedy_path
from pgm_core.learning.scores import score
from pgm_core.learning.search.learn import learn_structure
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.editing import top_of, with_parents, with_table
from pgm_core.models.equivalence import equivalence_class
from pgm_core.models.network import Network
from pgm_core.models.source import Source

if TYPE_CHECKING:
    from pgm_core.formats.files import save_network
    from pgm_core.formats.tables import read_table

__all__ = [
    "CATALOG",
    "DAG",
    "Dataset",
    "InputError",
    "Learner",
    "Network",
    "Rules",
    "SampledTruth",
    "Source",
    "TooLargeError",
    "bayes_error",
    "classification_curve",
    "classifier_learning_curves",
    "compare_graphs",
    "complexity_curve",
    "complexity_map",
    "complexity_replicates",
    "conditional_log_likelihood",
    "coronary_data",
    "cross_validate",
    "data_curve",
    "denser_graph",
    "draw_samples",
    "edge_confidence",
    "entropy",
    "equivalence_class",
    "fit",
    "greedy_path",
    "guesser_optimism",
    "hamming_loss",
    "hypothesis_space",
    "judge_graphs",
    "kl_divergence",
    "learn_classifier",
    "learn_structure",
    "learning_curve",
    "learning_curves",
    "likelihood_curve",
    "load_network",
    "log_likelihood",
    "log_loss",
    "log_loss_by_variable",
    "map_query",
    "outcome_terms",
    "penalty_path",
    "predict",
    "predict_column",
    "predict_probabilities",
    "prediction_curve",
    "prediction_losses",
    "prior_curve",
    "query",
    "random_network",
    "read_table",
    "recovery_curve",
    "refit_optimism",
    "save_network",
    "score",
    "search_replay",
    "segment_street",
    "select_model",
    "selection_replicates",
    "selection_trial",
    "sharpening_curve",
    "shd",
    "simpler_graph",
    "split_rows",
    "street_network",
    "three_goals",
    "top_of",
    "topics_network",
    "with_parents",
    "with_table",
    "zero_one_loss",
]


_FILE_READERS = {"read_table": "pgm_core.formats.tables", "save_network": "pgm_core.formats.files"}


def __getattr__(name: str) -> Any:
    """The file readers need more than numpy, so they are loaded when they are first asked for."""
    if name not in _FILE_READERS:
        raise AttributeError(f"module 'pgm_core' has no attribute {name!r}")
    return getattr(importlib.import_module(_FILE_READERS[name]), name)
