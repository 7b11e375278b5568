"""How sure a set of paired measurements can make us."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

TRIMMED = 0.125  # from each end, so that one launch in eight may be upset without widening the interval
SHOWN_RISK = 0.1  # so each end of the interval that is shown holds with 95% confidence
FALSE_ALARM, MISS = 0.001, 0.004  # at one look; sampling looks again after each launch


class Interval(NamedTuple):
    centre: float
    low: float
    high: float


def trimmed_interval(values: Sequence[float], risk: float) -> Interval:
    """Return the trimmed mean, and Tukey and McLaughlin's interval for it, which misses with probability `risk`.

    >>> [round(each, 2) for each in trimmed_interval([1, 2, 3, 4, 5, 6, 7, 100], 0.05)]
    [4.5, 1.99, 7.01]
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


def ratio_interval(log_ratios: Sequence[float], risk: float = SHOWN_RISK) -> Interval:
    return Interval(*np.exp(trimmed_interval(log_ratios, risk)).tolist())


def speed_verdict(log_ratios: Sequence[float], threshold: float, inputs: int) -> str:
    """Say whether HEAD is slower than a threshold, such as 0.05, on one of so many inputs that are being timed.

    Near the threshold either answer is harmless, so fair odds will do there. What must not happen is to blame code
    that is unchanged, or to pass code that is twice the threshold slower, and those need far longer odds.

    >>> [speed_verdict([centre + noise for noise in (-0.01, 0, 0, 0, 0.01)], 0.05, 1) for centre in (0, 0.05, 0.1)]
    ['no slower', 'undecided', 'slower']
    """
    likely, limit = ratio_interval(log_ratios), 1 + threshold
    if likely.low > limit and ratio_interval(log_ratios, 2 * FALSE_ALARM / inputs).low > 1:
        return "slower"
    if likely.high <= limit and ratio_interval(log_ratios, 2 * MISS).high < 1 + 2 * threshold:
        return "faster" if likely.high < 1 / limit else "no slower"
    return "undecided"
