"""Fitting and judging many graphs on one sample.

Graphs that differ by a few edges share most of their families, and each family is fitted and judged once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import pandas as pd

from pgm_core.errors import InputError, Seed, check_strength, check_type, checks_types
from pgm_core.evaluation.divergence import check_same_variables, entropy
from pgm_core.evaluation.graphs import shd
from pgm_core.evaluation.likelihood import family_log_loss
from pgm_core.experiments.complexity import draw_samples
from pgm_core.learning.parameters import estimate_table, fit
from pgm_core.learning.scores import FamilyScorer
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.equivalence import PDAG, equivalence_class
from pgm_core.models.network import Network
from pgm_core.models.source import Source
from pgm_core.models.variables import count_parameters, distinct_names


class GraphFit:
    """The losses of any graph, with its tables fitted to one sample of the truth."""

    def __init__(self, truth: Network, train: Dataset, equivalent_sample_size: float) -> None:
        check_strength("equivalent_sample_size", equivalent_sample_size)
        self.truth = truth
        self.entropy = entropy(truth)
        self._table = cache(lambda family: estimate_table(train.marginal(family), equivalent_sample_size / len(train)))
        self._loss: Callable[..., float] = cache(
            lambda family, source: family_log_loss(source.marginal(family), self._table(family))
        )

    def log_loss(self, graph: DAG | PDAG, source: Source) -> float:
        return sum(self._loss(family, source) for family in _families(graph))

    def kl(self, graph: DAG | PDAG) -> float:
        return max(self.log_loss(graph, self.truth) - self.entropy, 0.0)


def _families(graph: DAG | PDAG) -> list[tuple[str, ...]]:
    """Each variable after its parents, which are sorted so that a family has one name."""
    parents: dict[str, list[str]] = {name: [] for name in graph.variables}
    for parent, child in graph.edges if isinstance(graph, DAG) else graph.directed:
        parents[child].append(parent)
    return [(*sorted(own), child) for child, own in parents.items()]


@dataclass(frozen=True, eq=False)
class JudgedGraphs:
    """Graphs, and a column of numbers for each way to judge them. Scores are in nats, losses in nats per row."""

    dags: tuple[DAG, ...]
    train: Dataset
    validation: Dataset
    columns: dict[str, tuple[float, ...]]

    def to_frame(self) -> pd.DataFrame:
        """A row per graph."""
        return pd.DataFrame(self.columns)


@checks_types
def judge_graphs(
    truth: Network,
    dags: Sequence[DAG],
    n_train: int,
    n_validation: int,
    *,
    equivalent_sample_size: float = 1.0,
    rng: Seed = None,
) -> JudgedGraphs:
    """Fit each graph to one sample, and give its losses, BIC, exact KL and distance from the true graph."""
    dags = tuple(dags)
    for dag in dags:
        check_type("Each of dags", dag, DAG)
        check_same_variables(truth.variables, dag.variables)
    train, validation = draw_samples(truth, n_train, n_validation, rng)
    columns = _judge(truth, dags, train, validation, equivalent_sample_size, ["bic"])
    true_class = equivalence_class(truth.dag)
    return JudgedGraphs(dags, train, validation, columns | {"shd": tuple(shd(dag, true_class) for dag in dags)})


@checks_types
def hypothesis_space(
    truth: Network,
    n_train: int,
    n_validation: int,
    *,
    variables: Sequence[str] | None = None,
    equivalent_sample_size: float = 1.0,
    rng: Seed = None,
) -> JudgedGraphs:
    """Judge all 25 DAGs on three of the truth's variables, sparsest first.

    KL is measured from the true joint distribution of those three. Equivalent graphs share a number in the column
    `equivalence_class`.
    """
    names = distinct_names("variable", truth.variables if variables is None else variables)
    if len(names) != 3:
        raise InputError(f"The hypothesis space needs three variables, not {len(names)}. Name three in `variables`.")
    train, validation = (rows.select(names) for rows in draw_samples(truth, n_train, n_validation, rng))
    joint = fit(DAG(names, combinations(names, 2)), truth)  # a complete graph can express any distribution
    dags = _three_variable_dags(names)
    columns = _judge(joint, dags, train, validation, equivalent_sample_size, ["log_likelihood", "aic", "bic", "bdeu"])
    numbers: dict[PDAG, int] = {}
    classes = tuple(numbers.setdefault(equivalence_class(dag), len(numbers)) for dag in dags)
    return JudgedGraphs(dags, train, validation, columns | {"equivalence_class": classes})


def _three_variable_dags(names: Sequence[str]) -> tuple[DAG, ...]:
    """Each pair is unjoined or points one way or the other. Of those 27 graphs, two are cycles."""
    choices = product(*([None, (a, b), (b, a)] for a, b in combinations(names, 2)))
    graphs = sorted(([edge for edge in choice if edge] for choice in choices), key=len)
    return tuple(DAG(names, edges) for edges in graphs if len({child for _, child in edges}) < 3)


def _judge(
    truth: Network, dags: Sequence[DAG], train: Dataset, validation: Dataset, strength: float, scores: Sequence[str]
) -> dict[str, tuple[float, ...]]:
    fitted = GraphFit(truth, train, strength)
    columns = {
        "n_edges": tuple(len(dag.edges) for dag in dags),
        "n_parameters": tuple(count_parameters(truth.states, dag.parents) for dag in dags),
        "train_log_loss": tuple(fitted.log_loss(dag, train) for dag in dags),
        "validation_log_loss": tuple(fitted.log_loss(dag, validation) for dag in dags),
        "kl": tuple(map(fitted.kl, dags)),
    }
    for score in scores:
        family_score = cache(FamilyScorer(train, score, equivalent_sample_size=strength).family)
        columns[score] = tuple(sum(family_score(own[-1], own[:-1]) for own in _families(dag)) for dag in dags)
    return columns
