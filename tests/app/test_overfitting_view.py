import math

import plotly.graph_objects as go
import pytest
from hypothesis import given

import pgm_core as pgm
from pgm_lab.labs.overfitting import view as overfitting
from pgm_lab.panels.layout import layered
from pgm_lab.parts.truth import NETWORK
from pgm_lab.settings.shared import N_TRAIN, N_VALIDATION, PRIOR
from pgm_lab.units import UNITS, number
from tests.brute_force import networks
from tests.student import Student


def test_the_default_shows_a_deep_u_for_at_least_95_of_100_seeds():
    truth = pgm.load_network(NETWORK.default)
    sizes = N_TRAIN.default, N_VALIDATION.default
    curves = [
        pgm.complexity_curve(truth, *sizes, equivalent_sample_size=PRIOR.default, rng=seed).kl for seed in range(100)
    ]
    assert sum(min(kl[0], kl[-1]) > 2 * kl.min() for kl in curves) >= 95


def test_the_verdict_follows_the_numbers():
    curve = pgm.complexity_curve(pgm.load_network("commute"), 100, 1000, rng=0)
    first, best, last = (overfitting.verdict(curve, step, UNITS["nats"]) for step in (0, curve.best_by_truth, 24))
    assert first.startswith("Underfitting") and best.startswith("Best model") and last.startswith("Overfitting")
    assert f"{curve.kl[24] - curve.kl.min():.3f} nats further" in last


@pytest.mark.parametrize("settings", [{}, {"prior": "0", "replicates": "1", "axis": "parameters", "variable": "Late"}])
def test_figures_are_valid_plotly(settings):
    for panel in Student().set(**settings).stage["columns"][0]["panels"]:
        assert go.Figure(panel["figure"]).data


@given(networks(max_variables=8))
def test_a_layout_places_each_variable_once(network):
    placed = [node for row in layered(network.dag) for node in row]
    assert sorted(name for name, _ in placed) == sorted(network.variables)
    assert all(0 < x < 1 for _, x in placed)


@pytest.mark.parametrize("name", ["commute", "child", "insurance", "alarm"])
def test_a_layout_puts_parents_above_children(name):
    dag = pgm.load_network(name).dag
    row_of = {variable: index for index, row in enumerate(layered(dag)) for variable, _ in row}
    assert all(row_of[parent] < row_of[child] for parent, child in dag.edges)


def test_numbers_keep_about_three_digits():
    assert [number(x) for x in (0.000123, -0.5, 12.345, 12345.6, math.inf, 1e-15)] == [
        "0.00012",
        "−0.500",
        "12.35",
        "12,346",
        "∞",
        "0.000",
    ]
