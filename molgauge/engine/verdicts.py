"""Judges a claim. Fairness to the authors is decided here, and not by each study."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from molgauge.declare.claim import Claim, Estimate

REPRODUCED = "reproduced"
SUPPORTED = "supported at reduced scale or on other data"
NOT_REPRODUCED = "not reproduced"
INCONCLUSIVE = "inconclusive at this scale or on these data"
NOT_TESTABLE = "not testable"

# A paper's figure is one more draw, and falls outside the range of n others 2 times in n + 1. So a miss counts against
# it only outside the interval that holds one more draw with this probability.
CONFIDENCE = 0.99
# A draw is a stray if it lies this many interquartile ranges beyond the quartiles, and in the outer twentieth.
FENCE, MOST_STRAYS = 3, 0.05
ENOUGH_TO_SEE_A_GAP = 10  # seeds


@dataclass(frozen=True)
class Conditions:
    """How a run stands to the authors' own."""

    departures: Sequence[str]  # from their protocol, scale or data
    seed: int
    their_seed: int | None


class Measurement(NamedTuple):
    value: float
    interval: tuple[float, float] | None = None
    draws: tuple[float, ...] = ()  # one for each seed, if the interval is their range


def measurement(result: Any, conditions: Conditions) -> Measurement:
    """Read what a measure returned. Of several seeds' values, it is the run's own where seeds are part of the protocol,
    and else the median."""
    values = np.asarray(result)
    if values.dtype.kind not in "fiub" or values.ndim > 1 or not values.size:
        raise TypeError(f"a measure returns a number, an Estimate, or a number for each seed, not {result!r:.60}")
    draws = values.astype(float).ravel().tolist()
    if isinstance(result, Estimate):
        if result.low > result.value or result.value > result.high:
            raise ValueError(f"{result} does not lie in its own interval")
        return Measurement(draws[0], (draws[1], draws[2]))
    if len(draws) == 1:
        return Measurement(draws[0])
    value = float(np.median(draws)) if conditions.their_seed is None else draws[0]
    return Measurement(value, (float(np.min(draws)), float(np.max(draws))), tuple(draws))


def judge(claim: Claim, found: Measurement, conditions: Conditions) -> tuple[str, str]:
    """Return the verdict and its reason."""
    if not all(map(math.isfinite, [found.value, *(found.interval or ())])):
        return INCONCLUSIVE, "The measurement is not a finite number, which says nothing for or against the paper."
    shortfall = "" if claim.regardless else "; ".join(conditions.departures)
    seeded = conditions.their_seed is not None
    chance = (seeded or found.interval is not None) if claim.chance is None else claim.chance
    # Seeds that disagree show chance at work, whatever was declared.
    chance = chance or len({_agrees(claim, value) for value in (found.value, *found.draws)}) > 1
    their_draw = conditions.seed == conditions.their_seed and not conditions.departures
    if not chance or their_draw:
        agrees = _agrees(claim, found.value)
        if shortfall:
            return _short_of_theirs(agrees, shortfall)
        return _decided(agrees, claim, "at the authors' protocol, scale and seed" if chance else "")
    verdict, reason = _over_seeds(claim, found, conditions)
    if not shortfall:
        return verdict, reason
    # Away from their scale, a wide interval would support anything; so the measured value itself must agree.
    agrees = _agrees(claim, found.value)
    if agrees and verdict == INCONCLUSIVE:
        return verdict, f"{reason} Also, {shortfall}."
    return _short_of_theirs(agrees, shortfall)


def _over_seeds(claim: Claim, found: Measurement, conditions: Conditions) -> tuple[str, str]:
    """Judge a result of chance that cannot be the authors' own draw."""
    agrees, seeded = _agrees(claim, found.value), conditions.their_seed is not None
    if found.interval is None:
        if agrees:
            return SUPPORTED, "It agrees on one random draw, which is not the authors'."
        return INCONCLUSIVE, "It misses on one random draw, which is not the authors', and has no interval over seeds."
    spread = f"the range of {len(found.draws)} seeds" if found.draws else "its interval"
    if all(_agrees(claim, end) for end in found.interval):
        return _decided(True, claim, f"throughout {spread}")
    agreeing, count = sum(_agrees(claim, draw) for draw in found.draws), len(found.draws)
    if count and agreeing >= CONFIDENCE * count:
        return _decided(True, claim, f"on {agreeing} of {count} seeds")
    usual = _without_strays(found.draws)
    scatter = (min(usual), max(usual)) if usual else found.interval
    if claim.within is None:
        if _overlaps(claim, scatter):
            return INCONCLUSIVE, f"It agrees over only part of {spread}."
    elif 2 * agreeing > count and not seeded:
        return _decided(True, claim, f"on {agreeing} of {count} seeds")
    elif _overlaps(claim, _round_mean(usual, 2) if usual else scatter) or _overlaps(claim, scatter):
        if 2 * agreeing <= count and _is_noise(claim, scatter):
            return INCONCLUSIVE, f"The published value lies within or near {spread}, which is too wide to say anything."
        if _in_a_gap(claim, usual):
            return INCONCLUSIVE, "The seeds fall on both sides of the published value, but none comes near it."
        if agrees and not (seeded or count):
            return _decided(True, claim, "")
        return SUPPORTED, "The published value is one random draw, and lies within the scatter of those made here."
    if reaching := _reaching(claim, found.draws):
        if reaching >= (1 - CONFIDENCE) * count - 1e-9:
            return (
                INCONCLUSIVE,
                f"It misses on most seeds, but {reaching} of {count} reach or pass the published value.",
            )
        where = f"on all but {reaching} of {count} seeds"
    else:
        where = f"throughout {spread}"
    if seeded:
        theirs = f"their own run with seed {conditions.their_seed}"
        return INCONCLUSIVE, f"It misses {where}, but the authors' figure is from {theirs}."
    if usual and _overlaps(claim, _one_more_draw(usual)):
        return INCONCLUSIVE, f"It misses {where}, but by no more than chance could explain."
    return _decided(False, claim, where)


def _without_strays(draws: Sequence[float]) -> list[float]:
    """Sort the draws, and drop the few far from the rest, each of which could stretch a range over anything."""
    if not draws:
        return []
    ordered, most = sorted(draws), int(MOST_STRAYS * len(draws))
    lower, upper = np.quantile(ordered, [0.25, 0.75])
    low = min(lower - FENCE * (upper - lower), ordered[most])
    high = max(upper + FENCE * (upper - lower), ordered[-1 - most])
    return [draw for draw in ordered if low <= draw <= high]


def _is_noise(claim: Claim, scatter: tuple[float, float]) -> bool:
    """Whether the scatter is wider than the published value is large, so that it would support nearly any."""
    return scatter[1] - scatter[0] > max(map(abs, claim.agreeing)) + (claim.within or 0)


def _in_a_gap(claim: Claim, ordered: Sequence[float]) -> bool:
    """Whether all that agrees lies between two neighbouring draws that are over half the range apart."""
    least, greatest = claim.agreeing
    gaps = (above - below for below, above in pairwise(ordered) if below < least and greatest < above)
    return len(ordered) >= ENOUGH_TO_SEE_A_GAP and 2 * next(gaps, 0) > ordered[-1] - ordered[0]


def _reaching(claim: Claim, draws: Sequence[float]) -> int:
    """Count the draws that agree, or lie beyond what agrees as seen from the others."""
    least, greatest = claim.agreeing
    return min(sum(draw >= least for draw in draws), sum(draw <= greatest for draw in draws))


def _decided(agrees: bool, claim: Claim, where: str) -> tuple[str, str]:
    where = where or ("" if claim.regardless else "at the authors' protocol and scale")
    sentence = f"It {'agrees' if agrees else 'misses'} {where}".strip()
    return REPRODUCED if agrees else NOT_REPRODUCED, f"{sentence}. {claim.regardless}".strip()


def _short_of_theirs(agrees: bool, shortfall: str) -> tuple[str, str]:
    return (SUPPORTED, f"It agrees, but {shortfall}.") if agrees else (INCONCLUSIVE, f"It misses, but {shortfall}.")


def _agrees(claim: Claim, value: float) -> bool:
    least, greatest = claim.agreeing
    return least <= value <= greatest


def _overlaps(claim: Claim, interval: tuple[float, float]) -> bool:
    least, greatest = claim.agreeing
    return interval[0] <= greatest and least <= interval[1]


def _one_more_draw(draws: Sequence[float]) -> tuple[float, float]:
    """Return Student's prediction interval."""
    from scipy.special import stdtrit  # slow to import, and seldom needed

    return _round_mean(draws, stdtrit(len(draws) - 1, (1 + CONFIDENCE) / 2) * math.sqrt(1 + 1 / len(draws)))


def _round_mean(draws: Sequence[float], deviations: float) -> tuple[float, float]:
    mean, reach = float(np.mean(draws)), float(deviations * np.std(draws, ddof=1))
    return mean - reach, mean + reach
