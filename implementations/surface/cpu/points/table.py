"""The points, and which of them lie below each of a fixed set of planes."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from molgauge.implementations.surface.cpu.points.bits import BLOCK
from molgauge.implementations.surface.cpu.workspace import LINE
from molgauge.implementations.vectors import SINGLES
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.shrake_rupley import golden_spiral

# From 0 to 1: the steps along each side of the grid, and in height. A finer table leaves fewer points in doubt, but
# falls out of the cache.
STEPS, LEVELS = 5, 16
MOST_BYTES = 2**24  # many points get a coarser grid


class Table(NamedTuple):
    size: int  # the number of points
    steps: int
    width: int  # int32 in a row. A narrow row is read with those after it, which `members` masks
    points: Floats  # [blocks, 3, BLOCK], with zeros after the last
    rough: NDArray[np.float32]  # the same
    members: NDArray[np.int32]  # [blocks, SINGLES]: a bit for each point
    rows: NDArray[np.int32]  # [blocks, (2 LEVELS + 1) × nodes × width]: a bit for each point at or below the level


@lru_cache(maxsize=4)
def table_of(count: int) -> Table:
    directions = _in_patches(golden_spiral(count))
    count, blocks = len(directions), -(-len(directions) // BLOCK)
    points = np.pad(directions, [(0, blocks * BLOCK - count), (0, 0)]).reshape(blocks, BLOCK, 3).swapaxes(1, 2).copy()
    members = _packed(np.arange(blocks * BLOCK).reshape(blocks, BLOCK) < count)
    width = min(-(-count // 32), SINGLES)
    affordable = MOST_BYTES / (4 * blocks * (2 * LEVELS + 1) * width)  # nodes
    steps = min(max(int(math.sqrt(affordable / 8) - 0.5), 1), STEPS)

    nodes, levels = _nodes(steps), np.arange(-LEVELS, LEVELS + 1, dtype=np.int8)[:, None, None]
    rough, rows = _aligned(points.shape, np.float32), _aligned((blocks, len(levels) * len(nodes) * width), np.int32)
    rough[:] = points
    for block in range(blocks):  # the lowest row has no points, and the highest has all
        heights = np.einsum("ij,jk", LEVELS * nodes, points[block, :, : 32 * width])  # `@` would wake BLAS's threads
        rows[block] = _packed(np.ceil(heights).clip(1 - LEVELS, LEVELS).astype(np.int8) <= levels).ravel()
    return Table(count, steps, width, points, rough, members, rows)


def _packed(truths: NDArray[np.bool_]) -> NDArray[np.int32]:
    return np.packbits(truths, axis=-1, bitorder="little").view(np.int32)


def _in_patches(spiral: Floats) -> Floats:
    """Sort each zone of the spiral by longitude, so that a run of `SINGLES` points is about as wide as it is high."""
    zone = SINGLES * math.ceil(math.sqrt(2 * len(spiral) / SINGLES))
    return spiral[np.lexsort([np.arctan2(spiral[:, 1], spiral[:, 0]), np.arange(len(spiral)) // zone])]


def _nodes(steps: int) -> Floats:
    """Return the grid on the octahedron, by side, u = x + y and v = x − y."""
    ticks = np.arange(-steps, steps + 1) / steps
    side, u, v = (axis.ravel() for axis in np.meshgrid([1.0, -1.0], ticks, ticks, indexing="ij"))
    return np.column_stack([(u + v) / 2, (u - v) / 2, side * (1 - np.maximum(np.abs(u), np.abs(v)))])


def _aligned(shape: tuple[int, ...], dtype: type) -> NDArray:
    """Return an array of 32-bit numbers that begins at a cache line, with a line to spare after it."""
    memory: NDArray = np.empty(math.prod(shape) + 2 * LINE, dtype)
    start = -memory.ctypes.data // memory.itemsize % LINE
    return memory[start : start + math.prod(shape)].reshape(shape)
