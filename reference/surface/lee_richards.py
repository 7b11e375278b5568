"""Solvent-accessible surface area by slicing, after Lee and Richards, J. Mol. Biol. 55, 379 (1971).

Grow each atom by the probe, and cut it along z into slices of equal thickness. By Archimedes' theorem these have equal
areas. Each is taken to be exposed in the same share as the circle midway through it.
"""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.surface.arguments import validated
from molgauge.reference.surface.neighbours import neighbourhoods

TURN = 2 * np.pi


def areas(xyz: ArrayLike, radii: ArrayLike, probe: float, slices: int = 20) -> Floats:
    """Return each atom's area in Å², from `slices` through each, for centres `xyz[n, 3]`, `radii[n]` and a probe in Å.

    >>> areas([[0, 0, 0], [1.5, 0, 0]], [1.7, 1.7], 1.4, slices=200).sum().round().item()
    150.0
    """
    centres, sizes, probe = validated(xyz, radii, probe)
    if not isinstance(slices, Real) or slices < 1 or slices % 1:
        raise ValueError(f"slices is {slices!r}; it must be a whole number, 1 or more")
    midpoints = (2 * np.arange(slices)[:, None] + 1) / slices - 1
    result = np.zeros(len(centres))
    for atom, radius, offsets, others, _ in neighbourhoods(centres, sizes + probe):
        x, y, z = offsets.T
        heights = radius * midpoints
        half_widths = _covered_half_angle(radius**2 - heights**2, others**2 - (heights - z) ** 2, x**2 + y**2)
        result[atom] = 4 * np.pi * radius**2 * _exposed_share(np.arctan2(y, x), half_widths).mean()
    return result


def _covered_half_angle(a2: Floats, b2: Floats, d2: Floats) -> Floats:
    """Return half the angle of a circle of radius a that a disc of radius b covers, d away, given their squares.

    By the law of cosines, 2 a d cos θ = a² + d² − b². Written with atan2, θ is also right for a disc that is
    concentric, covers all or nothing, or is missing from the slice (b² < 0).
    """
    adjacent = a2 + d2 - b2
    return np.arctan2(np.sqrt(np.maximum(4 * a2 * d2 - adjacent**2, 0.0)), adjacent)


def _exposed_share(middles: Floats, half_widths: Floats) -> Floats:
    """Return the share of each slice's circle that lies outside all its intervals, `[slice, neighbour]`."""
    starts = (middles - half_widths) % TURN
    ends = starts + 2 * half_widths
    wrapped = ends.max(axis=1, keepdims=True, initial=TURN) - TURN  # covered from angle 0 up to here
    # With both sorted, a gap lies wherever the k-th end comes before the next start.
    gap_starts = np.maximum(np.hstack([wrapped, np.sort(ends, axis=1)]), wrapped)
    gap_ends = np.hstack([np.sort(starts, axis=1), np.full_like(wrapped, TURN)])
    return np.maximum(gap_ends - gap_starts, 0.0).sum(axis=1) / TURN
