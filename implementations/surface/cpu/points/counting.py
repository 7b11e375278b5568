"""The exposed points, a block at a time: by the table, then in float32, and if need be in float64."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from molgauge.implementations.compiling import step
from molgauge.implementations.memory import Pointer, load, pointer, store, store_chosen, view
from molgauge.implementations.surface.cpu.neighbours import BURIED, cut_caps, exact_caps
from molgauge.implementations.surface.cpu.points.batch import Batch, Planes
from molgauge.implementations.surface.cpu.points.bits import BLOCK, PATCH, as_mask, occupied_patches, shifted, size_of
from molgauge.implementations.surface.cpu.points.planes import BEYOND, cut_planes, find_rows
from molgauge.implementations.surface.cpu.points.table import Table
from molgauge.implementations.surface.cpu.tree import Tree
from molgauge.implementations.surface.cpu.triples import Triple, dot
from molgauge.implementations.surface.cpu.workspace import RoughCaps, store_caps
from molgauge.implementations.vectors import DOUBLES, SINGLES, Vector, any_true, count_true, lane_numbers, spread

MARGIN = 1e-6  # in height: twice what float32 can lose
UNDECIDED = -1


@step
def count_exposed(tree: Tree, first: int, count: int, table: Table, work: Batch) -> None:
    """Fill in `work.exposed` for the `count` spheres from `first` on, whose neighbours are listed."""
    starts = work.starts
    for k in range(count):
        work.exposed[k] = 0.0
        work.concentric[k] -= cut_planes(tree, first + k, work.neighbours, starts[k], starts[k + 1], work.planes)
    find_rows(work.planes, starts[count], table)
    for block in range(len(table.rows)):
        rows, waiting = pointer(table.rows, block * table.rows.shape[1]), 0
        everything = load(pointer(table.members, 0), block * SINGLES)
        for k in range(count):
            left = _in_all(everything, rows, work.planes.above, starts[k], starts[k + 1])
            store(work.left, k * SINGLES, left)
            work.waiting[waiting] = k
            waiting += any_true(left != 0)
        for place in range(waiting):
            k = work.waiting[place]
            found = UNDECIDED if work.concentric[k] else _count_left(k, table, block, work)
            if found == UNDECIDED:
                found = _count_in_float64(tree, first + k, starts[k], starts[k + 1], table, block, work)
            work.exposed[k] += found


@step
def _in_all(points: Vector, rows: Pointer, row_starts: Pointer, start: int, stop: int) -> Vector:
    """Return those of the points that are in all the rows listed."""
    for first in range(start, stop, DOUBLES):
        for j in range(DOUBLES):
            points &= load(rows, row_starts[first + j])
    return points


@step
def _count_left(k: int, table: Table, block: int, work: Batch) -> int:
    """Return how many of the points left to the k-th sphere are exposed, or UNDECIDED."""
    left, start, stop = load(work.left, k * SINGLES), work.starts[k], work.starts[k + 1]
    rows, directions = pointer(table.rows, block * table.rows.shape[1]), pointer(table.rough, 3 * BLOCK * block)
    clear, chosen = left, 0
    for first in range(start, stop, DOUBLES):
        for j in range(DOUBLES):
            row = load(rows, work.planes.below[first + j])
            clear &= row
            work.chosen[chosen] = first + j
            chosen += any_true((left & ~row) != 0)
    size = _list_points(left & ~clear, directions, work.rough)
    found = _count_in_float32(work.rough, size, work.planes, work.chosen, chosen)
    return UNDECIDED if found == UNDECIDED else found + size_of(clear)


@step
def _list_points(points: Vector, block: Pointer, listed: RoughCaps) -> int:
    """Copy a set of points from their block, and return their number."""
    store(listed.sphere, 0, points)
    patches, occupied, size = view(listed.sphere, PATCH), occupied_patches(points), 0
    while occupied:
        patch = trailing_zeros(occupied)
        occupied &= occupied - 1
        mask = as_mask(patches[patch])
        store_chosen(listed.x, size, load(block, patch * SINGLES), mask)
        store_chosen(listed.y, size, load(block, patch * SINGLES + BLOCK), mask)
        store_chosen(listed.z, size, load(block, patch * SINGLES + 2 * BLOCK), mask)
        size += count_true(mask)
    return size


@step
def _count_in_float32(points: RoughCaps, size: int, planes: Planes, chosen: Pointer, count: int) -> int:
    """Return how many of the listed points the chosen planes leave, or UNDECIDED."""
    surely = possibly = 0
    for k in range(0, size, 2 * SINGLES):  # two vectors share the loading of each plane
        one, two = _points_at(points, k), _points_at(points, k + SINGLES)
        first = second = spread(np.float32(BEYOND))
        for place in range(count):
            j = chosen[place]
            plane = planes.x[j], planes.y[j], planes.z[j], planes.height[j]
            first, second = min(_clearance(one, plane), first), min(_clearance(two, plane), second)
        for clearance, rest in (first, size - k), (second, size - k - SINGLES):
            real = lane_numbers(np.int32) < rest
            surely += count_true(real & (clearance > MARGIN))
            possibly += count_true(real & (clearance >= -MARGIN))
    return surely if surely == possibly else UNDECIDED


@step
def _points_at(points: RoughCaps, first: int) -> Triple:
    return load(points.x, first), load(points.y, first), load(points.z, first)


@step
def _clearance(point: Triple, plane: tuple[float, float, float, float]) -> Vector:
    return plane[3] - point[0] * plane[0] - point[1] * plane[1] - point[2] * plane[2]


@step
def _count_in_float64(tree: Tree, sphere: int, start: int, stop: int, table: Table, block: int, work: Batch) -> int:
    """Test every point of a block against every cap, with the exact kernel's rules for engulfed and identical atoms."""
    others, count, rough = shifted(work.neighbours, start), stop - start, work.rough
    listed = RoughCaps(rough.x, rough.y, rough.z, rough.cosine, rough.sine, others)
    if cut_caps(tree, sphere, listed, count, work.chosen) == BURIED:
        return 0
    caps, points, exposed = work.exact, pointer(table.points, 3 * BLOCK * block), 0
    for k in range(0, count, DOUBLES):
        store_caps(caps, k, exact_caps(tree, sphere, others, k))
    size = min(table.size - block * BLOCK, BLOCK)
    for k in range(0, size, DOUBLES):
        point = load(points, k), load(points, k + BLOCK), load(points, k + 2 * BLOCK)
        hidden = lane_numbers(np.int64) >= size - k
        for j in range(count):
            hidden |= dot(point, (caps.x[j], caps.y[j], caps.z[j])) > caps.cosine[j]
        exposed += count_true(~hidden)
    return exposed
