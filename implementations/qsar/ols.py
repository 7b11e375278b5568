"""Ordinary least squares in extended precision: see the module `normal_equations`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.qsar.lanes import padded
from molgauge.implementations.qsar.normal_equations import INVALID, SOLVED, SPARE_ROWS, solve
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar import design
from molgauge.reference.qsar.equation import Regression, summary


def ols(x: ArrayLike, y: ArrayLike, intercept: bool = True) -> dict[str, Any]:
    """Fit `y[n]` to the columns of `x[n, m]`, and return `coef`, `intercept`, `r`, `s` and `f`."""
    x, y = design.shaped_table(x, y)
    coef, constant, explained, residual, _ = _solved(x, y, bool(intercept))
    return summary(coef, constant, explained, residual, len(y) - len(coef) - bool(intercept))


def regression(x: ArrayLike, y: ArrayLike, intercept: bool = True) -> Regression:
    """Return the fit with all its statistics. Dependent columns raise `ColumnError`."""
    x, y = design.shaped_table(x, y)
    coef, constant, explained, residual, matrix = _solved(x, y, bool(intercept))
    block = matrix[1 : len(coef) + 1, 1 : len(coef) + 1]
    whitening = (np.tril(block, -1) + np.identity(len(coef))) / np.sqrt(block.diagonal())[:, None]
    return Regression(coef, constant, x.copy(), y.copy(), bool(intercept), explained, residual, whitening)


def _solved(x: Floats, y: Floats, intercept: bool) -> tuple[Floats, float, float, float, Floats]:
    design.require_spare_row(x, intercept)
    width = padded(x.shape[1] + 2)
    memory, coef = np.zeros((2 * width + SPARE_ROWS, width)), np.empty(x.shape[1])
    outcome, constant, explained, residual = solve(x, y, intercept, memory, coef)
    if outcome == INVALID:
        design.validated_table(x, y, intercept)
        design.require_varying_activity(y, intercept)
    if outcome != SOLVED:
        weights, columns = np.append(memory[outcome + 1, 1 : outcome + 1], 1), x[:, : outcome + 1]
        lengths = np.linalg.norm(design.centred(columns) if intercept else columns, axis=0)
        raise design.dependence(np.abs(weights) * lengths, intercept)
    return coef, constant, explained, residual, memory
