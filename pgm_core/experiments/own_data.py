"""The same experiments on data with no known truth. A sealed test set takes the truth's place."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pgm_core.errors import InputError, Seed, check_count, check_known, checks_types, generator
from pgm_core.evaluation.prediction import prediction_losses
from pgm_core.experiments.path_fit import PathFit
from pgm_core.experiments.selection import Rules, Selection, held_out_rows, select_model
from pgm_core.learning.classifiers import CLASSIFIERS, learn_classifier
from pgm_core.learning.parameters import fit
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.variables import Floats


@dataclass(frozen=True, eq=False)
class Split:
    """Rows to work with, and rows to keep sealed."""

    open: Dataset
    test: Dataset


@checks_types
def split_rows(data: Dataset, test_share: float = 0.2, *, max_rows: int | None = None, rng: Seed = None) -> Split:
    """Seal a random share of the rows. Of the others, keep at most `max_rows`, also at random."""
    streams = generator(rng)
    sealed = held_out_rows(len(data), test_share, streams)
    if max_rows is not None:
        check_count("max_rows", max_rows, least=1)
    return Split(data.take(streams.permutation(np.flatnonzero(~sealed))[:max_rows]), data.take(sealed))


@dataclass(frozen=True, eq=False)
class DataCurve:
    """What each method of selection sees along the path, and each step's loss on the sealed rows."""

    selection: Selection
    test_log_loss: Floats

    def to_frame(self) -> pd.DataFrame:
        """A row per step. The test loss stays sealed."""
        return self.selection.to_frame()


@checks_types
def data_curve(train: Dataset, test: Dataset, rules: Rules | None = None, *, rng: Seed = None) -> DataCurve:
    """Grow a path of models on the training rows, and let every method choose among them."""
    rules = rules or Rules()
    selection = select_model(train, rules, rng=rng)
    return DataCurve(
        selection, PathFit(selection.path, train, equivalent_sample_size=rules.equivalent_sample_size).log_loss(test)
    )


@dataclass(frozen=True, eq=False)
class ColumnPrediction:
    """Each classifier's losses on its training rows and on held-out rows."""

    frame: pd.DataFrame

    def to_frame(self) -> pd.DataFrame:
        """A row per classifier. The first ignores the features."""
        return self.frame.copy()


@checks_types
def predict_column(
    data: Dataset, target: str, *, validation_share: float = 0.25, equivalent_sample_size: float = 1.0, rng: Seed = None
) -> ColumnPrediction:
    """Predict one column from all the others, with each kind of classifier."""
    check_known("column", target, data.states)
    if len(data.variables) < 2:
        raise InputError(f"{target} is the only column, so there is nothing to predict it from. Keep another column.")
    held_out = held_out_rows(len(data), validation_share, rng)
    sources = {"train": data.take(~held_out), "validation": data.take(held_out)}
    prior = {"equivalent_sample_size": equivalent_sample_size}
    models = {"commonest": fit(DAG([target]), sources["train"], **prior)}
    models |= {kind: learn_classifier(sources["train"], target, kind, **prior) for kind in CLASSIFIERS}
    rows = {
        kind: {
            f"{name}_{measure}": value
            for name, source in sources.items()
            for measure, value in prediction_losses(model, source.select(model.variables), [target])._asdict().items()
            if measure != "hamming_loss"  # with one target it is the 0/1 loss
        }
        for kind, model in models.items()
    }
    return ColumnPrediction(pd.DataFrame.from_dict(rows, orient="index").rename_axis("classifier"))
