"""Given graphs, judged side by side on one sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import networkx as nx
import numpy as np

from pgm_core.errors import InputError, Seed, check_strength, check_type, checked_list, checks_types
from pgm_core.evaluation.divergence import check_same_variables, entropy, kl_from_risk
from pgm_core.evaluation.graphs import EdgeJudge
from pgm_core.experiments.complexity import draw_samples
from pgm_core.learning.parameters import fit
from pgm_core.learning.scores import FamilyScorer
from pgm_core.learning.table_fit import TableFit
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.equivalence import PDAG, equivalence_class
from pgm_core.models.network import Network
from pgm_core.models.variables import count_parameters, distinct_names
from pgm_core.records import Columns, Nats, Record


@dataclass(frozen=True, eq=False)
class JudgedGraphs(Record):
    """Graphs, and a column of numbers for each way to judge them. Scores are in nats, losses in nats per row."""

    dags: tuple[DAG, ...]
    train: Dataset
    validation: Dataset
    judgements: Columns

    def table(self) -> Columns:
        """A row per graph."""
        return self.judgements


@checks_types
def judge_graphs(
    truth: Network,
    dags: Sequence[DAG],
    n_train: int,
    n_validation: int,
    *,
    names: Sequence[str] | None = None,
    equivalent_sample_size: float = 1.0,
    rng: Seed = None,
) -> JudgedGraphs:
    """Fit each graph to one sample, and give its losses, BIC, exact KL and distance from the true graph."""
    dags = checked_list("dags", dags)
    for dag in dags:
        check_type("Each of dags", dag, DAG)
        check_same_variables(truth.variables, dag.variables)
    if names is not None and len(names := distinct_names("graph", names)) != len(dags):
        raise InputError(f"There are {len(dags)} graphs, but {len(names)} names. Give each graph one name.")
    train, validation = draw_samples(truth, n_train, n_validation, rng)
    named = {} if names is None else {"model": names}
    columns = _judge(truth, dags, train, validation, equivalent_sample_size, ["bic"])
    judge = EdgeJudge(truth.dag, as_classes=True)
    return JudgedGraphs(dags, train, validation, {**named, **columns, "shd": [judge.compare(dag).shd for dag in dags]})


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
    dags = all_dags(names)
    columns = _judge(joint, dags, train, validation, equivalent_sample_size, ["log_likelihood", "aic", "bic", "bdeu"])
    numbers: dict[PDAG, int] = {}
    classes = tuple(numbers.setdefault(equivalence_class(dag), len(numbers)) for dag in dags)
    return JudgedGraphs(dags, train, validation, {**columns, "equivalence_class": classes})


def all_dags(variables: Sequence[str]) -> tuple[DAG, ...]:
    """Each pair is unjoined, or points one way or the other. Of those graphs, keep the ones without a cycle."""
    options = [(None, (a, b), (b, a)) for a, b in combinations(variables, 2)]
    graphs = [[edge for edge in choice if edge] for choice in product(*options)]
    acyclic = [edges for edges in graphs if nx.is_directed_acyclic_graph(nx.DiGraph(edges))]
    return tuple(DAG(variables, edges) for edges in sorted(acyclic, key=len))


def _judge(
    truth: Network, dags: Sequence[DAG], train: Dataset, validation: Dataset, strength: float, scores: Sequence[str]
) -> Columns:
    check_strength("equivalent_sample_size", strength)
    fitted, floor = TableFit(train, strength), entropy(truth)
    train_loss, validation_loss, risk = (
        np.array([fitted.log_loss(dag.families, source) for dag in dags]) for source in (train, validation, truth)
    )
    family_scores = {name: cache(FamilyScorer(train, name, equivalent_sample_size=strength).family) for name in scores}
    return {
        "n_edges": [len(dag.edges) for dag in dags],
        "n_parameters": [count_parameters(truth.states, dag.parents) for dag in dags],
        "train_log_loss": Nats(train_loss),
        "validation_log_loss": Nats(validation_loss),
        "kl": Nats(kl_from_risk(risk, floor)),
        **{name: Nats([sum(map(score, dag.families)) for dag in dags]) for name, score in family_scores.items()},
    }
