"""Shrake and Rupley's count of exposed points, on the reference's golden spiral.

The points are grouped into compact patches of up to 32, with a bit for each. Most patches lie wholly inside one cap,
and most caps miss a patch, so few points are tested singly. All threads of a warp take the same patch at once.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numba import cuda
from numba.extending import register_jitable

from molgauge.implementations.surface.cpu.triples import dot
from molgauge.implementations.surface.cuda.arithmetic import count_bits
from molgauge.implementations.surface.cuda.grid import Grid
from molgauge.implementations.surface.cuda.launching import WARP, Array, kernel, whole
from molgauge.implementations.surface.cuda.neighbours import NOTHING, Batch, place_of
from molgauge.implementations.surface.cuda.sieve import (
    COSINE,
    FIELDS,
    GROUP,
    MARGIN,
    SHARED_CAPS,
    SINE,
    X,
    Y,
    Z,
    are_nested,
    axis_at,
    keep_outer_caps,
)
from molgauge.implementations.surface.cuda.spheres import RADIUS
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.shrake_rupley import golden_spiral

PATCH = 32


class Patches(NamedTuple):
    points: Array  # float32 [patches, PATCH, 3]
    members: Array  # int64 [patches]: a bit for each real point
    cones: Array  # float32 [patches, FIELDS]: a cap that holds them all
    total: int


@lru_cache(maxsize=8)
def patches_of(total: int) -> Patches:
    """Return the patches of so many points, on the host."""
    groups = _split(golden_spiral(total))
    points, cones = np.zeros((len(groups), PATCH, 3), np.float32), np.empty((len(groups), FIELDS), np.float32)
    for k, group in enumerate(groups):
        axis = group[np.argmax((group @ group.T).min(axis=1))]
        cosine = min((group @ axis).min(), 1.0)
        points[k, : len(group)], cones[k] = group, (*axis, cosine, math.sqrt(max(1 - cosine**2, 0.0)))
    return Patches(points, np.array([(1 << len(group)) - 1 for group in groups]), cones, int(total))


def _split(points: Floats) -> list[Floats]:
    if len(points) <= PATCH:
        return [points]
    ordered = points[np.argsort(points[:, np.argmax(np.ptp(points, axis=0))])]
    half = -(-len(points) // PATCH) // 2 * PATCH
    return _split(ordered[:half]) + _split(ordered[half:])


@kernel
def sample(grid: Grid, batch: Batch, patches: Patches, areas: Array) -> None:
    caps = cuda.shared.array((FIELDS, SHARED_CAPS, WARP), np.float32)
    _sample(grid, batch, patches, areas, cuda.grid(1), caps, cuda.grid(1) % WARP)


@kernel
def sample_crowded(grid: Grid, batch: Batch, patches: Patches, areas: Array, caps: Array) -> None:
    _sample(grid, batch, patches, areas, cuda.grid(1), caps, cuda.grid(1))


@register_jitable
def _sample(grid: Grid, batch: Batch, patches: Patches, areas: Array, thread: int, caps: Array, column: int) -> None:
    if thread >= batch.size:
        return
    count, place = keep_outer_caps(grid, batch, thread, caps, column), place_of(batch, thread)
    exposed, radius = (
        0 if count == NOTHING else count_exposed(patches, caps, column, count),
        grid.spheres[place, RADIUS],
    )
    areas[grid.atoms[place]] = 4 * math.pi * radius * radius * exposed / patches.total


@register_jitable
def count_exposed(patches: Patches, caps: Array, column: int, count: int) -> int:
    exposed = 0
    for patch in range(len(patches.members)):
        cone, left = patches.cones, whole(patches.members[patch])
        axis, cosine, sine = (cone[patch, X], cone[patch, Y], cone[patch, Z]), cone[patch, COSINE], cone[patch, SINE]
        for first in range(0, count, GROUP):
            inside = False
            for step in range(GROUP):
                j = np.uint32(min(first + step, count - 1))
                inside |= are_nested(axis, cosine, sine, caps, j, column) & (caps[COSINE, j, column] < cosine)
            if inside:
                left = 0
                break
        k = 0
        while left and k < count:
            # Each thread first finds its next cap that can reach the patch, so that they all test points together.
            while k < count - 1 and _is_apart(axis, cosine, sine, caps, k, column):
                k += 1
            left &= ~_inside(patches.points, patch, caps, k, column)
            k += 1
        exposed += count_bits(left)
    return exposed


@register_jitable
def _is_apart(axis: tuple, cosine: float, sine: float, caps: Array, j: int, column: int) -> bool:
    """Is the angle between the axes more than the sum of the half-angles?"""
    level = dot(axis, axis_at(caps, j, column)) - cosine * caps[COSINE, j, column]
    return level + sine * caps[SINE, j, column] < -MARGIN and caps[COSINE, j, column] > -cosine


@register_jitable
def _inside(points: Array, patch: int, caps: Array, j: int, column: int) -> int:
    axis, cosine, bits = axis_at(caps, j, column), caps[COSINE, j, column], 0
    for k in range(PATCH):
        if dot(axis, (points[patch, k, 0], points[patch, k, 1], points[patch, k, 2])) > cosine:
            bits |= 1 << k
    return bits
