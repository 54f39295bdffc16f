"""Knowledge discovery on one sample: how near does a search come to the true graph?

If the true graph is allowed and scores higher than the result, the search got stuck. If it scores lower, these rows
prefer another graph, and no search would return the true one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pgm_core.errors import InputError, Seed, check_known, check_strength, check_type, checks_types
from pgm_core.evaluation.divergence import entropy, kl_from_risk
from pgm_core.evaluation.graphs import EdgeJudge, GraphComparison
from pgm_core.experiments.complexity import draw_samples
from pgm_core.learning.limits import can_be_fitted
from pgm_core.learning.scores import FamilyScorer, standard_penalty
from pgm_core.learning.search.constraints import Constraints
from pgm_core.learning.search.learn import check_method, learn_structure, search
from pgm_core.learning.search.result import SearchResult
from pgm_core.learning.search.space import SearchSpace
from pgm_core.learning.table_fit import TableFit
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.equivalence import PDAG, equivalence_class
from pgm_core.models.network import Network
from pgm_core.models.variables import count_parameters
from pgm_core.records import Columns, Nats, Record

LIGHT_PENALTIES = (0.0, 0.25, 0.5)  # below AIC's 1; above it, each rung doubles


def draw_visible(truth: Network, n_train: int, hidden: str | None, rng: Seed) -> tuple[Dataset, DAG]:
    """The training rows that this seed gives in every experiment, and the true graph, both without `hidden`."""
    if hidden is not None:
        check_known("variable", hidden, truth.states)
        if len(truth.variables) == 1:
            raise InputError(f"Hiding {hidden} would leave no variable. Hide none, or use a larger truth.")
    train, _ = draw_samples(truth, n_train, 1, rng)
    visible = [name for name in truth.variables if name != hidden]
    return train.select(visible), DAG(visible, [edge for edge in truth.dag.edges if hidden not in edge])


@dataclass(frozen=True, eq=False)
class SearchReplay(Record):
    """A search, with the SHD and exact KL after each step of `result.history`.

    KL is None where the graph has undirected edges or a table too large to fit, and throughout if a variable is hidden.
    """

    train: Dataset
    hidden: str | None
    true_dag: DAG  # over the visible variables
    true_score: float  # of that graph, on the same rows
    result: SearchResult
    comparisons: tuple[GraphComparison, ...]
    kl: tuple[float | None, ...]

    @cached_property
    def shd(self) -> tuple[int, ...]:
        return tuple(comparison.shd for comparison in self.comparisons)

    @property
    def got_stuck(self) -> bool:
        """Whether the true graph scores higher than the result, by more than rounding."""
        found = self.result.score
        return found is not None and self.true_score > found and not math.isclose(self.true_score, found)

    def table(self) -> Columns:
        """A row per step."""
        return {**self.result.table(), "shd": self.shd, "kl": Nats(np.array(self.kl, dtype=float))}


@checks_types
def search_replay(
    truth: Network,
    n_train: int,
    method: str = "hill_climb",
    *,
    score: str = "bic",
    equivalent_sample_size: float = 1.0,
    penalty: float | None = None,
    max_parents: int | None = None,
    significance: float = 0.05,
    hidden: str | None = None,
    as_classes: bool = True,
    rng: Seed = None,
) -> SearchReplay:
    """Sample the truth, search, and measure every step against the truth."""
    train, true_dag = draw_visible(truth, n_train, hidden, rng)
    result = learn_structure(
        train,
        method,
        score=score,
        equivalent_sample_size=equivalent_sample_size,
        penalty=penalty,
        max_parents=max_parents,
        significance=significance,
    )
    scorer = FamilyScorer(train, score, equivalent_sample_size=equivalent_sample_size, penalty=penalty)
    return SearchReplay(
        train,
        hidden,
        true_dag,
        scorer.graph(true_dag),
        result,
        *_distances(result.graphs, truth, train, equivalent_sample_size, as_classes),
    )


@dataclass(frozen=True, eq=False)
class PenaltyPath(Record):
    """The learned graph at each price per parameter, from 0 to a price at which no edge pays."""

    train: Dataset
    true_dag: DAG
    penalties: tuple[float, ...]  # in nats
    dags: tuple[DAG, ...]
    comparisons: tuple[GraphComparison, ...]
    kl: tuple[float | None, ...]  # None if a variable is hidden

    @cached_property
    def shd(self) -> tuple[int, ...]:
        return tuple(comparison.shd for comparison in self.comparisons)

    @property
    def aic_step(self) -> int:
        return self.penalties.index(standard_penalty("aic", len(self.train)))

    @property
    def bic_step(self) -> int:
        return self.penalties.index(standard_penalty("bic", len(self.train)))

    def table(self) -> Columns:
        """A row per price."""
        return {
            "penalty": Nats(self.penalties),
            "n_edges": [len(dag.edges) for dag in self.dags],
            "n_parameters": [count_parameters(self.train.states, dag.parents) for dag in self.dags],
            "shd": self.shd,
            "kl": Nats(np.array(self.kl, dtype=float)),
        }


@checks_types
def penalty_path(
    truth: Network,
    n_train: int,
    method: str = "hill_climb",
    *,
    equivalent_sample_size: float = 1.0,
    max_parents: int | None = None,
    hidden: str | None = None,
    as_classes: bool = True,
    rng: Seed = None,
) -> PenaltyPath:
    """Search one sample again and again, charging more for a parameter each time. The prior only fits the tables."""
    train, true_dag = draw_visible(truth, n_train, hidden, rng)
    check_method(method, len(train.variables))
    if method == "pc":
        raise InputError("pc uses tests, not a score, so it has no penalty. Choose a score-based method.")
    check_strength("equivalent_sample_size", equivalent_sample_size)
    space = SearchSpace(FamilyScorer(train, "log_likelihood"), Constraints.checked(train, max_parents))

    aic, bic = standard_penalty("aic", n_train), standard_penalty("bic", n_train)
    found = {price: search(space.with_penalty(price), method).dag for price in (*LIGHT_PENALTIES, aic, bic)}
    price = aic
    while price < bic or found[max(found)].edges:
        price *= 2
        found[price] = search(space.with_penalty(price), method).dag

    penalties = tuple(sorted(found))
    dags = tuple(found[price] for price in penalties)
    return PenaltyPath(
        train, true_dag, penalties, dags, *_distances(dags, truth, train, equivalent_sample_size, as_classes)
    )


def true_graph(truth: Network, *, as_classes: bool) -> PDAG:
    return equivalence_class(truth.dag) if as_classes else PDAG(truth.variables, truth.dag.edges)


def _distances(
    graphs: Sequence[DAG | PDAG], truth: Network, train: Dataset, strength: float, as_classes: bool
) -> tuple[tuple[GraphComparison, ...], tuple[float | None, ...]]:
    """Each graph's edges against those that the truth has among the visible variables, and its KL if it has one."""
    check_type("as_classes", as_classes, bool, np.bool_)
    whole, visible = true_graph(truth, as_classes=as_classes), set(train.variables)
    arrows, lines = (tuple(filter(visible.issuperset, edges)) for edges in (whole.directed, whole.undirected))
    judge, fitted = EdgeJudge(PDAG(train.variables, arrows, lines), as_classes=as_classes), TableFit(train, strength)
    floor = entropy(truth) if train.variables == truth.variables else None

    def kl(graph: DAG | PDAG) -> float | None:
        if floor is None or isinstance(graph, PDAG) or not can_be_fitted(graph, train):
            return None
        return float(kl_from_risk(fitted.log_loss(graph.families, truth), floor))

    comparisons = [
        judge.compare(graph) if isinstance(graph, DAG) else judge.compare_unfinished(graph) for graph in graphs
    ]
    return tuple(comparisons), tuple(map(kl, graphs))
