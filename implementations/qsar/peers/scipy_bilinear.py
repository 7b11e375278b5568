"""The bilinear model by SciPy's Levenberg–Marquardt, in its fastest form: `leastsq`, with the exact derivatives."""

import math
import operator
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import leastsq

from molgauge.implementations.staged import Staged
from molgauge.reference.arrays import Floats

LN_10 = math.log(10)


def prepare(logp: ArrayLike, y: ArrayLike, starts: int) -> Callable[[], Floats]:
    x, activity = np.array(logp, np.float64), np.array(y, np.float64)
    slopes = np.array([x, x, x, np.ones(len(x))])

    def misses(p: Floats) -> Floats:
        return p[0] * x - p[1] * np.log10(np.exp(LN_10 * (x + p[2])) + 1) + (p[3] - activity)

    def derivatives(p: Floats) -> Floats:
        power = np.exp(LN_10 * (x + p[2])) + 1
        slopes[1], slopes[2] = -np.log10(power), p[1] / power - p[1]
        return slopes

    def descent(bend: float) -> tuple[float, Floats]:
        # a, b and c start at their best for this bend.
        a, b, c = np.linalg.lstsq(derivatives(np.array([0, 0, -bend]))[[0, 1, 3]].T, activity)[0]
        found = leastsq(misses, [a, b, -bend, c], Dfun=derivatives, col_deriv=True)[0]
        return (0.0 if starts == 1 else np.nan_to_num(np.sum(misses(found) ** 2), nan=np.inf)), found

    def fit() -> Floats:
        low, high = x.min(), x.max()
        with warnings.catch_warnings(action="ignore"):  # of a start that runs off
            fits = [descent(low + (high - low) * (k + 0.5) / starts) for k in range(starts)]
        return min(fits, key=operator.itemgetter(0))[1]

    return fit


def _named(found: Floats) -> dict[str, float]:
    return dict(zip(("a", "b", "log_beta", "c"), found.tolist(), strict=True))


from_one_start = Staged(partial(prepare, starts=1), operator.call, _named)
from_five_starts = Staged(partial(prepare, starts=5), operator.call, _named)
