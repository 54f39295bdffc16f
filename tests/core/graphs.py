"""Small graphs, written briefly or listed in full."""

import itertools
from contextlib import suppress
from functools import cache

import pgm_core as pgm


def graph(variables, edges):
    """A DAG from one letter per variable: graph("ABC", "AB BC")."""
    return pgm.DAG(list(variables), map(tuple, edges.split()))


def acyclic(variables, edge_lists):
    for edges in edge_lists:
        with suppress(pgm.InputError):
            yield pgm.DAG(list(variables), edges)


@cache
def all_dags(variables):
    choices = [(None, (a, b), (b, a)) for a, b in itertools.combinations(variables, 2)]
    return list(acyclic(variables, (filter(None, choice) for choice in itertools.product(*choices))))


def neighbours(dag):
    """Every DAG that one added, deleted or reversed edge leads to."""
    edges = set(dag.edges)
    for a, b in itertools.permutations(dag.variables, 2):
        yield from acyclic(dag.variables, [edges - {(a, b)} if (a, b) in edges else edges - {(b, a)} | {(a, b)}])
