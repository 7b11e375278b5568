"""NumPy's `lstsq`, with its defaults, on the columns and a column of ones."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.staged import Staged
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar.equation import summary


def described(x: Floats, y: Floats, coef: Floats, intercept: float) -> dict[str, Any]:
    """Add r, s and F to the coefficients, for a peer that has none."""
    fitted = x @ coef + intercept
    explained, residual = np.sum((fitted - y.mean()) ** 2), np.sum((y - fitted) ** 2)
    return summary(coef, intercept, explained, residual, len(y) - len(coef) - 1)


def prepare(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    return np.insert(np.array(x, np.float64, order="F"), 0, 1, axis=1), np.array(y, np.float64)


def collect(result: tuple[Floats, Floats, Floats]) -> dict[str, Any]:
    design, y, solution = result
    return described(design[:, 1:], y, solution[1:], solution[0])


ols = Staged(prepare, lambda table: (*table, np.linalg.lstsq(*table)[0]), collect)
