"""Forward sampling: draw each variable after its parents (Koller and Friedman, section 12.1)."""

from collections.abc import Mapping

import numpy as np

from pgm_core.errors import Seed, TooLargeError, check_count, generator
from pgm_core.models.dag import DAG
from pgm_core.models.variables import Floats, Integers, cell_index

MAX_ROWS = 20_000_000
MAX_SAMPLED_CELLS = 1_000_000_000


def forward_sample(dag: DAG, tables: Mapping[str, Floats], n_rows: int, rng: Seed) -> dict[str, Integers]:
    """Draw all rows at once, a column at a time.

    Each variable has a random stream of its own, so a larger sample begins with the smaller one.
    """
    check_count("The number of rows", n_rows)
    most = min(MAX_ROWS, MAX_SAMPLED_CELLS // len(dag.variables))
    if n_rows > most:
        raise TooLargeError(f"A sample of {n_rows:,} rows is too large. Ask for at most {most:,}.")
    streams = dict(zip(dag.variables, generator(rng).spawn(len(dag.variables)), strict=True))
    columns: dict[str, Integers] = {}
    for variable in dag.topological_order:
        table = tables[variable]
        table_rows = cell_index([columns[parent] for parent in dag.parents[variable]], table.shape[:-1], n_rows)
        columns[variable] = _pick_states(table, table_rows.astype(np.intp), streams[variable].random(n_rows))
    return {variable: columns[variable] for variable in dag.variables}


def _pick_states(table: Floats, table_rows: Integers, uniforms: Floats) -> Integers:
    """Cut [0, 1) into one interval per state, and see in which each uniform number lands."""
    n_states = table.shape[-1]
    cuts = table.reshape(-1, n_states).cumsum(axis=1)
    cuts /= cuts[:, -1:]  # so that rounding leaves no room for a last state of probability zero
    states = np.zeros(len(uniforms), dtype=np.min_scalar_type(n_states - 1))
    for cut in cuts.T[:-1]:
        states += uniforms >= cut.take(table_rows)
    return states
