"""Methods of points and of slices, as different authors set them up."""

from dataclasses import replace

import numpy as np

from tests.sound.surface import kernels, point_sets
from tests.sound.surface.bases import FEW_POINTS, POINTS, POINTS_32, SLICES, SLICES_32, overlaps, points, slices
from tests.subjects import on, subject


def _named(point_set, count):
    base = points(count, point_set)
    return replace(base, name=f"{point_set.__name__}_{base.name}")


def _turned(base, pairs, turns):
    caps = pairs.caps(base.dtype)
    caps[:, :3] = np.einsum("...ij,...j->...i", turns, caps[:, :3])
    return base.shaded(pairs, caps)


@on(points(32), FEW_POINTS, POINTS, POINTS_32, points(5000))
@on(_named(point_sets.pole_to_pole_spiral, 200), _named(point_sets.saff_kuijlaars, 500))
@on(_named(point_sets.deserno, 400), _named(point_sets.relaxed, 128))
@on(_named(point_sets.geodesic, 642), _named(point_sets.healpix, 768))
def shrake_rupley(base, xyz, radii, probe):
    """Counts the exposed points of an even set."""
    return base(xyz, radii, probe)


@on(slices(5), SLICES, SLICES_32)
def lee_richards(base, xyz, radii, probe):
    """Slices along z."""
    return base(xyz, radii, probe)


@on(slices(200))
def along_x(base, xyz, radii, probe):
    """Slices along x."""
    return base(np.roll(xyz, -1, axis=1), radii, probe)


@on(points(256), slices(50))
def tilted(base, xyz, radii, probe):
    """Samples in a fixed frame that is oblique to the axes."""
    return _turned(base, overlaps(xyz, radii, probe), point_sets.rotations(1, seed=2)[0])


@on(points(194))
def turned_for_each_atom(base, xyz, radii, probe):
    """Turns the points by a rotation that depends on the atom's index."""
    pairs = overlaps(xyz, radii, probe)
    return _turned(base, pairs, point_sets.rotations(len(radii), seed=3)[pairs.atom])


@subject(points=960, float32=True)
def absolute_float32(xyz, radii, probe):
    """Puts each point in space in single precision, after dropping repeats of a sphere."""
    rows = np.column_stack([xyz, radii + probe]).astype(np.float32) + np.float32(0)
    rows, first = np.unique(rows, axis=0, return_index=True)
    centres, grown = rows[:, :3].copy(), rows[:, 3].copy()
    pairs, directions = overlaps(centres, grown, 0.0), point_sets.golden_spiral(960).astype(np.float32)
    areas = np.zeros(len(radii), np.float32)
    areas[first] = pairs.spheres * kernels.shrake_rupley_in_place(pairs.starts, pairs.other, centres, grown, directions)
    return areas
