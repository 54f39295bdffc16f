"""The home-made special functions against scipy's, and the other small primitives against their definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import special as scipy

from pgm_core import special
from pgm_core.cache import BoundedCache
from pgm_core.learning.search.independence import critical_value
from pgm_core.learning.spanning import spanning_forest
from tests.brute_force import seeds


def test_xlogy():
    x, y = np.meshgrid([0, 1e-300, 0.5, 7], [0, 1e-300, 0.5, 1, 7])
    assert special.xlogy(x, y) == approx(scipy.xlogy(x, y), rel=1e-15)


def test_log_gamma():
    x = np.concatenate([np.logspace(-300, 300, 2000), np.arange(1, 3000) / 8]).reshape(-1, 1)
    assert special.log_gamma(x) == approx(scipy.gammaln(x), rel=1e-13, abs=1e-13)


def test_the_tail_of_chi_square():
    freedom, scale = (
        grid.ravel() for grid in np.meshgrid([*range(1, 40), 255, 4096, 65_025], [0, 1e-6, 0.3, 1, 1.02, 2, 30])
    )
    assert special.chi_square_tail(freedom * scale, freedom) == approx(scipy.chdtrc(freedom, freedom * scale), rel=1e-8)


@given(st.integers(1, 500), st.sampled_from([1e-9, 0.001, 0.05, 0.9]))
def test_the_critical_value_inverts_that_tail(freedom, significance):
    assert critical_value(freedom, significance) == approx(scipy.chdtri(freedom, significance), abs=1e-6)


@pytest.mark.parametrize("n", [1, 30, 1000, 50_000])
def test_the_fair_coin(n):
    assert special.fair_coin_cdf(n) == approx(scipy.bdtr(np.arange(n + 1), n, 0.5), abs=1e-9)


@given(st.integers(1, 12), seeds)
def test_a_spanning_forest_breaks_ties_by_its_rule(n, seed):
    """Few different gains make many ties. Links depend on how those break, so networkx must keep to the rule."""
    rng = np.random.default_rng(seed)
    gains = rng.choice([-np.inf, 1.0, 2.0], (n, n), p=[0.6, 0.3, 0.1])
    joined, expected = [], []
    while len(joined) < n:
        outside = [child for child in range(n) if child not in joined]
        offers = [(parent, child) for child in outside for parent in joined if gains[parent, child] > 0]
        expected += [max(offers, key=gains.__getitem__)] if offers else []
        joined.append(expected[-1][1] if offers else outside[0])
    assert spanning_forest(gains + rng.uniform(0, 1e-12, gains.shape), 1e-9) == expected


def test_a_cache_forgets_what_has_gone_unused_longest():
    cache = BoundedCache(10)
    for key in "ab":
        cache.put(key, key, 4)
    cache.get("a")
    cache.put("c", "c", 4)
    cache.put("too large", "d", 11)
    assert [cache.get(key) for key in ("a", "b", "c", "too large")] == ["a", None, "c", None]
