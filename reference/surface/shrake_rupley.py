"""Solvent-accessible surface area by counting points, after Shrake and Rupley, J. Mol. Biol. 79, 351 (1973).

Grow each atom by the probe, and spread points evenly over it. Its area is the whole sphere's, times the share of the
points that lie inside no neighbour.
"""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.surface.arguments import validated
from molgauge.reference.surface.neighbours import neighbourhoods

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def areas(xyz: ArrayLike, radii: ArrayLike, probe: float, points: int = 960) -> Floats:
    """Return each atom's area in Å², from `points` on each, for centres `xyz[n, 3]`, `radii[n]` and a probe in Å.

    >>> areas([[0, 0, 0], [1.5, 0, 0]], [1.7, 1.7], 1.4).sum().round().item()
    150.0
    """
    centres, sizes, probe = validated(xyz, radii, probe)
    directions = golden_spiral(points)
    result = np.zeros(len(centres))
    for atom, radius, offsets, others, _ in neighbourhoods(centres, sizes + probe):
        # A point x lies inside the neighbour at d when |x − d|² < R², that is, when 2 d·x > r² + |d|² − R².
        thresholds = radius**2 + np.sum(offsets**2, axis=1) - others**2
        inside = (2 * radius * offsets) @ directions.T > thresholds[:, None]  # [neighbour, point]
        result[atom] = 4 * np.pi * radius**2 * np.count_nonzero(~inside.any(axis=0)) / points
    return result


def golden_spiral(points: int) -> Floats:
    """Return unit vectors `[points, 3]`, one midway up each of as many bands of equal area, a golden angle apart."""
    if not isinstance(points, Real) or points < 1 or points % 1:
        raise ValueError(f"points is {points!r}; it must be a whole number, 1 or more")
    step = np.arange(points)
    height = 1 - (2 * step + 1) / points
    ring, angle = np.sqrt(1 - height**2), step * GOLDEN_ANGLE
    return np.column_stack([ring * np.cos(angle), ring * np.sin(angle), height])
