"""How sure a set of paired measurements can make us."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

TRIMMED = 0.125  # from each end, so that one launch in eight may be upset without widening the interval


class Interval(NamedTuple):
    centre: float
    low: float
    high: float


def trimmed_interval(values: Sequence[float], risk: float) -> Interval:
    """Return the trimmed mean, and Tukey and McLaughlin's interval for it, which misses with probability `risk`.

    >>> [round(each, 2) for each in trimmed_interval([1, 2, 3, 4, 5, 6, 7, 100], 0.05)]
    [4.5, 1.98, 7.02]
    """
    ordered, cut = np.sort(values), int(TRIMMED * len(values))
    kept = ordered[cut : len(ordered) - cut]
    centre = float(kept.mean())
    if len(kept) < 2:
        return Interval(centre, -math.inf, math.inf)
    winsorised = np.clip(ordered, kept[0], kept[-1])
    error = np.std(winsorised, ddof=1) * math.sqrt(len(ordered)) / len(kept)
    reach = float(stdtrit(len(kept) - 1, 1 - risk / 2) * error)
    return Interval(centre, centre - reach, centre + reach)
