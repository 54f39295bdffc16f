"""Networks built to predict one target from all other variables, the features.

    naive Bayes   the target is each feature's only parent: given the target, features are independent
    TAN           tree-augmented: a feature may also have one other feature as a parent
    general       a feature may have several, so the graph is no longer a tree

Each contains the one before, so they lie on one path of nested graphs. TAN is the tree that gains the most
likelihood (Friedman, Geiger and Goldszmidt, 1997). Later parents are the best among the features that joined
that tree earlier, so no cycle can form.
"""

import math
from dataclasses import dataclass

import numpy as np

from pgm_core.errors import check_count, check_known, checks_types
from pgm_core.learning.parameters import fit
from pgm_core.learning.path import MAX_TABLE_CELLS, TIE, ModelPath, first_best
from pgm_core.learning.scores import FamilyScorer
from pgm_core.models.dag import DAG, Edge
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network
from pgm_core.models.variables import Floats, free_parameters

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
    train: Dataset, target: str, kind: str = "naive_bayes", *, equivalent_sample_size: float = 1.0
) -> Network:
    """Learn a "naive_bayes", "tan" or "general" network. It is an ordinary network: ask it with `predict`."""
    check_known("kind of classifier", kind, CLASSIFIERS)
    dag = classifier_path(train, target, max_parents=CLASSIFIERS[kind]).dag(kind)
    return fit(dag, train, equivalent_sample_size=equivalent_sample_size)


def classifier_path(train: Dataset, target: str, *, max_parents: int = CLASSIFIERS["general"]) -> ClassifierPath:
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
    """Prim's algorithm, from the first feature. An edge gains M · I(parent; child | target) in either direction."""
    if len(features) < 2:
        return {}
    columns = [scorer.counter.position[name] for name in features]
    gain = np.array([_gains(scorer, name, [target])[columns] for name in features])
    everyone = np.arange(len(features))
    joined, best_parent = everyone == 0, np.zeros_like(everyone)
    tree = {}
    while not joined.all():
        best_gain = gain[best_parent, everyone]
        child = first_best(np.where(joined, -np.inf, best_gain))
        tree[features[best_parent[child]], features[child]] = best_gain[child]
        joined[child] = True
        best_parent[gain[child] > best_gain + TIE] = child
    return tree


def _further_parents(scorer: FamilyScorer, parents: dict[str, list[str]], joined: list[str]) -> dict[Edge, float]:
    """For each feature, the earlier one that gains the most likelihood per added parameter, if its table has room."""
    states, column = scorer.data.states, scorer.counter.position
    chosen = {}
    for position, child in enumerate(joined):
        n_cells = math.prod(len(states[name]) for name in (*parents[child], child))
        room = MAX_TABLE_CELLS // n_cells
        options = [name for name in joined[:position] if name not in parents[child] and 1 < len(states[name]) <= room]
        if options and len(states[child]) > 1:
            n_parameters = free_parameters(states, (*parents[child], child))
            at = np.array([column[name] for name in options])
            value = _gains(scorer, child, parents[child])[at] / (n_parameters * (scorer.counter.n_states[at] - 1))
            best = first_best(value)
            chosen[options[best], child] = value[best]
    return chosen


def _gains(scorer: FamilyScorer, child: str, parents: list[str]) -> Floats:
    """The log-likelihood that each variable would add as one more parent."""
    return scorer.likelihood_gains([scorer.counter.position[name] for name in (*parents, child)])
