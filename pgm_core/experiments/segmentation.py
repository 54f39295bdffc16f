"""Predicting a structure: all 36 labels of a street scene from its noisy pixels.

One wrong pixel fails a whole image, so the 0/1 loss is near 1 for every model. The Hamming loss still tells them
apart: a model in which neighbouring labels agree can overrule a pixel that misreads.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pgm_core.arrays import Floats, Integers
from pgm_core.catalog.street import CLASSES, LABELS, PIXELS, SIDE, STREET_GRAPHS, street_network
from pgm_core.errors import Seed, TooLargeError, check_count, check_known
from pgm_core.evaluation.estimate import standard_error
from pgm_core.evaluation.prediction import hamming_by_row, zero_one_by_row
from pgm_core.experiments.complexity import draw_samples
from pgm_core.inference.posterior import DECISIONS, Codes
from pgm_core.inference.queries import predictor_for
from pgm_core.learning.parameters import fit
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.variables import distinct_names
from pgm_core.records import Columns, Record, columns_of

MAX_TEST_IMAGES = 10_000


@dataclass(frozen=True, eq=False)
class Segmentation(Record):
    """Test images with the axes [image, row, column]. Each cell is a position in `classes`.

    `predictions[model, decision]` is -1 throughout an image that the model calls impossible.
    """

    classes: tuple[str, ...]
    labels: Integers
    pixels: Integers
    predictions: dict[tuple[str, str], Integers]
    n_parameters: dict[str, int]

    def wrong(self, model: str, decision: str) -> Floats:
        """For each image, the share of its labels that the model gets wrong."""
        return hamming_by_row(_by_label(self.predictions[model, decision]), _by_label(self.labels))

    def failed(self, model: str, decision: str) -> Floats:
        """For each image, 1 if the model gets any of its labels wrong."""
        return zero_one_by_row(_by_label(self.predictions[model, decision]), _by_label(self.labels)).astype(float)

    def table(self) -> Columns:
        """A row per model and decision, with the mean losses over the test images and their standard errors."""
        table = columns_of(self.predictions, ["model", "decision"])
        table["n_parameters"] = [self.n_parameters[model] for model in table["model"]]
        for loss, by_image in {"zero_one_loss": self.failed, "hamming_loss": self.wrong}.items():
            losses = [by_image(*case) for case in self.predictions]
            table[loss] = [values.mean() for values in losses]
            table[f"{loss}_standard_error"] = [standard_error(values) for values in losses]
        return table


def segment_street(
    n_train: int = 200,
    n_test: int = 200,
    *,
    noise: float = 0.3,
    smoothness: float = 2.0,
    decisions: Sequence[str] = DECISIONS,
    equivalent_sample_size: float = 1.0,
    rng: Seed = None,
) -> Segmentation:
    """Learn the "independent", "chain" and "grid" models from labelled images, and label fresh ones exactly."""
    check_count("n_test", n_test, least=2)  # a standard error needs two
    for decision in distinct_names("decision", decisions):
        check_known("decision", decision, DECISIONS)
    if n_test > MAX_TEST_IMAGES:
        raise TooLargeError(f"{n_test:,} test images are too many. Ask for at most {MAX_TEST_IMAGES:,}.")
    train, test = draw_samples(street_network(noise=noise, smoothness=smoothness), n_train, n_test, rng)
    predictions: dict[tuple[str, str], Integers] = {}
    n_parameters = {}
    for name, dag in STREET_GRAPHS.items():
        model = fit(dag, train, equivalent_sample_size=equivalent_sample_size)
        n_parameters[name] = model.n_parameters
        predictions |= {(name, decision): images for decision, images in _segment(model, test, decisions).items()}
    return Segmentation(CLASSES, _images(test.codes, LABELS), _images(test.codes, PIXELS), predictions, n_parameters)


def _segment(model: Network, test: Dataset, decisions: Sequence[str]) -> dict[str, Integers]:
    parts = [
        {decision: _images(posterior.decide(decision), LABELS) for decision in decisions}
        for posterior in predictor_for(model, LABELS, PIXELS).posteriors(test.codes, len(test))
    ]
    return {decision: np.concatenate([part[decision] for part in parts]) for decision in decisions}


def _images(codes: Codes, variables: tuple[str, ...]) -> Integers:
    return np.column_stack([codes[name] for name in variables]).astype(np.int8).reshape(-1, SIDE, SIDE)


def _by_label(images: Integers) -> Integers:
    return images.reshape(len(images), -1).T
