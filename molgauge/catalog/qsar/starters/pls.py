"""Partial least squares by NIPALS, with the new rows deflated beside the old. Replace it with your own."""

import numpy as np


def pls(x: np.ndarray, y: np.ndarray, components: int, x_new: np.ndarray) -> np.ndarray:
    """Fit `y[n]` to the autoscaled columns of `x[n, m]`, and predict for each row of `x_new[k, m]`."""
    if not (np.isfinite(np.c_[x, y]).all() and np.isfinite(x_new).all() and np.ptp(x, axis=0).all()):
        raise ValueError("every value must be finite, and no column constant")
    old, new = ((rows - x.mean(axis=0)) / x.std(axis=0) for rows in (x, x_new))
    if not 1 <= components <= np.linalg.matrix_rank(old):
        raise ValueError("components must be from 1 to the rank of x")
    residuals, predictions = y - y.mean(), np.full(len(new), y.mean())
    for _ in range(components):
        weights = residuals @ old
        if not (scores := old @ weights).any():  # nothing is left to explain
            break
        loadings, slope = scores @ old / (scores @ scores), scores @ residuals / (scores @ scores)
        predictions += slope * (new @ weights)
        old, new = old - np.outer(scores, loadings), new - np.outer(new @ weights, loadings)
        residuals = residuals - slope * scores
    return predictions
