"""Real data, and a truth that is no sparse network: 1,841 men by six risk factors for heart disease."""

import itertools
from functools import cache
from pathlib import Path

import pandas as pd

from pgm_core.learning.parameters import fit
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network

CREDIT = "Reinis et al., 1981, by way of bnlearn (Marco Scutari), with two counts corrected."


@cache
def coronary_data() -> Dataset:
    """One row per man."""
    table = pd.read_csv(Path(__file__).parent / "networks" / "coronary.csv")
    return Dataset.from_frame(table.loc[table.index.repeat(table.pop("count"))])


def coronary_network() -> Network:
    """The joint table with half a row added to each of its 64 cells. Only the complete graph can express it."""
    data = coronary_data()
    return fit(DAG(data.variables, itertools.combinations(data.variables, 2)), data, equivalent_sample_size=64 * 0.5)
