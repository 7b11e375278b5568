"""The plainest regressor: least squares on autoscaled columns, which answers for any table."""

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.qsar import design


def least_squares(x_train: ArrayLike, y_train: ArrayLike, x_test: ArrayLike) -> Floats:
    """Fit `y_train[n]` to `x_train[n, m]`, and return the prediction for each row of `x_test[k, m]`.

    Constant columns are ignored. Where several equations fit equally well, it takes the least coefficients.

    >>> least_squares([[0, 7], [1, 7], [2, 7]], [1, 3, 5], [[4, 7]]).round(9).tolist()
    [9.0]
    """
    x, y, rows = validated_tables(x_train, y_train, x_test)
    mean, scale = autoscaling(x)
    coef = np.linalg.lstsq(design.centred(x) / scale, y - y.mean(), rcond=negligible(x))[0]
    return (rows - mean) / scale @ coef + y.mean()


def validated_tables(x_train: ArrayLike, y_train: ArrayLike, x_test: ArrayLike) -> tuple[Floats, Floats, Floats]:
    x, y = validated_training(x_train, y_train)
    rows = design.shaped_rows(x_test, x.shape[1])
    design.require_numbers(x_test=rows)
    return x, y, rows


def validated_training(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Return `x[n, m]` and `y[n]` as float64, with every value a number."""
    x, y = design.shaped_table(x, y)
    design.require_numbers(x=x, y=y)
    return x, y


def autoscaling(x: Floats) -> tuple[Floats, Floats]:
    """Return each column's mean and deviation. That of a constant column is infinite, which scales it to 0."""
    return x.mean(axis=0), np.where(design.flat(x), np.inf, design.centred(x).std(axis=0))


def negligible(x: Floats) -> float:
    """Return how thin a direction of the autoscaled rows can be, beside the widest, by rounding alone."""
    return design.ROUNDING * float(np.max(np.abs(x).max(axis=0) / autoscaling(x)[1], initial=1.0)) / 10
