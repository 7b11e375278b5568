"""An autoregressive model of each column's displacements: dₜ = a₁ dₜ₋ₚ + ... + aₚ dₜ₋₁."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from molgauge.reference.arrays import Floats

NEGLIGIBLE = 1e-10  # of the largest singular value


def fitted(displacements: Floats, order: int) -> Floats:
    """Return the coefficients `[p, c]`, oldest first, by least squares. p is at most half of the displacements."""
    order = min(order, len(displacements) // 2)
    windows = sliding_window_view(displacements.T, order + 1, axis=1)
    return _stable((np.linalg.pinv(windows[..., :-1], NEGLIGIBLE) @ windows[..., -1:])[..., 0]).T


def _stable(coefficients: Floats) -> Floats:
    """Draw each root outside the unit circle onto it, so that no forecast grows exponentially."""
    columns, order = coefficients.shape
    companion = np.tile(np.eye(order, k=1), (columns, 1, 1))
    companion[:, -1] = coefficients
    roots = np.linalg.eigvals(companion)
    polynomial = np.zeros((columns, order + 1), complex)  # from the constant term up
    polynomial[:, 0] = 1
    for root in (roots / np.maximum(np.abs(roots), 1)).T:
        polynomial = np.roll(polynomial, 1, axis=1) - root[:, None] * polynomial
    return -polynomial[:, :-1].real
