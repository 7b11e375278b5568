"""Principal component regression from the leading eigenvectors of the smaller Gram matrix.

A Gram matrix loses a factor σ₁/σₖ in accuracy, so where that is large the singular values are found directly.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from molgauge.implementations.qsar.columns import Centred, fitted
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar.design import require_rank, triangle_of
from molgauge.reference.qsar.equation import Equation

MOST_LOSS = 30


def pcr(x: ArrayLike, y: ArrayLike, components: int, x_new: ArrayLike) -> Floats:
    """Fit `y[n]` to `x[n, m]`, and return the prediction for each row of `x_new[k, m]`."""
    return pcr_equation(x, y, components).predict(x_new)


def pcr_equation(x: ArrayLike, y: ArrayLike, components: int) -> Equation:
    """Return the fit in the columns' own units."""
    return fitted(_solve, x, y, components)


def _solve(table: Centred, components: int) -> Floats:
    columns, scales, y = table.columns, table.scales, table.y
    if is_wide := len(y) < len(scales):
        scaled = columns * scales
        gram = scaled @ scaled.T
    else:
        gram = columns.T @ columns * scales * scales[:, None]
    squares, vectors = _leading(gram, components)
    if squares[0] <= max(squares[-1] / MOST_LOSS**2, table.doubt**2):
        return _by_singular_values(table, components)
    if is_wide:
        return vectors @ (y @ vectors / squares) @ scaled
    return vectors @ (y @ columns * scales @ vectors / squares)


def _leading(gram: Floats, count: int) -> tuple[Floats, Floats]:
    """Return the largest eigenvalues, in rising order, and their vectors."""
    if 8 * count < len(gram):
        squares, vectors = linalg.eigh(gram, subset_by_index=(len(gram) - count, len(gram) - 1), check_finite=False)
        if len(squares) == count:  # LAPACK finds fewer when the cut falls among equal ones
            return squares, vectors
    squares, vectors = np.linalg.eigh(gram)
    return squares[-count:], vectors[:, -count:]


def _by_singular_values(table: Centred, components: int) -> Floats:
    # The triangle of a QR factorisation has the same singular values, and y turns with it.
    triangle = triangle_of(np.column_stack([table.columns * table.scales, table.y]))
    left, lengths, right = np.linalg.svd(triangle[:, :-1], full_matrices=False)
    if lengths[components - 1] <= table.doubt:
        require_rank(table.x, components)
    return (triangle[:, -1] @ left / np.maximum(lengths, lengths[components - 1]))[:components] @ right[:components]
