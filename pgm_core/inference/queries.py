"""Asking a network about some variables Y given others x, for one case or for every row of a data set.

A conditional query is a distribution, P(Y | x). A MAP query is a decision, argmax P(y | x). Variables that are
neither asked about nor observed are summed out.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from pgm_core.arrays import Floats
from pgm_core.errors import InputError, TooLargeError, check_known, checks_types
from pgm_core.inference.posterior import DECISIONS, NO_DECISION, Posterior
from pgm_core.inference.predictor import Evidence, Predictor
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.source import Source, check_is_sample
from pgm_core.models.variables import States, check_table_sizes, distinct_names

if TYPE_CHECKING:
    import pandas as pd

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
    import pandas as pd

    targets, observed = checked_case(model, variables, evidence)
    chances = conditional_distribution(model, targets, observed).ravel()
    index = pd.MultiIndex.from_product([list(model.states[name]) for name in targets], names=targets)
    return pd.Series(chances, index if len(targets) > 1 else index.get_level_values(0), name="probability")


def conditional_distribution(model: Network, targets: Names, evidence: Mapping[str, str]) -> Floats:
    """P(Y | x) = P(Y, x) / Σ P(y, x), with one axis for each target."""
    check_table_sizes(model.states, [targets])
    posterior = _posterior(model, targets, evidence)  # fixes x in each table, and eliminates all variables but Y
    log_joint = posterior.log_joint(targets)[..., 0]  # log P(Y, x), for our one row of evidence
    check_possible(model, evidence, log_joint.max() > -np.inf)
    joint = np.exp(log_joint - log_joint.max())  # scaled, so that it cannot underflow
    return joint / joint.sum()


@checks_types
def map_query(
    model: Network, variables: Iterable[str], *, evidence: Mapping[str, object] | None = None
) -> dict[str, str]:
    """The most probable states of the variables together. That need not be each one's own best state."""
    targets, observed = checked_case(model, variables, evidence)
    best = _posterior(model, targets, observed).decide("map")  # argmax over y of P(y | x)
    check_possible(model, observed, best[targets[0]].item() != NO_DECISION)
    return {name: model.states[name][best[name].item()] for name in targets}


@checks_types
def predict(
    model: Network,
    data: Dataset,
    targets: Iterable[str],
    *,
    features: Iterable[str] | None = None,
    decision: str = "map",
) -> "pd.DataFrame":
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
) -> "pd.DataFrame":
    """Each target's own posterior in each row, a column per (target, state). NaN where the features are impossible."""
    import pandas as pd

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


def predictor_for(model: Network, targets: Sequence[str], features: Collection[str]) -> Predictor:
    return Predictor.of(model.factors([*targets, *features]), targets, features)


def _posteriors(
    model: Network, data: Dataset, targets: Iterable[str], features: Iterable[str] | None
) -> tuple[Names, Iterable[Posterior]]:
    check_is_sample(data)
    targets, features = checked_task(model.states, targets, features)
    data = data.with_states(shared_states(model.states, data, features))
    return targets, predictor_for(model, targets, features).posteriors(data.codes, len(data))


def checked_case(
    model: Network, variables: Iterable[str], evidence: Mapping[str, object] | None
) -> tuple[Names, dict[str, str]]:
    if evidence is not None and not isinstance(evidence, Mapping):
        raise InputError(f"evidence must be a dictionary, such as {{'Rain': 'yes'}}, not {type(evidence).__name__}.")
    observed = {name: str(state) for name, state in (evidence or {}).items()}
    targets, _ = checked_task(model.states, variables, observed)
    for name, state in observed.items():
        check_known(f"state of {name}:", state, model.states[name])
    return targets, observed


def _posterior(model: Network, targets: Names, observed: Mapping[str, str]) -> Posterior:
    codes = {name: np.array([model.states[name].index(state)]) for name, state in observed.items()}
    return predictor_for(model, targets, observed).posterior(Evidence(codes, 1))


def check_possible(model: Network, observed: Mapping[str, str], is_possible: bool) -> None:
    """Name only the observations that clash: drop each one without which the rest are still impossible."""
    if is_possible:
        return
    for name in list(observed):
        rest = {other: state for other, state in observed.items() if other != name}
        with suppress(TooLargeError):
            if _posterior(model, (name,), rest).decide("map")[name].item() == NO_DECISION:
                observed = rest
    clash = ", ".join(f"{name} = {state}" for name, state in observed.items())
    raise InputError(f"The evidence {clash} has probability zero in this network. Change it or leave part of it out.")
