"""Graphs that are given, so that only their tables are learned."""

import pgm_core as pgm
from pgm_lab.bench import Bench


def fixed_graph(bench: Bench, truth: pgm.Network, kind: str) -> pgm.DAG:
    """The "empty", "simple", "true" or "dense" graph for a truth."""
    if kind in ("simple", "dense"):
        return bench.run(pgm.simpler_graph if kind == "simple" else pgm.denser_graph, truth)
    return truth.dag if kind == "true" else pgm.DAG(truth.variables)
