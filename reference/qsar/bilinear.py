"""Kubinyi's bilinear model, y = a·log P − b·log(β P + 1) + c, by least squares. Logarithms are to base 10.

The curve rises with slope a, bends at log P = −log β, and goes on with slope a − b. Once the bend is given the model is
linear. So many bends are tried, and each that fits better than its neighbours is refined.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.qsar import design

MARGIN = 2.0  # how far beyond the data a bend is sought, in log units. Further out, only b × β matters
STEP = 0.05
NARROWEST, WIDEST = 0.01, 100.0  # ranges of log P


def bilinear(logp: ArrayLike, y: ArrayLike, others: ArrayLike | None = None) -> dict[str, Any]:
    """Fit `y[n]` to `logp[n]`, which may be π, and return `a`, `b`, `log_beta` and `c`.

    `others[n, k]` are descriptors that enter linearly, such as σ and Es. Their coefficients are returned as `others`.

    >>> logp = np.arange(7.0)
    >>> fit = bilinear(logp, curve(logp, a=0.9, b=1.5, log_beta=-3.3, c=2))
    >>> {name: round(value, 5) for name, value in fit.items()}
    {'a': 0.9, 'b': 1.5, 'log_beta': -3.3, 'c': 2.0}
    """
    from scipy.optimize import minimize_scalar  # slow to import

    x, activity, further = validated_series(logp, y, others)
    linear, centred = np.column_stack([x, further]), design.centred(activity)

    def solved(bend: float) -> tuple[float, Floats]:
        columns = design.centred(np.column_stack([-bent(x - bend), linear]))
        sizes = np.linalg.norm(columns, axis=0)
        coef = np.linalg.lstsq(columns / sizes, centred)[0] / sizes
        return float(np.sum((centred - columns @ coef) ** 2)), coef

    def refined(near: float, low: float, high: float) -> float:
        # Brent's tolerance is relative, so it searches for the small distance from `near`.
        bounds, options = (low - near, high - near), {"xatol": 1e-10}
        return near + minimize_scalar(lambda shift: solved(near + shift)[0], bounds=bounds, options=options).x

    bends = np.linspace(x.min() - MARGIN, x.max() + MARGIN, math.ceil((np.ptp(x) + 2 * MARGIN) / STEP) + 1)
    sums, around = np.array([np.inf, *(solved(bend)[0] for bend in bends), np.inf]), np.pad(bends, 1, "edge")
    dips = np.flatnonzero((sums[1:-1] < sums[:-2]) & (sums[1:-1] <= sums[2:]))
    best = min((refined(bends[k], around[k], around[k + 2]) for k in dips), key=lambda bend: solved(bend)[0])
    b, a, *rest = solved(best)[1]
    c = np.mean(activity - curve(x, a, b, -best, 0) - further @ rest)
    return parameters(a, b, -best, c, None if others is None else rest)


def curve(logp: Floats, a: float, b: float, log_beta: float, c: float) -> Floats:
    return a * logp - b * bent(log_beta + logp) + c


def bent(exponent: Floats) -> Floats:
    """Return log(10^exponent + 1), without overflow."""
    return np.logaddexp(0, math.log(10) * exponent) / math.log(10)


def parameters(a: float, b: float, log_beta: float, c: float, others: ArrayLike | None = None) -> dict[str, Any]:
    """Return the result of the method `bilinear`."""
    found = {"a": float(a), "b": float(b), "log_beta": float(log_beta), "c": float(c)}
    return found if others is None else {**found, "others": np.array(others, np.float64)}


def validated_series(logp: ArrayLike, y: ArrayLike, others: ArrayLike | None = None) -> tuple[Floats, Floats, Floats]:
    """Return `logp[n]`, `y[n]` and `others[n, k]` as float64. In a `ColumnError`, log P is column 0."""
    x = np.asarray(logp)
    if x.ndim != 1 or not len(x) or np.shape(y) != x.shape:
        raise ValueError(f"logp and y must have the same shape (n,), with n ≥ 4, not {x.shape} and {np.shape(y)}")
    column, activity = design.shaped_table(x[:, None], y)
    x, further = column[:, 0], np.empty((len(x), 0)) if others is None else np.asarray(others, np.float64)
    if further.ndim != 2 or len(further) != len(x):
        raise ValueError(f"others must have shape ({len(x)}, k), with a row for each compound, not {further.shape}")
    low, high = x.min(), x.max()
    if not max(abs(low), abs(high), np.abs(activity).max()) <= design.LARGEST_VALUE or np.isnan(activity).any():
        design.require_numbers(logp=x, y=activity)
    between = x[(low < x) & (x < high)]
    if not (between != between[:1]).any():
        raise ValueError(f"the bilinear model needs 4 different values of log P or more, not {len(np.unique(x))}")
    if not NARROWEST <= high - low <= WIDEST:
        raise ValueError(
            f"log P runs from {low:g} to {high:g}; it must span {NARROWEST:g} to {WIDEST:g} log units"
            + ". Is it P, and not its logarithm?" * bool(high - low > WIDEST)
        )
    if further.size:
        _require_independent(x, further)
    return x, activity, further


def _require_independent(x: Floats, further: Floats) -> None:
    design.require_numbers(others=further)
    if len(x) < (count := 4 + further.shape[1]):
        raise ValueError(f"the bilinear model has {count} parameters here, so it needs {count} rows, not {len(x)}")
    table = np.column_stack([x, further])
    design.require_varying_columns(table)
    if design.rank(table) < table.shape[1]:
        columns = design.centred(table)
        vanishing = np.linalg.svd(columns / np.linalg.norm(columns, axis=0), full_matrices=False)[2][-1]
        raise design.dependence(np.abs(vanishing), intercept=True)
