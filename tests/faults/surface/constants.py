"""Faults from a number that was built in."""

from dataclasses import replace

import numpy as np

from tests.sound.surface.bases import EXACT, FEW_POINTS, POINTS, POINTS_32, SLICES, overlaps
from tests.subjects import on


def _cells(pairs):
    """Return each atom's cell in a grid that begins at the lowest corner, and the cells' width."""
    width = 2 * pairs.radii.max(initial=0.5)
    return ((pairs.xyz - pairs.xyz.min(axis=0, initial=np.inf)) // width).astype(int), width


@on(EXACT, POINTS)
def water_probe(base, xyz, radii, probe):
    """Always uses a probe of 1.4 Å."""
    return base(xyz, radii, 1.4)


@on(FEW_POINTS)
def zero_probe_means_default(base, xyz, radii, probe):
    """Takes a probe of zero for none given."""
    return base(xyz, radii, probe or 1.4)


@on(SLICES)
def search_for_water(base, xyz, radii, probe):
    """Searches for neighbours as if the probe were 1.4 Å."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.depths < 2 * (probe - 1.4))


@on(EXACT, reach=6.6)
@on(POINTS, reach=8)
@on(EXACT, reach=12)
def cutoff(base, xyz, radii, probe, reach):
    """Looks for neighbours within {reach} Å only."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.distances > reach)


@on(EXACT, limit=64)
@on(POINTS_32, limit=128)
@on(EXACT, POINTS, limit=256)
def first_neighbours(base, xyz, radii, probe, limit):
    """Keeps the first {limit} neighbours by index."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.ranks >= limit)


@on(POINTS, limit=64)
@on(EXACT, SLICES, limit=128)
@on(EXACT, limit=256)
def nearest_neighbours(base, xyz, radii, probe, limit):
    """Keeps the nearest {limit} neighbours."""
    pairs = overlaps(xyz, radii, probe)
    if pairs.counts.max(initial=0) > limit:
        pairs = pairs[np.lexsort([pairs.distances, pairs.atom])]
    return base.without(pairs, pairs.ranks >= limit)


@on(EXACT, POINTS)
def largest_radius(base, xyz, radii, probe):
    """Clamps radii to 3 Å, the end of its table."""
    return base(xyz, np.minimum(radii, 3.0), probe)


@on(EXACT)
def smallest_radius(base, xyz, radii, probe):
    """Raises radii to 0.5 Å."""
    return base(xyz, np.maximum(radii, 0.5), probe)


@on(POINTS)
def zero_radius_skipped(base, xyz, radii, probe):
    """Leaves out atoms of radius zero, although the probe gives them a surface."""
    return base(xyz, np.where(radii == 0, 0.0, radii + probe), 0.0)


@on(EXACT, POINTS)
def uint8_neighbour_count(base, xyz, radii, probe):
    """Counts neighbours in eight bits."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.ranks >= pairs.counts.astype(np.uint8)[pairs.atom])


@on(POINTS)
def uint16_list_offset(base, xyz, radii, probe):
    """Holds positions in the list of all pairs in sixteen bits."""
    pairs = overlaps(xyz, radii, probe)
    return base.shaded(pairs, pairs.caps()[np.arange(len(pairs.atom)).astype(np.uint16)])


@on(EXACT)
def int16_atom_index(base, xyz, radii, probe):
    """Holds neighbours' indices in sixteen bits, and takes negative ones for empty slots."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.other.astype(np.int16) < 0)


@on(EXACT, POINTS)
def int16_cell_index(base, xyz, radii, probe):
    """Numbers the cells in sixteen bits, and never finds atoms in cells beyond that."""
    pairs = overlaps(xyz, radii, probe)
    cells, _ = _cells(pairs)
    _, rows, columns = cells.max(axis=0, initial=0) + 1.0
    return base.without(pairs, (cells @ [rows * columns, columns, 1] > np.iinfo(np.int16).max)[pairs.other])


@on(EXACT, side=64)
@on(POINTS, side=32)
def grid_wraps(base, xyz, radii, probe, side):
    """Hashes positions into a grid of {side} cells a side, and so folds distant atoms together."""
    pairs = overlaps(xyz, radii, probe)
    cells, width = _cells(pairs)
    return base(xyz - cells // side * side * width, radii, probe)


@on(EXACT)
def cell_capacity(base, xyz, radii, probe):
    """Has room for 64 atoms in a cell."""
    pairs = overlaps(xyz, radii, probe)
    cell = np.unique(_cells(pairs)[0], axis=0, return_inverse=True)[1].ravel()
    order = np.argsort(cell, kind="stable")
    members = replace(pairs, atom=cell[order], other=order)
    return base.without(pairs, np.isin(pairs.other, members.other[members.ranks >= 64]))
