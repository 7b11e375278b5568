"""Hashed grids of cells, whose size and speed do not depend on the empty space between the spheres.

Spheres whose radii are within a factor of two share a *layer*, whose cells are as wide as the largest of them. A sphere
is a *host* in its own layer, and a *guest* in each coarser one. So its neighbours all lie in the 27 cells around it:
among the hosts of its own and coarser layers, and the guests of its own. A protein has one layer, and no guests.

Cells are hashed into buckets, which a counting sort fills. A *tag* tells apart the cells that share a bucket.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import cuda
from numba.extending import register_jitable

from molgauge.implementations.surface.cuda.launching import Array, kernel, launch, scratch, sent, whole
from molgauge.implementations.surface.cuda.spheres import RADIUS, SMALLEST_BOUND, Spheres

START, SIZE = 0, 1  # the fields of a bucket
WIDER = 1 + 2.0**-10  # rounding can move a point by 2⁻¹³ of a cell
MOST_ENTRIES = 2**31 - 1
MOST_ORDERED = 4096  # in one bucket. A larger one keeps the order of arrival, which can change a result's last bits


class Grid(NamedTuple):
    """Entries in the order of their buckets. A sphere's *place* is that of its entry as a host; these come first."""

    spheres: Array  # [entries, 4]
    atoms: Array  # int32 [entries]: each one's row in the input
    tags: Array  # int64 [entries]
    buckets: Array  # int32 [2 or 1, a power of two, 2]: those of the hosts, and of any guests
    bounds: Array  # [layers]


def build_grid(spheres: Spheres) -> Grid:
    atoms, layers = len(spheres.table), len(spheres.bounds)
    entries = atoms * layers
    if entries > MOST_ENTRIES:
        raise ValueError(f"{atoms:,} atoms are too many for one call; the most is {MOST_ENTRIES // layers:,}")
    kinds, buckets = min(layers, 2), 1 << (max(atoms, entries - atoms) - 1).bit_length()
    grid = Grid(
        scratch("sorted spheres", (entries, 4), np.float64),
        scratch("sorted atoms", (entries,), np.int32),
        scratch("tags", (entries,), np.int64),
        scratch("buckets", (kinds, buckets, 2), np.int32),
        spheres.bounds,
    )
    ranks, arrivals = scratch("ranks", (entries,), np.int32), scratch("arrivals", (entries,), np.int32)
    launch(_empty_buckets, buckets, grid.buckets)
    launch(_count, entries, spheres, grid.buckets, ranks)
    launch(_reserve, buckets, grid.buckets, sent("ends", np.array([0, atoms], np.int32)))
    launch(_scatter, entries, spheres, grid.buckets, ranks, arrivals)
    launch(_arrange, entries, spheres, grid, ranks, arrivals)
    return grid


@register_jitable
def layer_of(bounds: Array, radius: float) -> int:
    layer = 0
    while layer + 1 < len(bounds) and radius <= bounds[layer + 1]:
        layer += 1
    return layer


@register_jitable
def cell_of(table: Array, row: int, bound: float) -> tuple[int, int, int]:
    scale = 0.5 / (WIDER * max(bound, SMALLEST_BOUND))
    x, y, z = table[row, 0] * scale, table[row, 1] * scale, table[row, 2] * scale
    return whole(math.floor(x)), whole(math.floor(y)), whole(math.floor(z))


@register_jitable
def tag_of(structure: int, layer: int, x: int, y: int, z: int) -> int:
    """Cells with one tag are 256 or more apart, so none is taken for another beside it."""
    return whole(structure) << 32 | layer << 24 | (z & 255) << 16 | (y & 255) << 8 | x & 255


@register_jitable
def structure_in(tag: int) -> int:
    return tag >> 32


@register_jitable
def bucket_of(buckets: Array, structure: int, layer: int, x: int, y: int, z: int) -> int:
    """Runs of eight cells along x get consecutive buckets, so the atoms of a warp tend to share their neighbours."""
    run = _mixed(_mixed(_mixed(_mixed(whole(structure) << 6 | layer) + z) + y) + (x >> 3))
    return (run + (x & 7)) & (buckets.shape[1] - 1)


@register_jitable
def _mixed(value: int) -> int:
    product = ((value ^ value >> 31) & 0x7FFFFFFF) * 0x9E3779B1  # which stays below 2⁶³
    return product ^ product >> 29


@register_jitable
def _entry(spheres: Spheres, buckets: Array, entry: int) -> tuple[int, int, int, int]:
    """Return an entry's atom, its kind, its bucket and its tag. The kind is 0 for a host, 1 for a guest, or else −1."""
    layer, atom = divmod(entry, len(spheres.table))
    if layer >= len(spheres.bounds):
        return atom, -1, 0, 0
    own, structure = layer_of(spheres.bounds, spheres.table[atom, RADIUS]), spheres.structures[atom]
    x, y, z = cell_of(spheres.table, atom, spheres.bounds[layer])
    kind = 0 if layer == own else 1 if layer < own else -1
    return atom, kind, bucket_of(buckets, structure, layer, x, y, z), tag_of(structure, layer, x, y, z)


@kernel
def _empty_buckets(buckets: Array) -> None:
    bucket = cuda.grid(1)
    if bucket < buckets.shape[1]:
        for kind in range(len(buckets)):
            buckets[kind, bucket, START], buckets[kind, bucket, SIZE] = 0, 0


@kernel
def _count(spheres: Spheres, buckets: Array, ranks: Array) -> None:
    entry = cuda.grid(1)
    _, kind, bucket, _ = _entry(spheres, buckets, entry)
    if kind >= 0:
        ranks[entry] = cuda.atomic.add(buckets, (kind, bucket, SIZE), 1)


@kernel
def _reserve(buckets: Array, ends: Array) -> None:
    """Give each bucket its range. Their order is of no consequence, so a counter does the work of a prefix sum."""
    bucket = cuda.grid(1)
    if bucket < buckets.shape[1]:
        for kind in range(len(buckets)):
            if buckets[kind, bucket, SIZE]:
                buckets[kind, bucket, START] = cuda.atomic.add(ends, kind, buckets[kind, bucket, SIZE])


@kernel
def _scatter(spheres: Spheres, buckets: Array, ranks: Array, arrivals: Array) -> None:
    entry = cuda.grid(1)
    _, kind, bucket, _ = _entry(spheres, buckets, entry)
    if kind >= 0:
        arrivals[buckets[kind, bucket, START] + ranks[entry]] = entry


@kernel
def _arrange(spheres: Spheres, grid: Grid, ranks: Array, arrivals: Array) -> None:
    """Fill each bucket in the order of the input, so that no result depends on which thread came first."""
    entry = cuda.grid(1)
    atom, kind, bucket, tag = _entry(spheres, grid.buckets, entry)
    if kind < 0:
        return
    start, size = whole(grid.buckets[kind, bucket, START]), whole(grid.buckets[kind, bucket, SIZE])
    place = start
    if size > MOST_ORDERED:
        place += ranks[entry]
    else:
        for k in range(start, start + size):
            place += arrivals[k] < entry
    for column in range(4):
        grid.spheres[place, column] = spheres.table[atom, column]
    grid.atoms[place], grid.tags[place] = atom, tag
