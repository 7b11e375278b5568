"""Least squares by QR on the centred columns. Replace it with your own."""

import numpy as np


def ols(x: np.ndarray, y: np.ndarray) -> dict:
    """Fit `y[n]` to `x[n, m]` and an intercept. Return the equation, with its r, s and F."""
    rows, columns = x.shape
    if y.shape != (rows,) or rows < columns + 2 or not np.isfinite(np.c_[x, y]).all() or not np.ptp(y):
        raise ValueError("x and y must be finite, with two more rows than columns, and y must vary")
    q, r = np.linalg.qr(x - x.mean(axis=0))
    if (np.abs(r.diagonal()) <= 1e-13 * np.linalg.norm(x, axis=0)).any():
        raise ValueError("the columns of x are linearly dependent")
    along = (y - y.mean()) @ q
    coef = np.linalg.solve(r, along)
    explained, residual = along @ along, np.sum((y - y.mean() - q @ along) ** 2)
    variance = residual / (rows - columns - 1)
    return {
        "coef": coef,
        "intercept": y.mean() - x.mean(axis=0) @ coef,
        "r": np.sqrt(explained / (explained + residual)),
        "s": np.sqrt(variance),
        "f": explained / columns / variance if variance else np.inf,
    }
