"""Least squares, PLS and PCR: the reference and the tuned code, against known answers and against each other."""

import importlib
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from molgauge.reference.qsar.design import ColumnError
from tests import nist_linear


def functions(package):
    modules = [importlib.import_module(f"molgauge.{package}.qsar.{name}") for name in ("ols", "pls", "pcr")]
    return SimpleNamespace(**{name: value for module in modules for name, value in vars(module).items()})


REFERENCE, CPU = functions("reference"), functions("implementations")


@pytest.fixture(params=[REFERENCE, CPU], ids=["reference", "cpu"])
def ours(request):
    return request.param


@pytest.fixture(params=["pls_equation", "pcr_equation"])
def latent(request, ours):
    return getattr(ours, request.param)


def table(rows=20, columns=4):
    rng = np.random.default_rng(rows * columns)
    x = rng.normal(2, 1, (rows, columns))
    return x, x @ rng.normal(size=columns) + rng.normal(size=rows)


@pytest.mark.parametrize("name", nist_linear.NAMES)
def test_seven_digits_of_nist_in_any_row_order(ours, name):
    problem, rng = nist_linear.certified(name), np.random.default_rng(0)
    rows = np.arange(len(problem.y))
    for order in rows, rows[::-1], np.argsort(problem.y), *(rng.permutation(rows) for _ in range(5)):
        fit = ours.regression(problem.x[order], problem.y[order], problem.intercept)
        first = int(not problem.intercept)
        assert_allclose([fit.intercept, *fit.coef][first:], problem.estimates, rtol=1e-7)
        errors = [fit.intercept_error, *fit.coef_errors][first:]
        assert_allclose([*errors, fit.s], [*problem.errors, problem.s], rtol=1e-7, atol=1e-7 * (problem.s == 0))
        assert fit.r**2 == pytest.approx(problem.r2, rel=1e-7)
        assert fit.f == pytest.approx(problem.f, rel=1e-7) if problem.s else fit.f > 1e25


def test_a_small_coefficient_is_not_dropped(ours):
    x = np.array([[1e7, 0], [2e7, 1], [3e7, 0], [4e7, 1]])
    fit = ours.ols(x, 1e-7 * x[:, 0] + 5 * x[:, 1])
    assert_allclose(fit["coef"], [1e-7, 5], rtol=1e-14)
    assert abs(fit["intercept"]) < 1e-14


def test_latent_coefficients_are_in_the_columns_own_units(latent):
    fit = latent([[1, 10], [2, 30], [3, 20], [4, 50]], [4, 8, 9, 14], 2)
    assert_allclose([*fit.coef, fit.intercept], [2, 0.1, 1], rtol=1e-13)


@pytest.mark.parametrize(("rows", "offset", "units"), [(20, 0, 1), (20, 1e7, 1), (20, 0, 1e-40), (3_000, 5, 1e9)])
def test_a_sum_of_two_columns_names_the_three(ours, rows, offset, units):
    x, y = table(rows, 5)
    x = (x + offset) * units
    x[:, 3] = x[:, 0] + x[:, 2]
    with pytest.raises(ColumnError, match=r"x\[:, 0\], x\[:, 2\] and x\[:, 3\] are linearly dependent") as caught:
        ours.ols(x, y)
    named = pickle.loads(pickle.dumps(caught.value.named(["pi", "MR", "sigma", "total", "Es"])))
    assert "pi, sigma and total are" in str(named)
    assert named.columns == (0, 2, 3)


def test_indicators_that_sum_to_one_need_no_intercept(ours):
    x, y = np.identity(3)[np.arange(12) % 3], np.arange(12.0)
    with pytest.raises(ColumnError) as caught:
        ours.ols(x, y)
    assert caught.value.columns == (0, 1, 2)
    fit = ours.ols(x, y, intercept=False)
    assert (fit["coef"].tolist(), fit["intercept"]) == ([4.5, 5.5, 6.5], 0)


def test_dependence_hidden_behind_a_near_one(ours):
    x, y = table()
    x[:, 1] = x[:, 0] + 1e-7 * x[:, 3]
    with pytest.raises(ColumnError):
        ours.ols(x, y)
    assert ours.ols(x[:, :3], y)["s"] > 0


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda x, y: (np.where(x == x[7, 2], np.nan, x), y), r"x\[7, 2\] is nan"),
        (lambda x, y: (x, np.where(y == y[19], np.inf, y)), r"y\[19\] is inf"),
        (lambda x, y: (x, np.where(y == y[3], np.nan, y)), r"y\[3\] is nan"),
        (lambda x, y: (x * 1e200, y), "within"),
        (lambda x, y: (x * [1, 0, 1, 1] + 0.1, y), r"column x\[:, 1\] is constant"),
        (lambda x, y: (np.c_[x, [0.1 + 0.2, 0.3] * 10], y), r"column x\[:, 4\] is constant"),
        (lambda x, y: (x, y[1:]), "one for each row"),
        (lambda x, y: (x[:, 0], y), "shape"),
        (lambda x, y: (x[:0], y[:0]), "a row and a column"),
        (lambda x, y: (x + 1j, y), "real numbers"),
    ],
)
def test_bad_tables_are_refused_by_cause(ours, spoil, message):
    for fit in ours.ols, lambda x, y: ours.pls_equation(x, y, 1), lambda x, y: ours.pcr_equation(x, y, 1):
        with pytest.raises(ValueError, match=message):
            fit(*spoil(*table()))


def test_least_squares_needs_a_spare_row_and_a_varying_activity(ours):
    x, y = table()
    with pytest.raises(ValueError, match="needs 6 rows or more, not 5"):
        ours.ols(x[:5], y[:5])
    with pytest.raises(ValueError, match="y is 3 in every row"):
        ours.ols(x, 0 * y + 3)


@pytest.mark.parametrize("intercept", [True, False])
def test_statistics_agree_with_statsmodels(ours, intercept):
    models = pytest.importorskip("statsmodels.regression.linear_model")
    x, y = table()
    design, first = np.c_[np.ones((20, int(intercept))), x], int(intercept)
    theirs, fit = models.OLS(y, design).fit(), ours.regression(x, y, intercept)
    assert_allclose(
        [fit.r**2, fit.adjusted_r2, fit.s**2, fit.f, fit.p],
        [theirs.rsquared, theirs.rsquared_adj, theirs.scale, theirs.fvalue, theirs.f_pvalue],
    )
    assert_allclose([fit.partial_f, fit.partial_p], [theirs.tvalues[first:] ** 2, theirs.pvalues[first:]])
    margins, margin = fit.margins(0.9)
    assert_allclose([margin, *margins][1 - first :], theirs.conf_int(0.1)[:, 1] - theirs.params)
    assert_allclose(fit.leverages(), np.diag(design @ np.linalg.pinv(design)))
    assert_allclose(fit.residuals, theirs.resid)
    new = theirs.get_prediction(np.c_[np.ones((3, first)), 2 * x[:3]])
    assert_allclose(fit.prediction_margins(2 * x[:3]), new.conf_int(obs=True)[:, 1] - new.predicted_mean)


@pytest.mark.parametrize("columns", [1, 2, 5, 6, 7, 14, 15, 23])
def test_tuned_least_squares_is_right_to_the_last_digits(columns):
    for rows in 30, 64, 65, 200:
        x, y = table(rows, columns)
        x = (x + np.resize([0, 1e9, -1e6], columns)) * np.resize([1, 1e-60, 1e60, -1], columns)
        found, wanted = CPU.regression(x, y + 1e8), REFERENCE.regression(x, y + 1e8)
        for name in "coef", "intercept", "r", "s", "f", "coef_errors":
            assert_allclose(getattr(found, name), getattr(wanted, name), rtol=1e-14)


@pytest.mark.parametrize("shape", [(30, 6), (12, 40), (200, 30), (70, 90)])
def test_tuned_latent_fits_agree_at_every_rank(shape):
    x, y = table(*shape)
    x = x * np.geomspace(1, 1e-4, shape[1]) @ np.random.default_rng(0).normal(size=(shape[1],) * 2)
    most = min(shape[0] - 1, shape[1])
    for components in 1, 2, 3, most // 2, most:
        for name in "pls", "pcr":
            found, wanted = (getattr(each, name)(x, y, components, x[::2] + 1e-3) for each in (CPU, REFERENCE))
            assert_allclose(found, wanted, atol=1e-7)


@pytest.mark.parametrize("offset", [0, 1e8])
def test_more_components_than_the_rank_are_refused(latent, offset):
    x, y = table()
    x = np.c_[x + offset, x[:, 0] + x[:, 1] + offset]
    assert_allclose(latent(x, y, 4).predict(x), REFERENCE.regression(x[:, :4], y).predict(x[:, :4]), atol=1e-6)
    for components in 5, 6, 10**12:
        with pytest.raises(ValueError, match="at most 4, the rank"):
            latent(x, y, components)
    for components in 0, 1.5:
        with pytest.raises(ValueError, match="whole number"):
            latent(x, y, components)


def test_activity_that_runs_out_before_the_components_do(latent):
    x = 1.0 * (np.arange(16)[:, None] >> np.arange(4) & 1)
    for y in x @ [1, 2, 3, 4], x[:, 0], np.full(16, 2.0), x[:, 0] * x[:, 1]:
        assert_allclose(latent(x, y, 4).coef, np.linalg.lstsq(np.c_[x, np.ones(16)], y)[0][:4], atol=1e-13)
