"""Real data, and a truth that is no sparse network: 1,841 men by six risk factors for heart disease."""

import csv
import itertools
from functools import cache
from pathlib import Path

import numpy as np

from pgm_core.learning.parameters import normalised
from pgm_core.models.dag import DAG
from pgm_core.models.dataset import Dataset
from pgm_core.models.network import Network

CREDIT = "Reinis et al., 1981, by way of bnlearn (Marco Scutari), with two counts corrected."


@cache
def coronary_data() -> Dataset:
    """One row per man. The file has a line for each kind of man, with their count."""
    header, *lines = csv.reader((Path(__file__).parent / "networks" / "coronary.csv").read_text("utf-8").splitlines())
    columns = dict(zip(header, np.array(lines).T, strict=True))
    n_men = columns.pop("count").astype(int)
    found = {name: np.unique(cells, return_inverse=True) for name, cells in columns.items()}
    states = {name: tuple(own.tolist()) for name, (own, _) in found.items()}
    return Dataset(states, {name: codes.astype(np.uint8).repeat(n_men) for name, (_, codes) in found.items()})


def coronary_network() -> Network:
    """The joint table with half a row added to each of its 64 cells. Only the complete graph can express it."""
    data = coronary_data()
    dag, joint = DAG(data.variables, itertools.combinations(data.variables, 2)), data.counts(data.variables) + 0.5
    sums = [joint.sum(axis=tuple(range(at + 1, joint.ndim))) for at in range(joint.ndim)]
    return Network(dag, data.states, dict(zip(data.variables, map(normalised, sums), strict=True)))
