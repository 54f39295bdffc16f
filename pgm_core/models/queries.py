"""Asking a network about some variables Y given others x, for one case or for every row of a data set.

A conditional query is a distribution, P(Y | x). A MAP query is a decision, argmax P(y | x). Variables that are
neither asked about nor observed are summed out.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

import numpy as np
import pandas as pd

from pgm_core.errors import InputError, TooLargeError, check_known, checks_types
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.posterior import DECISIONS, NO_DECISION, Evidence, Posterior, Predictor
from pgm_core.models.source import Source
from pgm_core.models.variables import States, distinct_names, table_shape

Names = tuple[str, ...]


@checks_types
def query(
    model: Network, variables: Iterable[str], *, evidence: Mapping[str, object] | None = None
) -> "pd.Series[float]":
    """P(variables | evidence), indexed by their states, the last variable changing fastest.

    >>> from pgm_core import load_network
    >>> query(load_network("asia"), ["lung"], evidence={"xray": "yes", "smoke": "yes"}).round(3).to_dict()
    {'yes': 0.646, 'no': 0.354}
    """
    targets, observed = _checked_case(model, variables, evidence)
    table_shape(model.states, targets)  # refuse a table too large
    log_joint = _posterior(model, targets, observed).log_joint(targets).ravel()
    if (largest := log_joint.max()) == -np.inf:
        raise _impossible(model, observed)
    weights = np.exp(log_joint - largest)
    return pd.Series(weights / weights.sum(), _state_index(model.states, targets), name="probability", copy=False)


@checks_types
def map_query(
    model: Network, variables: Iterable[str], *, evidence: Mapping[str, object] | None = None
) -> dict[str, str]:
    """The most probable states of the variables together. That need not be each one's own best state."""
    targets, observed = _checked_case(model, variables, evidence)
    best = _posterior(model, targets, observed).decide("map")
    if best[targets[0]].item() == NO_DECISION:
        raise _impossible(model, observed)
    return {name: model.states[name][best[name].item()] for name in targets}


@checks_types
def predict(
    model: Network,
    data: Dataset,
    targets: Iterable[str],
    *,
    features: Iterable[str] | None = None,
    decision: str = "map",
) -> pd.DataFrame:
    """A column of predicted states for each target. A row whose features the model calls impossible stays empty.

    The decision is the joint "map", or each target's own best state: "marginal".
    """
    check_known("decision", decision, DECISIONS)
    targets, posteriors = _posteriors(model, data, targets, features)
    parts = [posterior.decide(decision) for posterior in posteriors]
    codes = {name: np.concatenate([part[name] for part in parts]) for name in targets}
    return Dataset({name: model.states[name] for name in targets}, codes).to_frame()


@checks_types
def predict_probabilities(
    model: Network, data: Dataset, targets: Iterable[str], *, features: Iterable[str] | None = None
) -> pd.DataFrame:
    """Each target's own posterior in each row, a column per (target, state). NaN where the features are impossible."""
    targets, posteriors = _posteriors(model, data, targets, features)
    parts = [np.concatenate([posterior.marginals[name] for name in targets]) for posterior in posteriors]
    columns = [(name, state) for name in targets for state in model.states[name]]
    return pd.DataFrame(np.hstack(parts).T, columns=pd.MultiIndex.from_tuples(columns, names=["target", "state"]))


def checked_task(states: States, targets: Iterable[str], features: Iterable[str] | None = None) -> tuple[Names, Names]:
    """The targets and the features, which by default are all other variables."""
    targets = distinct_names("target", targets)
    if not targets:
        raise InputError("There is nothing to predict. Name at least one target variable.")
    if features is None:
        features = [name for name in states if name not in targets]
    features = distinct_names("feature", features)
    for name in (*targets, *features):
        check_known("variable", name, states)
    if both := [name for name in targets if name in features]:
        raise InputError(f"{both[0]} is both a target and evidence. Predict it or observe it, but not both.")
    return targets, features


def shared_states(states: States, source: Source, variables: Iterable[str]) -> States:
    """The states of these variables, all of which the source must have."""
    shared = {name: states[name] for name in variables}
    if missing := [name for name in shared if name not in source.states]:
        raise InputError(f"The data has no {missing[0]}. Add it, or name the observed variables with features=[...].")
    return shared


def _state_index(states: States, variables: Names) -> "pd.Index[str]":
    if len(variables) == 1:
        return _own_index(variables[0], states[variables[0]]).copy()
    return pd.MultiIndex.from_product([list(states[name]) for name in variables], names=variables)


@lru_cache(maxsize=256)
def _own_index(variable: str, states: Names) -> "pd.Index[str]":
    """Building these labels takes pandas about as long as a small query takes."""
    return pd.Index(states, name=variable)


def _posteriors(
    model: Network, data: Dataset, targets: Iterable[str], features: Iterable[str] | None
) -> tuple[Names, Iterable[Posterior]]:
    data.check_has_rows()
    targets, features = checked_task(model.states, targets, features)
    data = data.with_states(shared_states(model.states, data, features))
    return targets, Predictor.of(model, targets, features).posteriors(data.codes, len(data))


def _checked_case(
    model: Network, variables: Iterable[str], evidence: Mapping[str, object] | None
) -> tuple[Names, dict[str, str]]:
    observed = {name: str(state) for name, state in (evidence or {}).items()}
    targets, _ = checked_task(model.states, variables, observed)
    for name, state in observed.items():
        check_known(f"state of {name}:", state, model.states[name])
    return targets, observed


def _posterior(model: Network, targets: Names, observed: Mapping[str, str]) -> Posterior:
    codes = {name: np.array([model.states[name].index(state)]) for name, state in observed.items()}
    return Predictor.of(model, targets, observed).posterior(Evidence(codes, 1))


def _impossible(model: Network, observed: dict[str, str]) -> InputError:
    """Name only the observations that clash: drop each one without which the rest are still impossible."""
    for name in list(observed):
        rest = {other: state for other, state in observed.items() if other != name}
        with suppress(TooLargeError):
            if _posterior(model, (name,), rest).decide("map")[name].item() == NO_DECISION:
                observed = rest
    clash = ", ".join(f"{name} = {state}" for name, state in observed.items())
    return InputError(f"The evidence {clash} has probability zero in this network. Change it or leave part of it out.")
