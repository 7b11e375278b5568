"""How far rounding can move each atom's true gradient, and where there is none. docs/gradients.md derives the bound.

An atom's gradient is an integral along its exposed arcs. Rounding blurs each sphere a little, and so each cap. What
stays exposed when the other caps are shrunk by their blur, but not when they are grown by it, is in doubt.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from scipy.spatial import KDTree

from molgauge.catalog.surface.survey import Survey
from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.surface.exact import exposed_arcs, tangents

ULPS = 4  # by which rounding may move a sphere, or a product of cosines
KINK = 1e-8  # of a radius: an implementation may take spheres that come this close to a kink to be at it
DOUBLE = float(np.finfo(np.float64).eps)


def doubts(facts: Survey, weights: Floats, epsilon: float, atoms: Iterable[int]) -> Floats:
    """Return for each atom listed the most that rounding can move its gradient: infinity at a kink."""
    result, sizes = np.zeros(len(weights)), np.abs(weights)
    for atom, near, by_neighbour in _by_neighbour(facts, epsilon, atoms):
        result[atom] = np.inf if by_neighbour is None else by_neighbour @ (sizes[atom] + sizes[near])
    return result


@lru_cache(maxsize=256)
def at_a_kink(facts: Survey) -> bool:
    """Whether spheres are identical, or touch at an exposed point, or three of them share an exposed circle."""
    return any(doubt is None for _, _, doubt in _by_neighbour(facts, DOUBLE, range(len(facts.xyz))))


def _by_neighbour(facts: Survey, epsilon: float, atoms: Iterable[int]) -> Iterator[tuple[int, Indices, Floats | None]]:
    xyz, grown = facts.xyz, facts.grown
    tree, largest = KDTree(xyz), grown.max(initial=0.0)
    for atom in atoms:
        if grown[atom] > 0 and not facts.lone[atom]:
            near = np.array(tree.query_ball_point(xyz[atom], 1.01 * (grown[atom] + largest), return_sorted=True))
            offsets = xyz[near] - xyz[atom]
            reach = np.linalg.norm(offsets, axis=1) < 1.01 * (grown[atom] + grown[near])
            real = reach & (near != atom) & (grown[near] > 0)
            near, offsets = near[real], offsets[real]
            blur = ULPS * epsilon * (np.linalg.norm(xyz[atom]) + grown[atom] + grown[near].max(initial=0.0))
            yield atom, near, _doubt(grown[atom], offsets.tobytes(), grown[near].tobytes(), blur, epsilon)


@lru_cache(maxsize=50_000)
def _doubt(r: float, offset_bytes: bytes, radius_bytes: bytes, blur: float, epsilon: float) -> Floats | None:
    """Return the doubt that each neighbour's circle adds, for each unit of the two atoms' weights; None at a kink."""
    offsets, others = np.frombuffer(offset_bytes).reshape(-1, 3), np.frombuffer(radius_bytes)
    distances, close, result = np.linalg.norm(offsets, axis=1), blur + KINK * r, np.zeros(len(others))
    if np.any(distances < others - r - close):
        return result
    if np.any(distances <= 2 * close, where=np.abs(others - r) <= 3 * close):
        return None
    cutting = (distances <= r + others + close) & (distances >= r - others - close)
    if not cutting.any():
        return result

    d, s = distances[cutting], others[cutting]
    axes, cosines = offsets[cutting] / d[:, None], np.clip((d**2 + (r - s) * (r + s)) / (2 * d * r), -1, 1)
    sines = np.sqrt((1 - cosines) * (1 + cosines))
    plane = blur * (r + s) / (r * d)  # how far a cap's plane can move
    drift = plane / np.maximum(sines, np.sqrt(plane))  # and its circle, along the sphere

    # Cap j covers circle i where swing · cos(t − middle) > height. Each array is [i, j].
    east, north = (directions @ axes.T for directions in tangents(axes))
    middle, swing = np.arctan2(north, east), sines[:, None] * np.hypot(east, north)
    height = cosines - cosines[:, None] * (axes @ axes.T)
    # Whether two circles cross is commonly read from swing² − height², which itself is rounded.
    slack = plane + drift[:, None] + ULPS * epsilon / np.maximum(swing, np.sqrt(epsilon))
    np.fill_diagonal(height, np.inf)
    most, least = (_exposed_angles(middle, swing, height + side * slack) for side in (1, -1))

    tangent = (d >= r + s - close) | (d <= np.abs(r - s) + close)
    shared = np.any((swing <= slack) & (np.abs(height) <= slack), axis=1)
    if np.any((tangent | shared) & (most > 0)):
        return None
    result[cutting] = r * s / d * (most - least + most * (blur / d + drift * (1 + r / s)))
    return result


def _exposed_angles(middle: Floats, swing: Floats, height: Floats) -> Floats:
    """Return the angle that is exposed of each circle."""
    half_width = np.arctan2(np.sqrt(np.maximum(swing**2 - height**2, 0.0)), height)
    circle, start, end = exposed_arcs(middle, half_width)
    return np.bincount(circle, end - start, minlength=len(middle)).astype(np.float64)
