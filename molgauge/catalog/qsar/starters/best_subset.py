"""The best subset of columns, by trying every one. Replace it with your own."""

from itertools import combinations

import numpy as np


def best_subset(x: np.ndarray, y: np.ndarray, size: int) -> tuple[int, ...]:
    """Return the indices of the `size` columns of `x[n, m]` that, with an intercept, fit `y[n]` best."""
    if not (np.isfinite(np.c_[x, y]).all() and np.ptp(x, axis=0).all() and 0 <= size <= x.shape[1]):
        raise ValueError("every value must be finite, no column constant, and size at most the number of columns")
    columns, target = (x - x.mean(axis=0)) / x.std(axis=0), y - y.mean()

    def residual_sum(subset: tuple[int, ...]) -> float:
        chosen = columns[:, subset]
        return np.sum((target - chosen @ np.linalg.lstsq(chosen, target, rcond=1e-13)[0]) ** 2)

    return min(combinations(range(x.shape[1]), size), key=residual_sum)
