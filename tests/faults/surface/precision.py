"""Faults that make every answer slightly wrong."""

from dataclasses import replace

import numpy as np

from tests.sound.surface.bases import CELLS_32, EXACT, FEW_POINTS, POINTS, POINTS_32, SLICES, SLICES_32, overlaps
from tests.subjects import on, subject

EXACT_32 = replace(EXACT, name="float32", claim={"float32": True})


@subject()
def float32_inside(xyz, radii, probe):
    """Computes the caps in double precision, and their areas in single."""
    pairs = overlaps(xyz, radii, probe)
    return CELLS_32.shaded(pairs, pairs.caps())


@on(EXACT, POINTS)
def float32_coordinates(base, xyz, radii, probe):
    """Rounds coordinates to single precision without saying so."""
    return base(xyz.astype(np.float32), radii, probe)


@on(EXACT, dtype="float32")
@on(EXACT_32, dtype="float16")
def result_in(base, xyz, radii, probe, dtype):
    """Passes its result through {dtype}."""
    return base(xyz, radii, probe).astype(dtype).astype(float)


@on(EXACT)
def through_a_pdb_file(base, xyz, radii, probe):
    """Rounds coordinates to three decimals."""
    return base(xyz.round(3), radii, probe)


@on(EXACT, pi=3.1415927)
@on(EXACT_32, POINTS, pi=3.14)
def short_pi(base, xyz, radii, probe, pi):
    """Takes π for {pi}."""
    return base(xyz, radii, probe) * (pi / np.pi)


@on(EXACT, factor=1.000001)
@on(POINTS, SLICES_32, factor=0.997)
@on(FEW_POINTS, factor=1.01)
def biased(base, xyz, radii, probe, factor):
    """Gives {factor} times the area of any atom that has neighbours."""
    pairs = overlaps(xyz, radii, probe)
    return base(xyz, radii, probe) * np.where(pairs.counts > 0, factor, 1)


@on(POINTS_32, SLICES)
def padded_caps(base, xyz, radii, probe):
    """Widens every cap by 0.001 in its cosine, as a guard against rounding."""
    pairs = overlaps(xyz, radii, probe)
    return base.shaded(pairs, pairs.caps() - [0, 0, 0, 1e-3])


@on(replace(EXACT, name="tolerance1", claim={"tolerance": 1.0}), EXACT)
def square_nanometres(base, xyz, radii, probe):
    """Answers in nm²."""
    return base(xyz, radii, probe) / 100
