"""Forward sampling: draw each variable after its parents (Koller and Friedman, section 12.1).

Uniform numbers are whole multiples of 2⁻³¹, held as integers, which are twice as fast to draw and compare as floats.
A link names its rows by a seed, so the way in which they are drawn must never change.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from pgm_core.arrays import Floats, Integers, as_rows, cell_index
from pgm_core.errors import Seed, TooLargeError, check_count, generator
from pgm_core.models.dag import DAG

MAX_ROWS = 20_000_000
MAX_SAMPLED_CELLS = 1_000_000_000
CERTAIN = 2**31  # the probability 1, as an integer
STRETCH = 0x9E3779B97F4A7C15F39CC0605CEDC835  # the distance between independent streams in numpy's PCG64.jumped


def forward_sample(dag: DAG, tables: Mapping[str, "CumulativeTable"], n_rows: int, rng: Seed) -> dict[str, Integers]:
    """Draw each variable after its parents, for all rows at once."""
    check_sample_size(n_rows, len(dag.variables))
    uniforms = uniform_columns(n_rows, rng)
    sample: dict[str, Integers] = {}
    for variable in dag.topological_order:
        parents = [sample[parent] for parent in dag.parents[variable]]
        sample[variable] = tables[variable].draw(parents, next(uniforms))
    return {variable: sample[variable] for variable in dag.variables}


class CumulativeTable:
    """A table with the probabilities of each row laid end to end, from 0 to 1."""

    def __init__(self, table: Floats) -> None:
        *self.parent_sizes, n_states = table.shape
        self.state_type = np.min_scalar_type(n_states - 1)
        self.ends = list(np.rint(as_rows(table).cumsum(axis=1).T[:-1] * CERTAIN).astype(np.uint32, order="C"))

    def draw(self, parents: Sequence[Integers], uniform: Integers) -> Integers:
        """The parents pick a row of the table. Lay its probabilities end to end, and see where `uniform` falls."""
        row = cell_index(parents, self.parent_sizes, len(uniform))
        state = np.zeros(len(uniform), dtype=self.state_type)
        for end in self.ends_in(row):  # `uniform` and the ends run from 0 to 1, in steps of 2⁻³¹
            state += uniform >= end  # the state is the number of ends that it has passed
        return state

    def ends_in(self, rows: Integers) -> Iterator[Integers]:
        """For each state but the last, where its stretch ends in each of the rows."""
        index = rows.astype(np.intp) if self.parent_sizes else 0
        return (ends.take(index, mode="clip") for ends in self.ends)  # "clip" skips a slow check of the bounds


def uniform_columns(n_rows: int, rng: Seed) -> Iterator[Integers]:
    """Each column reads its own stretch of the random stream, so a larger sample begins with the smaller one."""
    stream = np.random.PCG64(generator(rng).integers(2**63))
    n_words = (int(n_rows) + 1) // 2  # 64 random bits make two numbers
    while True:
        column = stream.random_raw(n_words).view(np.uint32)[:n_rows]
        column >>= 1
        stream.advance(STRETCH - n_words)
        yield column


def check_sample_size(n_rows: int, n_variables: int) -> None:
    check_count("The number of rows", n_rows)
    most = min(MAX_ROWS, MAX_SAMPLED_CELLS // n_variables)
    if n_rows > most:
        raise TooLargeError(f"A sample of {n_rows:,} rows is too large. Ask for at most {most:,}.")
