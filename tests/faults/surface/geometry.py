"""Faults that show only in some arrangement of the atoms."""

import numpy as np

from tests.sound.surface.bases import CELLS, EXACT, FEW_POINTS, POINTS, POINTS_32, SLICES, overlaps
from tests.subjects import on


@on(EXACT, depth=0.0001)
@on(EXACT, depth=0.01)
@on(POINTS, depth=0.05)
@on(SLICES, depth=0.1)
def grazing_ignored(base, xyz, radii, probe, depth):
    """Ignores overlaps of less than {depth} Å."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.depths < depth)


@on(EXACT)
def tangent_halved(base, xyz, radii, probe):
    """Takes a cap with no width for a hemisphere."""
    pairs = overlaps(xyz, radii, probe + 1e-12)
    return base(xyz, radii, probe) / (1 + pairs.owners(pairs.depths < 4e-12))


@on(EXACT, POINTS)
def engulfed_exposed(base, xyz, radii, probe):
    """Skips a bigger neighbour whose surface does not cross the atom's own."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.distances < pairs.radii[pairs.other] - pairs.radii[pairs.atom])


@on(EXACT)
def engulfing_buried(base, xyz, radii, probe):
    """Buries the outer of two nested spheres as well as the inner."""
    pairs = overlaps(xyz, radii, probe)
    return base(xyz, radii, probe) * ~pairs.owners(pairs.distances < pairs.radii[pairs.atom] - pairs.radii[pairs.other])


@on(EXACT)
def concentric_first_wins(base, xyz, radii, probe):
    """Keeps the first of atoms at one point, even when a later one is bigger."""
    pairs = overlaps(xyz, radii, probe)
    repeated = pairs.owners((pairs.distances == 0) & (pairs.other < pairs.atom))
    return base(xyz, pairs.radii * ~repeated, 0.0)


@on(EXACT, POINTS)
def twins_doubled(base, xyz, radii, probe):
    """Gives each of identical spheres the whole area."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.twins)


@on(EXACT, SLICES, value=0)
@on(EXACT, value=np.nan)
def twins_get(base, xyz, radii, probe, value):
    """Gives {value} to all of identical spheres."""
    pairs = overlaps(xyz, radii, probe)
    return np.where(pairs.owners(pairs.twins), value, base(xyz, radii, probe))


@on(EXACT)
def near_twins_merged(base, xyz, radii, probe):
    """Takes equal spheres within 0.001 Å for identical."""
    pairs = overlaps(xyz, radii, probe)
    repeats = (pairs.distances < 1e-3) & (radii[pairs.atom] == radii[pairs.other]) & (pairs.other < pairs.atom)
    return base(xyz, pairs.radii * ~pairs.owners(repeats), 0.0)


@on(EXACT, FEW_POINTS)
def lone_skipped(base, xyz, radii, probe):
    """Never writes the area of an atom with no neighbours."""
    return base(xyz, radii, probe) * (overlaps(xyz, radii, probe).counts > 0)


@on(EXACT)
def collinear_counted_twice(base, xyz, radii, probe):
    """Subtracts both of an atom's two caps when they share an axis, although one lies in the other."""
    pairs, areas = overlaps(xyz, radii, probe), base(xyz, radii, probe)
    (atoms,) = np.nonzero(pairs.counts == 2)
    first, second = (pairs[pairs.starts[atoms] + k].caps() for k in (0, 1))
    parallel = np.sum(first[:, :3] * second[:, :3], axis=1) > 1 - 1e-12
    inner = np.clip((1 - np.maximum(first[:, 3], second[:, 3])) / 2, 0, 1)
    areas[atoms] = np.maximum(areas[atoms] - parallel * inner * pairs.spheres[atoms], 0)
    return areas


@on(SLICES)
def stacked_ignored(base, xyz, radii, probe):
    """Skips a neighbour straight above or below, to avoid dividing by zero."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, np.all((pairs.offsets == 0) == [True, True, False], axis=1))


@on(EXACT, POINTS)
def crowded_assumed_buried(base, xyz, radii, probe):
    """Takes an atom with more than 150 neighbours for buried."""
    return base(xyz, radii, probe) * (overlaps(xyz, radii, probe).counts <= 150)


@on(EXACT)
def sparse_grid_too_big(base, xyz, radii, probe):
    """Runs out of memory for a dense grid over a large empty box."""
    if len(radii) and np.prod(np.ptp(xyz, axis=0) / (2 * max(radii.max() + probe, 1)) + 1) > 2**31:
        raise MemoryError("cannot allocate the grid")
    return base(xyz, radii, probe)


@on(CELLS, POINTS_32)
def expanded_distances(base, xyz, radii, probe):
    """Takes squared distances as a·a + b·b − 2 a·b, which cancels far from the origin."""
    pairs = overlaps(xyz, radii, probe)
    a, b = pairs.xyz.astype(base.dtype)[pairs.atom], pairs.xyz.astype(base.dtype)[pairs.other]
    error = sum(k * np.einsum("ij,ij->i", u, v) for k, u, v in [(1, a, a), (1, b, b), (-2, a, b)]) - pairs.distances**2
    caps, scale = pairs.caps(), 2 * pairs.distances * pairs.radii[pairs.atom]
    caps[:, 3] += np.divide(error, scale, out=np.zeros_like(scale), where=scale > 0)
    return base.shaded(pairs, caps)


@on(EXACT, corner=-1000)
@on(POINTS, corner=0)
def negative_coordinates(base, xyz, radii, probe, corner):
    """Leaves atoms with a coordinate below {corner} Å out of its grid."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, np.any(xyz < corner, axis=1)[pairs.other])


@on(EXACT)
def slivers_dropped(base, xyz, radii, probe):
    """Takes an atom with less than 0.001 Å² for buried."""
    areas = base(xyz, radii, probe)
    return areas * (areas > 1e-3)
