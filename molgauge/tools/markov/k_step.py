"""Probabilities k steps ahead, by the Chapman–Kolmogorov equation: P(k) = Pᵏ."""

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import whole_number

SLACK = 1e-5  # in a row's sum: enough for single precision


def k_step(matrix: ArrayLike, k: int) -> Floats:
    """Return the chance of being in state j, `k` steps after state i, given the transition `matrix[n, n]`.

    >>> k_step([[0, 1], [0.5, 0.5]], 2).tolist()
    [[0.5, 0.5], [0.25, 0.75]]
    """
    square, k = np.asarray(matrix, np.float64), whole_number("k", k)
    if square.ndim != 2 or square.shape[0] != square.shape[1]:
        raise ValueError(f"matrix must have shape (n, n), not {square.shape}")
    if not (sound := (square >= 0).all(axis=1) & (np.abs(square.sum(axis=1) - 1) <= SLACK)).all():
        raise ValueError(f"row {sound.argmin()} of matrix is no distribution: it must be 0 or more, and sum to 1")
    power = np.eye(len(square))
    while k:
        if k % 2:
            power = power @ square
        if k := k // 2:
            square = square @ square
            square /= square.sum(axis=1, keepdims=True)  # or an error in a row's sum would grow k-fold
    return power
