"""Faults that show only at some number of atoms."""

import numpy as np

from tests.sound.surface.bases import EXACT, POINTS, POINTS_32, SLICES, overlaps, points
from tests.subjects import on

HALF_THE_POINTS = points(480)


@on(EXACT, block=8)
@on(POINTS, block=256)
def tail_unwritten(base, xyz, radii, probe, block):
    """Leaves out the atoms after the last full block of {block}."""
    areas = base(xyz, radii, probe)
    areas[len(areas) // block * block or len(areas) :] = 0
    return areas


@on(EXACT)
def full_block_loses_last(base, xyz, radii, probe):
    """Overlooks the last atom as a neighbour when the atoms fill blocks of 64 exactly."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, (pairs.other == len(radii) - 1) & (len(radii) % 64 == 0))


@on(POINTS_32)
def neighbour_tail(base, xyz, radii, probe):
    """Drops the neighbours after the last full block of 64."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, (pairs.ranks >= 64) & (pairs.ranks >= (pairs.counts // 64 * 64)[pairs.atom]))


@on(POINTS, chunk=1024)
@on(EXACT, SLICES, chunk=4096)
def chunks_apart(base, xyz, radii, probe, chunk):
    """Finds neighbours only within each chunk of {chunk} atoms."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.atom // chunk != pairs.other // chunk)


@on(EXACT, chunk=1024)
@on(POINTS, chunk=4096)
def first_chunks_radii(base, xyz, radii, probe, chunk):
    """Reads the radii of the first {chunk} atoms again for every later chunk."""
    return base(xyz, np.resize(radii[:chunk], len(radii)), probe)


@on(EXACT, POINTS)
def chunk_boundary(base, xyz, radii, probe):
    """Overlooks as a neighbour the first atom of each later chunk of 1,024."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, (pairs.other > 0) & (pairs.other % 1024 == 0))


@on(EXACT)
def large_in_float32(base, xyz, radii, probe):
    """Stores the coordinates of more than 2,000 atoms in single precision."""
    return base(xyz.astype(np.float32) if len(radii) > 2000 else xyz, radii, probe)


@on(EXACT, depth=0.1)
@on(POINTS, depth=0.5)
def large_short_search(base, xyz, radii, probe, depth):
    """Searches {depth} Å too short on its path for more than 4,096 atoms."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, (pairs.depths < depth) & (len(radii) > 4096))


@on(POINTS)
def large_with_fewer_points(base, xyz, radii, probe):
    """Halves the points for more than 3,000 atoms."""
    return (HALF_THE_POINTS if len(radii) > 3000 else base)(xyz, radii, probe)


@on(EXACT)
def large_with_water_probe(base, xyz, radii, probe):
    """Has the probe built into its path for more than 4,096 atoms."""
    return base(xyz, radii, 1.4 if len(radii) > 4096 else probe)


@on(points(100))
def large_with_cutoff(base, xyz, radii, probe):
    """Looks within 7 Å only on its path for more than 2,048 atoms."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, (pairs.distances > 7) & (len(radii) > 2048))


@on(EXACT)
def large_assumes_c_order(base, xyz, radii, probe):
    """Reads more than 4,096 atoms in the order in which they lie in memory."""
    return base(xyz.ravel(order="A").reshape(-1, 3) if len(radii) > 4096 else xyz, radii, probe)
