"""Least squares, done soundly in several ways."""

import numpy as np

from tests.subjects import subject


def described(x, y, coef, freedom=None):
    """Complete a fit from its coefficients."""
    fitted = (x - x.mean(axis=0)) @ coef
    explained, residual = fitted @ fitted, np.sum((y - y.mean() - fitted) ** 2)
    variance = residual / (freedom or len(y) - len(coef) - 1)
    r, f = np.sqrt(explained / (explained + residual)), explained / len(coef) / variance if variance else np.inf
    return {"coef": coef, "intercept": y.mean() - x.mean(axis=0) @ coef, "r": r, "s": np.sqrt(variance), "f": f}


def standardised(x):
    return (x - x.mean(axis=0)) / x.std(axis=0)


def slopes(x, y):
    q, r = np.linalg.qr(standardised(x))
    return np.linalg.solve(r, (y - y.mean()) @ q) / x.std(axis=0)


@subject()
def by_qr(x, y):
    return described(x, y, slopes(x, y))


@subject()
def by_svd_with_f_from_r(x, y):
    fit = described(x, y, np.linalg.lstsq(standardised(x), y - y.mean(), rcond=0)[0] / x.std(axis=0))
    with np.errstate(divide="ignore"):
        f = fit["r"] ** 2 / (1 - fit["r"] ** 2) * (len(y) - x.shape[1] - 1) / x.shape[1]
    return fit | {"f": f, "coef": fit["coef"].tolist(), "solver": "svd"}


@subject()
def by_qr_with_a_column_of_ones(x, y):
    q, r = np.linalg.qr(np.c_[np.ones(len(y)), x])
    intercept, *coef = np.linalg.solve(r, y @ q)
    return described(x, y, np.array(coef)) | {"intercept": intercept}


@subject(float32=True)
def in_float32(x, y):
    x, y = x.astype(np.float32), y.astype(np.float32)
    return described(x, y, slopes(x, y))
