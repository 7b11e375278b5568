"""Faults of sampled and empirical methods: more scatter, or more bias, than the claim allows."""

import numpy as np

from tests.sound.surface.bases import EXACT, independent_caps, midpoints, overlaps, points, slices
from tests.sound.surface.point_sets import golden_spiral, normalised, on_sphere
from tests.subjects import on, subject


def _part(rule, share):
    return lambda count: rule(round(share * count))


def _random(count):
    return normalised(np.random.default_rng(0).normal(size=(count, 3)))


def _latitude_longitude(count):
    rings = round(np.sqrt(count / 2.4))
    ring, step = np.divmod(np.arange(count), count // rings)
    return on_sphere(np.cos(np.pi * (ring + 0.5) / rings), 2 * np.pi * step / (count // rings))


def _cube_faces(count):
    side = int(np.ceil(np.sqrt(count / 6)))
    u, v = np.meshgrid(*[midpoints(side)[0]] * 2)
    face = np.column_stack([u.ravel(), v.ravel(), np.ones(side**2)])
    return normalised(np.concatenate([sign * np.roll(face, k, axis=1) for sign in (1, -1) for k in range(3)]))


def _equal_angles(count):
    return np.cos(np.pi * (np.arange(count) + 0.5) / count), np.full(count, 1 / count)


def _lower_edges(count):
    return np.linspace(-1, 1, count, endpoint=False), np.full(count, 1 / count)


def _slanted_strips(count):
    heights = midpoints(count)[0]
    return heights, np.sqrt(1 - heights**2) * np.diff(np.arcsin(np.linspace(-1, 1, count + 1))) / 2


@on(points(960, _part(golden_spiral, 1 / 2)), points(100, _part(golden_spiral, 1 / 2)), flaw="half")
@on(slices(20, _part(midpoints, 1 / 2)), flaw="half")
@on(points(960, _part(golden_spiral, 2 / 3)), points(960, _part(golden_spiral, 2 / 3), float32=True), flaw="two_thirds")
@on(points(960, _part(golden_spiral, 3 / 4)), flaw="three_quarters")
@on(slices(20, _part(midpoints, 2 / 3)), flaw="two_thirds")
def too_few(base, xyz, radii, probe, flaw):
    """Takes fewer samples than it claims: {flaw}."""
    return base(xyz, radii, probe)


@on(points(960, _random), points(100, _random), flaw="random")
@on(points(960, _latitude_longitude), flaw="latitude_longitude")
@on(points(960, _cube_faces), flaw="cube")
@on(slices(20, _equal_angles), flaw="equal_angles")
@on(slices(20, _lower_edges), flaw="lower_edges")
def uneven(base, xyz, radii, probe, flaw):
    """Gives equal weights to samples that are spread unevenly: {flaw}."""
    return base(xyz, radii, probe)


@on(slices(20, _slanted_strips))
def slanted_strips(base, xyz, radii, probe):
    """Takes a slice's area for its middle ring times its slant height, which is too much near the poles."""
    return base(xyz, radii, probe)


@subject(tolerance=2.0)
def optimistic_model(xyz, radii, probe):
    """Claims far too much for treating the caps as independent."""
    return independent_caps(overlaps(xyz, radii, probe))


@subject(tolerance=0.5)
def noisier_than_claimed(xyz, radii, probe):
    """Errs by 0.65 Å² on average."""
    areas = EXACT(xyz, radii, probe)
    return areas + 0.65 * np.where(areas > 1, np.sign(np.sin(7 * areas)), 1)


@subject(tolerance=0.5)
def trained_in_one_place(xyz, radii, probe):
    """Is good near the origin only, because position is one of its features."""
    return EXACT(xyz, radii, probe) + np.tanh(np.linalg.norm(xyz, axis=1) / 1000) * 3
