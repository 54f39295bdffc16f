"""Networks built to predict one target from all other variables, the features.

    naive Bayes   the target is each feature's only parent: given the target, features are independent
    TAN           tree-augmented: a feature may also have one other feature as a parent
    general       a feature may have several, so the graph is no longer a tree

Each contains the one before, so they lie on one path of nested graphs. TAN is the tree that gains the most
likelihood (Friedman, Geiger and Goldszmidt, 1997). Later parents are the best among the features that joined
that tree earlier, so no cycle can form.
"""

from dataclasses import dataclass

import numpy as np

from pgm_core.arrays import TIE, first_best
from pgm_core.errors import check_count, check_known, checks_types
from pgm_core.learning.limits import MAX_TABLE_CELLS, countable_cells
from pgm_core.learning.parameters import fit
from pgm_core.learning.path import ModelPath, gain_per_parameter
from pgm_core.learning.scores import FamilyScorer
from pgm_core.learning.spanning import spanning_forest
from pgm_core.models.dag import DAG, Edge
from pgm_core.models.network import Network
from pgm_core.models.source import Source

# For each kind, how many other features a feature may have as parents.
CLASSIFIERS = {"naive_bayes": 0, "tan": 1, "general": 3}


@dataclass(frozen=True)
class ClassifierPath:
    """Nested graphs. `n_edges[k]` is the step of the largest in which no feature has over k features as parents."""

    path: ModelPath
    n_edges: tuple[int, ...]

    def dag(self, kind: str) -> DAG:
        """The graph of one of the `CLASSIFIERS`."""
        return self.path.dag(self.n_edges[CLASSIFIERS[kind]])


@checks_types
def learn_classifier(
    train: Source, target: str, kind: str = "naive_bayes", *, equivalent_sample_size: float = 1.0
) -> Network:
    """Learn a "naive_bayes", "tan" or "general" network. It is an ordinary network: ask it with `predict`."""
    check_known("kind of classifier", kind, CLASSIFIERS)
    dag = classifier_path(train, target, max_parents=CLASSIFIERS[kind]).dag(kind)
    return fit(dag, train, equivalent_sample_size=equivalent_sample_size)


def classifier_path(train: Source, target: str, *, max_parents: int = CLASSIFIERS["general"]) -> ClassifierPath:
    """Start from naive Bayes, and give each feature one more parent per round, the most useful edges first."""
    check_count("max_parents", max_parents)
    scorer = FamilyScorer(train, "log_likelihood")
    check_known("target", target, train.states)
    parents = {name: [target] for name in train.variables if name != target}
    edges = [(target, name) for name in parents]
    n_edges = [len(edges)]
    joined: list[str] = []
    for _ in range(max_parents):
        if joined:
            gains = _further_parents(scorer, parents, joined)
        else:
            gains = _best_tree(scorer, target, list(parents))
            joined = [*list(parents)[:1], *(child for _, child in gains)]
        for parent, child in sorted(gains, key=lambda edge: -round(float(gains[edge]), 6)):
            parents[child].append(parent)
            edges.append((parent, child))
        n_edges.append(len(edges))
    return ClassifierPath(ModelPath(train.states, tuple(edges)), tuple(n_edges))


def _best_tree(scorer: FamilyScorer, target: str, features: list[str]) -> dict[Edge, float]:
    """The spanning tree, from the first feature. An edge gains M · I(parent; child | target) in either direction."""
    position = scorer.counter.position
    columns = [position[name] for name in features]
    gains, max_cells = np.full((len(features), len(features)), -np.inf), countable_cells(scorer.data)
    for child, column in enumerate(columns):
        family = [position[target], column]
        has_room = scorer.counter.n_states[columns] <= max_cells // scorer.counter.n_cells(family)
        if has_room.any():
            extended, present = scorer.fit_with_each_parent(family)
            gains[has_room, child] = (extended[columns] - present)[has_room]
    np.fill_diagonal(gains, -np.inf)
    return {(features[a], features[b]): gains[a, b] for a, b in spanning_forest(gains, TIE)}


def _further_parents(scorer: FamilyScorer, parents: dict[str, list[str]], joined: list[str]) -> dict[Edge, float]:
    """For each feature, the earlier one that gains the most likelihood per added parameter, if its table has room."""
    position, chosen = scorer.counter.position, {}
    columns = [position[name] for name in joined]
    for place, child in list(enumerate(joined))[1:]:
        family = [position[name] for name in (*parents[child], child)]
        value = gain_per_parameter(scorer, MAX_TABLE_CELLS, family)[columns[:place]]
        best = first_best(value)
        if value[best] > -np.inf:
            chosen[joined[best], child] = value[best]
    return chosen
