"""Faults of a constant built in."""

import numpy as np

from tests.sound.surface.bases import overlaps
from tests.sound.surface.gradient.bases import EXACT, TEXTBOOK_32
from tests.subjects import on


@on(EXACT, TEXTBOOK_32)
def water_probe(base, xyz, radii, probe, weights):
    """Always takes a probe of 1.4 Å."""
    return base(xyz, radii, 1.4, weights)


@on(EXACT)
def zero_probe_means_water(base, xyz, radii, probe, weights):
    """Takes a probe of 0 for one not given."""
    return base(xyz, radii, probe or 1.4, weights)


@on(EXACT, cutoff=8)
@on(EXACT, cutoff=20)
def cutoff(base, xyz, radii, probe, weights, cutoff):
    """Looks for neighbours within {cutoff} Å only."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.distances > cutoff, weights)


@on(EXACT, most=64)
@on(EXACT, TEXTBOOK_32, most=256)
@on(EXACT, most=1024)
def few_neighbours(base, xyz, radii, probe, weights, most):
    """Keeps the first {most} neighbours of an atom."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.ranks >= most, weights)


@on(EXACT, low=0.5, high=100)
@on(EXACT, low=0, high=5)
def radii_clamped(base, xyz, radii, probe, weights, low, high):
    """Holds the radii between {low} and {high} Å."""
    return base(xyz, np.clip(radii, low, high), probe, weights)


@on(EXACT, bits=15)
@on(EXACT, bits=16)
def narrow_index(base, xyz, radii, probe, weights, bits):
    """Looks a weight up by the low {bits} bits of the atom's number."""
    return base(xyz, radii, probe, weights[np.arange(len(weights)) % 2**bits])


@on(EXACT)
def fixed_point_sums(base, xyz, radii, probe, weights):
    """Adds in 64-bit integers with 32 bits after the point, whatever the size of the weights."""
    return np.clip(np.round(base(xyz, radii, probe, weights) * 2**32), -(2.0**63), 2.0**63) / 2**32
