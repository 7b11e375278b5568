"""Partial least squares without deflating x: two products with it for each component.

The weights, and the scores, are each made orthogonal to the earlier ones, which keeps it as accurate as NIPALS.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.qsar.columns import Centred, fitted
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar.design import require_rank
from molgauge.reference.qsar.equation import Equation

NOTHING = 1e-15  # the length of scores whose weights were rounding alone


def pls(x: ArrayLike, y: ArrayLike, components: int, x_new: ArrayLike) -> Floats:
    """Fit `y[n]` to `x[n, m]`, and return the prediction for each row of `x_new[k, m]`."""
    return pls_equation(x, y, components).predict(x_new)


def pls_equation(x: ArrayLike, y: ArrayLike, components: int) -> Equation:
    """Return the fit in the columns' own units."""
    return fitted(_solve, x, y, components)


def _solve(table: Centred, components: int) -> Floats:
    columns, scales, residuals, doubt = table.columns, table.scales, table.y.copy(), table.doubt
    weights, directions = np.zeros((2, components, len(scales)))
    scores, slopes = np.empty((components, len(residuals))), np.zeros(components)
    for k in range(components):
        weight, _, pull = _orthogonal(residuals @ columns * scales, weights[:k])
        weights[k] = weight / (pull or 1)
        score, shares, length = _orthogonal(columns @ (weights[k] * scales), scores[:k])
        if length <= doubt:  # either x or y has run out
            require_rank(table.x, components)
            doubt = NOTHING
            if length <= NOTHING:
                break
        np.divide(score, length, out=scores[k])
        directions[k], slopes[k] = (weights[k] - shares @ directions[:k]) / length, scores[k] @ residuals
        residuals -= slopes[k] * scores[k]
    return slopes @ directions


def _orthogonal(vector: Floats, earlier: Floats) -> tuple[Floats, Floats, float]:
    """Return what orthonormal rows leave of a vector, how much of each was taken, and the length that is left."""
    shares = earlier @ vector
    if len(earlier):
        vector -= shares @ earlier
    if (square := vector @ vector) < shares @ shares:  # so much cancelled that once is not enough
        more = earlier @ vector
        vector -= more @ earlier
        shares, square = shares + more, vector @ vector
    return vector, shares, math.sqrt(square)
