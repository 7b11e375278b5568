"""Ordinary least squares: the normal equations XᵀX b = Xᵀy, solved by elimination in 80 digits.

The normal equations square the condition number, which is harmless with so many digits to spare.
"""

import decimal
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.qsar import design
from molgauge.reference.qsar.equation import Regression

DIGITS = 80


def ols(x: ArrayLike, y: ArrayLike, intercept: bool = True) -> dict[str, Any]:
    """Fit `y[n]` to the columns of `x[n, m]`, and return `coef`, `intercept`, `r`, `s` and `f`.

    >>> fit = ols([[0], [1], [2], [3]], [1, 3, 4, 8])
    >>> fit["coef"].tolist(), fit["intercept"], round(fit["r"], 4)
    ([2.2], 0.7, 0.9648)
    """
    return regression(x, y, intercept).summary


def regression(x: ArrayLike, y: ArrayLike, intercept: bool = True) -> Regression:
    """Return the fit with all its statistics. Dependent columns raise `ColumnError`."""
    x, y = design.shaped_table(x, y)
    design.require_spare_row(x, intercept)
    design.validated_table(x, y, intercept)
    design.require_varying_activity(y, intercept)
    with decimal.localcontext(decimal.Context(prec=DIGITS)):
        table = np.asarray(np.frompyfunc(decimal.Decimal, 1, 1)(np.column_stack([x, y])))
        means = table.mean(axis=0) * int(intercept)
        products = _products(table - means)
        # Row j of `mix` becomes the combination that leaves of column j what the earlier columns cannot explain.
        left, mix = products.copy(), np.identity(len(products), dtype=object)
        for j in range(x.shape[1]):
            weights = np.abs(mix[j, : j + 1].astype(float))
            if left[j, j] <= (design.ROUNDING * weights @ np.linalg.norm(x[:, : j + 1], axis=0)) ** 2:
                raise design.dependence(weights * products.diagonal()[: j + 1].astype(float) ** 0.5, intercept)
            shares = left[j + 1 :, [j]] / left[j, j]
            left[j + 1 :] -= shares * left[j]
            mix[j + 1 :] -= shares * mix[j]
        squares = left.diagonal()
        return Regression(
            coef=0.0 - mix[-1, :-1].astype(float),
            intercept=float(mix[-1] @ means) + 0.0,
            x=x.copy(),
            y=y.copy(),
            has_intercept=bool(intercept),
            explained_sum=float(products[-1, -1] - squares[-1]),
            residual_sum=max(float(squares[-1]), 0.0),
            whitening=(mix[:-1, :-1] / np.sqrt(squares[:-1, None])).astype(float),
        )


def _products(table: np.ndarray) -> np.ndarray:
    products = np.empty((table.shape[1],) * 2, dtype=object)
    for i, j in combinations_with_replacement(range(table.shape[1]), 2):
        products[i, j] = products[j, i] = table[:, i] @ table[:, j]
    return products
