"""From neighbours to their planes, and to the rows of the table that lie above and below each."""

import numpy as np

from molgauge.implementations.branchless import choose
from molgauge.implementations.compiling import step
from molgauge.implementations.memory import Pointer, gather_columns, load, pointer, store
from molgauge.implementations.surface.cpu.points.batch import Planes
from molgauge.implementations.surface.cpu.points.table import LEVELS, Table
from molgauge.implementations.surface.cpu.sieve import ROUNDER
from molgauge.implementations.surface.cpu.tree import Tree
from molgauge.implementations.vectors import (
    DOUBLES,
    SINGLES,
    Vector,
    bits_of,
    convert,
    count_true,
    rough_inverse_sqrt,
)

BEYOND = 3.0  # a height that no point comes near
CAUTION = 1e-3  # in height: for the rough square root, and all rounding
SAME_CENTRE = 1e-140  # Å


@step
def cut_planes(tree: Tree, sphere: int, others: Pointer, start: int, stop: int, planes: Planes) -> int:
    """Fill in the planes of a range of neighbours. Return how many have the sphere's centre; theirs hide nothing."""
    own, concentric = pointer(tree.spheres, 4 * sphere), 0
    cx, cy, cz, radius, half = own[0], own[1], own[2], own[3], 0.5 / own[3]
    for k in range(start, stop, DOUBLES):  # in float64, where large coordinates and radii cancel
        x, y, z, other = gather_columns(pointer(tree.spheres, 0), others, k)
        x, y, z = x - cx, y - cy, z - cz
        length = abs(x) + abs(y) + abs(z)
        scale = choose(length < SAME_CENTRE, 0.0, 1.0 / length)
        height = (x * x + y * y + (z * z + (radius - other) * (radius + other))) * half * scale
        store(planes.x, k, convert(x * scale, np.float32))
        store(planes.y, k, convert(y * scale, np.float32))
        store(planes.z, k, convert(z * scale, np.float32))
        store(planes.height, k, convert(choose(length < SAME_CENTRE, BEYOND, height), np.float32))
        concentric += count_true(length < SAME_CENTRE)
    return concentric


@step
def find_rows(planes: Planes, count: int, table: Table) -> None:
    """Find each plane's nearest node, and the levels just beyond its distance from the plane."""
    steps, side, width = np.float32(table.steps), np.float32(2 * table.steps + 1), np.float32(table.width)
    level = np.float32(2) * side * side * width
    for k in range(0, count, SINGLES):
        x, y, z = load(planes.x, k), load(planes.y, k), load(planes.z, k)
        u, v = _rounded((x + y) * steps), _rounded((x - y) * steps)
        du, dv, dz = (x + y) * steps - u, (x - y) * steps - v, abs(z) * steps - (steps - max(abs(u), abs(v)))
        squared = 0.5 * (du * du + dv * dv) + (dz * dz + 1e-12)
        # Half a level more makes the rounding go outwards.
        error = squared * rough_inverse_sqrt(squared) * (LEVELS / steps) + (0.5 + LEVELS * CAUTION)
        node = (u * side + v + choose(z < 0.0, side * side, 0.0) + (steps * side + steps)) * width
        height = load(planes.height, k) * LEVELS
        store(planes.above, k, _row(height + error, level, node))
        store(planes.below, k, _row(height - error, level, node))


@step
def _row(height: Vector, level: np.float32, node: Vector) -> Vector:
    """Return the start of a row. Even a NaN, from a sphere of radius 0, gives one within the table."""
    start = _rounded(max(min(height, LEVELS), -LEVELS)) * level + (node + (LEVELS * level + ROUNDER))
    return bits_of(start) & (2**22 - 1)


@step
def _rounded(x: Vector) -> Vector:
    return (x + ROUNDER) - ROUNDER
