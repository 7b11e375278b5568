import itertools
import math

import numpy as np
import pytest
from scipy.optimize import curve_fit, rosen

from molgauge.reference.qsar.bilinear import curve
from molgauge.tools.qsar import designs
from molgauge.tools.qsar.kubinyi import fit_bilinear
from molgauge.tools.qsar.searches import annealing, dfp, genetic, multistart, powell


@pytest.mark.parametrize("factors", [1, 2, 4, 5, 9])
def test_designs_are_balanced(factors):
    table, even = designs.orthogonal(factors), designs.uniform(factors)
    for pair in itertools.combinations(range(factors), 2):
        assert len(np.unique(table[:, pair], axis=0)) == len(table) == len(np.unique(table)) ** 2
    assert np.allclose(np.sort(even, axis=0).T, (np.arange(len(table)) + 0.5) / len(table))
    assert len(np.unique(even, axis=1).T) == factors


@pytest.mark.parametrize("local", [dfp, powell])
def test_local_search_follows_a_valley_in_any_units(local):
    units = np.array([1e6, 1, 1e-6])
    assert local(lambda p: rosen(p / units), [-1.2, 1, 0.5] * units).x == pytest.approx(units, rel=1e-5)


@pytest.mark.parametrize("local", [dfp, powell])
def test_budget_overflow_and_nan(local):
    calls = []
    found = local(lambda p: calls.append(rosen(p)) or calls[-1], [-1.2, 1], budget=30)
    assert (found.evaluations, len(calls), found.value) == (30, 30, min(calls))
    assert local(lambda p: math.exp(p[0]) - 2 * np.log(p[0]), [30]).x == pytest.approx(0.852606, rel=1e-5)
    assert local(lambda p: np.nan, [1.0], budget=500).value == math.inf


def wells(p):
    return float(np.sum(0.1 * (p - 3) ** 2 - np.cos(2 * (p - 3))))


@pytest.mark.parametrize(
    "search",
    [
        lambda *problem: multistart(*problem, dfp, "orthogonal"),
        lambda *problem: multistart(*problem, powell, "uniform"),
        lambda *problem: genetic(*problem, budget=2_000),
        lambda *problem: annealing(*problem, budget=2_000),
    ],
    ids=["dfp", "powell", "genetic", "annealing"],
)
def test_global_search_leaves_a_well_that_holds_a_local_one(search):
    assert dfp(wells, [-3, -3]).value > 0
    assert search(wells, [(-5, 5), (-5, 5)]).x == pytest.approx([3, 3], abs=1e-5)


@pytest.mark.parametrize("bounds", [[], [(1, 1)], [(0, np.inf)], [0, 1]])
def test_wrong_bounds_are_refused(bounds):
    with pytest.raises(ValueError, match="bounds must be"):
        genetic(wells, bounds)


def with_sigma_and_es():
    rng = np.random.default_rng(0)
    x = np.column_stack([np.linspace(-1, 6, 25), rng.normal(0, 0.4, 25), rng.normal(-1, 0.6, 25)])
    return x, curve(x[:, 0], 0.9, 1.6, -3, 4) + x[:, 1:] @ [1.2, 0.3] + rng.normal(0, 0.1, 25)


@pytest.mark.parametrize(
    ("search", "starts"),
    [("dfp", "orthogonal"), ("powell", "uniform"), ("genetic", "uniform"), ("annealing", "uniform")],
)
def test_every_search_finds_the_bilinear_minimum(search, starts):
    x, y = with_sigma_and_es()
    found, best = fit_bilinear(x, y, search, starts, budget=1_500), fit_bilinear(x, y)
    assert found.rms == pytest.approx(best.rms, rel=1e-8)
    assert [found.a, found.b, found.log_beta, *found.others] == pytest.approx(
        [best.a, best.b, best.log_beta, *best.others], abs=1e-4
    )


def test_bilinear_statistics_agree_with_scipy():
    x, y = with_sigma_and_es()
    fit = fit_bilinear(x, y)
    found, covariance = curve_fit(lambda x, *p: curve(x[:, 0], *p[:4]) + x[:, 1:] @ p[4:], x, y, [1, 2, -3, 4, 1, 0])
    assert [fit.a, fit.b, fit.log_beta, fit.c, *fit.others] == pytest.approx(found, rel=1e-5)
    assert fit.margins() == pytest.approx(2.093024 * np.sqrt(covariance.diagonal()), rel=1e-4)  # t on 19
    assert fit.statistics["s"] == pytest.approx(fit.rms * math.sqrt(24 / 19))
    logp = np.linspace(-1, 6, 70_001)
    assert fit.optimum == pytest.approx(logp[curve(logp, *found[:4]).argmax()], abs=1e-3)


def test_the_two_forms_differ_by_the_parents_log_p():
    x, y = with_sigma_and_es()
    by_logp, by_pi = fit_bilinear(x, y), fit_bilinear(x - [2.13, 0, 0], y)
    assert (by_pi.a, by_pi.b, by_pi.log_beta - 2.13) == pytest.approx((by_logp.a, by_logp.b, by_logp.log_beta))
    assert "log(β 10^π + 1) + " in by_pi.equation("π", ["σ", "Es"])
