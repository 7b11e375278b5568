"""Exact solvent-accessible surface area, by spherical trigonometry.

Grow each atom by the probe. Each neighbour then hides a cap of the atom's unit sphere, {x : x·n > g}. What stays
exposed is bounded by arcs of the caps' circles.

The area inside any closed boundary is the sum of the signed areas that its pieces sweep, seen from any fixed pole p, up
to a multiple of 4π. An arc from a to b about the axis n sweeps the triangles (p, n, a) and (p, b, n), less the sector
(n, a, b) of its cap. The multiple of 4π follows from two bounds: the caps hide at least the biggest of them, and at
most their sum.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.surface.arguments import validated
from molgauge.reference.surface.neighbours import Neighbourhood, neighbourhoods

TURN = 2 * np.pi
SPHERE = 4 * np.pi
NEGLIGIBLE, SAME_PLANE = 1e-13, 1e-11  # on the unit sphere: a cap this shallow is none; planes this close are one
POLES = np.array([[1, 2, 2], [2, -3, 6], [-4, 1, 8], [-7, -4, 4], [6, 2, -9], [-2, 10, -11], [12, -4, -3]], dtype=float)
POLES /= np.linalg.norm(POLES, axis=1, keepdims=True)


class Exposure(NamedTuple):
    """The exposed part of a unit sphere."""

    area: float
    perimeter: float


class Arcs(NamedTuple):
    """Pieces of the caps' circles. Each runs anticlockwise about its cap's axis."""

    circle: Indices
    first: Floats  # [m, 3]: the points of the unit sphere at which they begin
    last: Floats
    angles: Floats


def areas(xyz: ArrayLike, radii: ArrayLike, probe: float) -> Floats:
    """Return each atom's solvent-accessible area in Å², for centres `xyz[n, 3]`, `radii[n]` and a probe radius in Å.

    >>> areas([[0, 0, 0], [1.5, 0, 0]], [1.7, 1.7], 1.4).sum().round(6).item()
    149.979633
    """
    centres, sizes, probe = validated(xyz, radii, probe)
    result = np.zeros(len(centres))
    for sphere in neighbourhoods(centres, sizes + probe):
        result[sphere.atom] = sphere.radius**2 * exposure(sphere).area
    return result


def exposure(sphere: Neighbourhood) -> Exposure:
    """Return the area and perimeter of what the neighbours leave of the sphere, scaled to radius 1."""
    _, axes, cosines = caps(sphere)
    if len(cosines) == 0:
        return Exposure(SPHERE, 0.0)
    if (arcs := boundary(axes, cosines)) is None:
        return Exposure(0.0, 0.0)

    circle, a, b, angles = arcs
    n, g = axes[circle], cosines[circle]
    # A triangle is ill-defined when a corner lies opposite the pole.
    pole = POLES[np.argmax((np.concatenate([a, b, n]) @ POLES.T).min(axis=0))]
    swept = np.sum(_triangle(pole, n, a) + _triangle(pole, b, n) - angles * (1 - g))

    cap_areas = TURN * (1 - cosines)
    least, most = max(SPHERE - cap_areas.sum(), 0.0), SPHERE - cap_areas.max()
    area = swept + SPHERE * np.round(((least + most) / 2 - swept) / SPHERE)
    return Exposure(float(max(area, 0.0)), float(np.sum(angles * np.sqrt((1 - g) * (1 + g)))))


def boundary(axes: Floats, cosines: Floats) -> Arcs | None:
    """Return the arcs that bound what the caps leave exposed, if there are any."""
    if len(cosines) == 0 or cosines.min() <= NEGLIGIBLE - 1:
        return None
    east, north = tangents(axes)
    circle, start, end = exposed_arcs(*_covered_intervals(axes, cosines, east, north))
    if len(circle) == 0:
        return None
    n, g = axes[circle], cosines[circle]
    sine = np.sqrt((1 - g) * (1 + g))
    a, b = ((g * n.T + sine * (np.cos(t) * east[circle].T + np.sin(t) * north[circle].T)).T for t in (start, end))
    return Arcs(circle, a, b, end - start)


def caps(sphere: Neighbourhood) -> tuple[Indices, Floats, Floats]:
    """Return which neighbours hide a cap, and the axis n and the cosine g of each, by the law of cosines."""
    r, others = sphere.radius, sphere.radii
    distances = np.linalg.norm(sphere.offsets, axis=1)
    cosines = (distances**2 + (r - others) * (r + others)) / (2 * distances * r)
    (real,) = np.nonzero(cosines < 1 - NEGLIGIBLE)
    return real, sphere.offsets[real] / distances[real, None], cosines[real]


def tangents(axes: Floats) -> tuple[Floats, Floats]:
    """Complete each axis to a right-handed frame, in which angles round its circle are measured."""
    east = np.cross(axes, np.eye(3)[np.abs(axes).argmin(axis=1)])
    east /= np.linalg.norm(east, axis=1, keepdims=True)
    return east, np.cross(axes, east)


def _covered_intervals(axes: Floats, cosines: Floats, east: Floats, north: Floats) -> tuple[Floats, Floats]:
    """Return the middle and half-width, each [i, j], of the interval of circle i that cap j covers.

    With c = nᵢ·nⱼ, the half-width is atan2(√D, gⱼ − c gᵢ), where D = 1 − c² − gᵢ² − gⱼ² + 2 c gᵢ gⱼ. Both are written
    in the differences between the two planes, so that circles which nearly coincide still agree on where they cross.
    """
    side = np.where(axes @ axes.T < 0, -1.0, 1.0)
    g_i, g_j = side * cosines[:, None], cosines
    tilt = axes.T[:, None, :] - side * axes.T[:, :, None]  # [3, i, j]
    lift = g_j - g_i
    bend = np.sum(tilt**2, axis=0)  # 2 − 2|c|
    discriminant = bend * (1 - bend / 4 - g_i * g_j) - lift**2
    half_width = np.arctan2(np.sqrt(np.maximum(discriminant, 0.0)), lift + g_i * bend / 2)

    # A cap that repeats an earlier one plays no part. Two that face apart in one plane cover everything.
    one_plane = bend + lift**2 < SAME_PLANE**2
    repeats = np.tril(one_plane & (side > 0), k=-1).any(axis=1)
    half_width[one_plane | repeats] = 0.0
    half_width[repeats | np.any(one_plane & (side < 0))] = np.pi
    middle = np.arctan2(np.einsum("kij,ik->ij", tilt, north), np.einsum("kij,ik->ij", tilt, east))
    return middle, half_width


def exposed_arcs(middle: Floats, half_width: Floats) -> tuple[Indices, Floats, Floats]:
    """Return the circle, start angle and end angle of each gap between the covered intervals."""
    (visible,) = np.nonzero(half_width.max(axis=1) < np.pi)
    starts = middle[visible] - half_width[visible]
    starts += TURN * (starts < 0)
    ends = starts + 2 * half_width[visible]
    wrapped = np.maximum(ends.max(axis=1) - TURN, 0.0)[:, None]  # covered from angle 0 up to here
    # With both sorted, a gap lies wherever the k-th end comes before the next start.
    gap_starts = np.maximum(np.hstack([wrapped, np.sort(ends, axis=1)]), wrapped)
    gap_ends = np.hstack([np.sort(starts, axis=1), np.full_like(wrapped, TURN)])
    gaps = gap_ends > gap_starts
    return visible[np.nonzero(gaps)[0]], gap_starts[gaps], gap_ends[gaps]


def _triangle(p: Floats, a: Floats, b: Floats) -> Floats:
    """Return the signed areas of spherical triangles (p, a, b), after Van Oosterom and Strackee (1983)."""
    return 2 * np.arctan2(np.cross(a, b) @ p, 1 + a @ p + b @ p + np.sum(a * b, axis=1))
