"""A truth made to order: a random graph with random tables."""

import numpy as np

from pgm_core.arrays import MAX_CELLS
from pgm_core.errors import InputError, Seed, TooLargeError, check_count, check_strength, generator
from pgm_core.models.network import Definition, Network

MAX_PARENTS = 4
MAX_VARIABLES = 2000


def most_random_edges(n_variables: int) -> int:
    """How many edges fit when no variable has more than four parents."""
    return sum(min(earlier, MAX_PARENTS) for earlier in range(n_variables))


def random_network(
    n_variables: int = 10, n_edges: int = 12, *, n_states: int = 2, edge_strength: float = 0.7, rng: Seed = None
) -> Network:
    """Draw a network over X1, X2, ... in which edges run from lower to higher numbers.

    Each row of a table is a mixture: a share `edge_strength` depends on the parents, and the rest does not.
    At 0 the edges do nothing. At 1 the parents all but decide the child.
    """
    check_count("n_variables", n_variables, least=1)
    check_count("n_edges", n_edges)
    check_count("n_states", n_states, least=2)
    check_strength("edge_strength", edge_strength)
    if edge_strength > 1:
        raise InputError(f"edge_strength must lie between 0 and 1, not {edge_strength}.")
    if n_variables > MAX_VARIABLES:
        raise TooLargeError(f"{n_variables:,} variables are too many. Ask for at most {MAX_VARIABLES:,}.")
    if n_edges > most_random_edges(n_variables):
        raise InputError(
            f"{n_variables} variables with at most {MAX_PARENTS} parents each have no room for {n_edges} edges. "
            f"Ask for at most {most_random_edges(n_variables)}."
        )
    graph_rng, table_rng = generator(rng).spawn(2)
    parents = _random_parents(n_variables, n_edges, graph_rng)
    if sum(int(n_states) ** (len(own) + 1) for own in parents) > MAX_CELLS:
        raise TooLargeError(f"The tables would have over {MAX_CELLS:,} cells. Ask for fewer states or fewer edges.")

    definitions: dict[str, Definition] = {}
    for child, own in enumerate(parents):
        n_rows = n_states ** len(own)
        # Rows favour the states in turn, so that even a table of two rows depends on its parent.
        favoured = table_rng.permutation(n_rows) % n_states
        by_parents = 0.15 * table_rng.dirichlet(np.ones(n_states), size=n_rows)
        by_parents[np.arange(n_rows), favoured] += 0.85
        regardless = table_rng.dirichlet(np.full(n_states, 5.0))
        rows = edge_strength * by_parents + (1 - edge_strength) * regardless if own else regardless
        definitions[f"X{child + 1}"] = (
            [f"s{state + 1}" for state in range(n_states)],
            [f"X{p + 1}" for p in own],
            rows,
        )
    return Network.from_tables(definitions)


def _random_parents(n_variables: int, n_edges: int, rng: np.random.Generator) -> list[list[int]]:
    """Give each variable up to four candidate parents, then keep a random `n_edges` of all candidates."""
    candidates = [
        (int(parent), child)
        for child in range(1, n_variables)
        for parent in rng.choice(child, size=min(child, MAX_PARENTS), replace=False)
    ]
    parents: list[list[int]] = [[] for _ in range(n_variables)]
    for parent, child in sorted(candidates[index] for index in rng.permutation(len(candidates))[:n_edges]):
        parents[child].append(parent)
    return parents
