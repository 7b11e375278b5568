"""Partial least squares for one activity, by Wold's NIPALS.

Each component is the direction in what is left of x that covaries most with what is left of y.
"""

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.qsar.autoscaled import fitted
from molgauge.reference.qsar.equation import Equation


def pls(x: ArrayLike, y: ArrayLike, components: int, x_new: ArrayLike) -> Floats:
    """Fit `y[n]` to `x[n, m]`, and return the prediction for each row of `x_new[k, m]`."""
    return pls_equation(x, y, components).predict(x_new)


def pls_equation(x: ArrayLike, y: ArrayLike, components: int) -> Equation:
    """Return the fit in the columns' own units.

    >>> fit = pls_equation([[1, 10], [2, 30], [3, 20], [4, 50]], [4, 8, 9, 14], 2)
    >>> fit.coef.round(9).tolist(), round(fit.intercept, 9)
    ([2.0, 0.1], 1.0)
    """
    return fitted(_nipals, x, y, components)


def _nipals(x: Floats, y: Floats, components: int) -> Floats:
    coef, earlier = np.zeros(x.shape[1]), []  # type: ignore[var-annotated]
    noise = np.finfo(float).eps ** 2 * np.linalg.norm(x) * np.linalg.norm(y)
    for _ in range(components):
        weights = x.T @ y
        if np.linalg.norm(weights) <= noise:  # this is least squares already
            break
        weights /= np.linalg.norm(weights)
        scores = x @ weights
        if scores @ scores <= np.finfo(float).eps ** 2 * x.size:  # the weights were rounding alone
            break
        loadings, slope = x.T @ scores / (scores @ scores), y @ scores / (scores @ scores)
        # The direction that gives these scores from the columns as they were at first.
        direction = weights - sum(old * (its_loadings @ weights) for old, its_loadings in earlier)
        earlier.append((direction, loadings))
        coef += slope * direction
        x, y = x - np.outer(scores, loadings), y - slope * scores
    return coef
