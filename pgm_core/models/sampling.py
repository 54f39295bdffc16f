"""Forward sampling: draw each variable after its parents (Koller and Friedman, section 12.1)."""

from collections.abc import Mapping

import numpy as np

from pgm_core.errors import Seed, TooLargeError, check_count, generator
from pgm_core.models.dag import DAG
from pgm_core.models.variables import Floats, Integers, as_rows, cell_index

MAX_ROWS = 20_000_000
MAX_SAMPLED_CELLS = 1_000_000_000
TICKETS = 2**31  # each draw is a lottery with this many tickets: whole numbers are twice as fast as floats
STRETCH = 0x9E3779B97F4A7C15F39CC0605CEDC835  # the distance between independent streams in numpy's PCG64.jumped


def ticket_runs(table: Floats) -> list[Integers]:
    """Each state holds a run of tickets as long as its probability. For all but the last: its end in each row."""
    return list(np.rint(as_rows(table).cumsum(axis=1).T[:-1] * TICKETS).astype(np.uint32, order="C"))


def forward_sample(dag: DAG, runs: Mapping[str, list[Integers]], n_rows: int, rng: Seed) -> dict[str, Integers]:
    """Draw all rows at once, a column at a time.

    Each variable reads its own stretch of the random stream, so a larger sample begins with the smaller one.
    """
    check_count("The number of rows", n_rows)
    most = min(MAX_ROWS, MAX_SAMPLED_CELLS // len(dag.variables))
    if n_rows > most:
        raise TooLargeError(f"A sample of {n_rows:,} rows is too large. Ask for at most {most:,}.")
    stream = np.random.PCG64(generator(rng).integers(2**63))
    n_words = (int(n_rows) + 1) // 2  # 64 random bits make two tickets
    columns: dict[str, Integers] = {}
    for variable in dag.topological_order:
        tickets = stream.random_raw(n_words).view(np.uint32)[:n_rows]
        tickets >>= 1
        stream.advance(STRETCH - n_words)
        parents = dag.parents[variable]
        rows = cell_index([columns[name] for name in parents], [len(runs[name]) + 1 for name in parents], n_rows)
        columns[variable] = _winning_states(runs[variable], rows.astype(np.intp) if parents else 0, tickets)
    return {variable: columns[variable] for variable in dag.variables}


def _winning_states(run_ends: list[Integers], rows: Integers | int, tickets: Integers) -> Integers:
    """A ticket's state is the number of runs that end at or before it."""
    states = np.zeros(len(tickets), dtype=np.min_scalar_type(len(run_ends)))
    for ends in run_ends:
        states += (tickets >= ends.take(rows, mode="clip")).view(np.uint8)  # "clip" skips a slow bounds check
    return states
