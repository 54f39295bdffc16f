"""Changing a network by hand. Each function returns a new one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from pgm_core.errors import check_count, check_known, checked_list, checks_types
from pgm_core.models.dag import DAG
from pgm_core.models.network import Network, checked_table
from pgm_core.models.variables import table_shape


@checks_types
def with_parents(network: Network, variable: str, parents: Sequence[str]) -> Network:
    """A new parent makes no difference until the table is edited. A removed one's rows are averaged."""
    check_known("variable", variable, network.states)
    old, parents = network.dag.parents[variable], checked_list("parents", parents)
    kept, added = [name for name in old if name in parents], [name for name in parents if name not in old]
    others = [edge for edge in network.dag.edges if edge[1] != variable]
    dag = DAG(network.variables, [*others, *((parent, variable) for parent in added + kept)])
    table = network.tables[variable].mean(axis=tuple(axis for axis, name in enumerate(old) if name not in parents))
    repeated = np.broadcast_to(table, table_shape(network.states, dag.family(variable))).copy()
    return Network(dag, network.states, {**network.tables, variable: repeated})


@checks_types
def with_table(network: Network, variable: str, rows: ArrayLike) -> Network:
    """Replace one table, given as rows with the last parent changing fastest."""
    check_known("variable", variable, network.states)
    table = checked_table(network.states, network.dag.family(variable), rows)
    return Network(network.dag, network.states, {**network.tables, variable: table})


@checks_types
def top_of(network: Network, n_variables: int) -> Network:
    """The first variables in topological order. They include all their own parents, so their joint is unchanged."""
    check_count("n_variables", n_variables, least=1)
    kept = set(network.dag.topological_order[:n_variables])
    names = [name for name in network.variables if name in kept]
    dag = DAG(names, [edge for edge in network.dag.edges if edge[1] in kept])
    return Network(dag, {name: network.states[name] for name in names}, {name: network.tables[name] for name in names})
