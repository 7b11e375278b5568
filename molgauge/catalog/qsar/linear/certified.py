"""Ill-conditioned polynomial fits in whole numbers, whose exact answers are planted.

The binomial coefficients of order d + 1, with alternating signs, are orthogonal to every polynomial of degree d on
evenly spaced points. Any sum of such runs can be added to y without moving the fit.
"""

from collections.abc import Iterator

import numpy as np
from numpy.polynomial import polynomial
from numpy.random import Generator

from molgauge.reference.arrays import Floats

Planted = tuple[Floats, Floats, Floats]  # x, y, and the exact intercept and coefficients


def planted(rng: Generator, points: range, exact: Floats, scatter: int) -> Planted:
    powers = np.array([[point**power for power in range(len(exact))] for point in points], dtype=object)
    residuals = np.convolve(
        rng.integers(-scatter, scatter + 1, len(points) - len(exact)), polynomial.polypow([1, -1], len(exact))
    )
    y, order = (powers @ exact.astype(np.int64).astype(object)).astype(float) + residuals, rng.permutation(len(points))
    return powers[order, 1:].astype(float), y[order], exact


def problems(rng: Generator, float32: bool) -> Iterator[Planted]:
    if float32:
        yield planted(rng, range(21), np.ones(3), 1)
        return
    for scatter in 0, 100, 10_000:  # Wampler's quintic, with residuals up to the size of y's
        yield planted(rng, range(21), np.ones(6), scatter)
    for degree in 8, 9, 10:  # like Filip's: high powers, on an interval that stays away from zero
        roots = np.round(np.linspace(-35, -13, degree)) + rng.integers(-1, 2, degree)
        yield planted(rng, range(-36, -11), polynomial.polyfromroots(roots).astype(np.float64), 1)
