"""The exact step: the exposed arcs of the circles that the sieves left.

The circles are cut only by each other's caps. A cap that was set aside has a hidden circle, which no exposed arc can
cross. So each arc found is either wholly exposed, or well inside such caps, and any one of its points tells which.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import cuda
from numba.extending import register_jitable

from molgauge.implementations.surface.cpu.arcs import Sums
from molgauge.implementations.surface.cpu.geometry import (
    LAST_KEY,
    Cap,
    Circle,
    arc_gradient,
    arc_integral,
    axis_of,
    circle_of,
    coincidence,
    contrast_of,
    covered_interval,
    discriminant,
    point_at,
    precise_discriminant,
)
from molgauge.implementations.surface.cpu.triples import Triple, dot, plus, scaled
from molgauge.implementations.surface.cuda.grid import Grid
from molgauge.implementations.surface.cuda.launching import WARP, Array, kernel, whole
from molgauge.implementations.surface.cuda.neighbours import (
    OUTER,
    QUEUES,
    VISIBLE,
    Batch,
    cap_from,
    leave_for_later,
    offset_to,
    place_of,
)
from molgauge.implementations.surface.cuda.spheres import RADIUS

# The first index of a table [field, row, column]. It holds exact caps, and the gaps in one circle, which are no more.
X, Y, Z, COSINE, GAP_START, GAP_END = range(FIELDS := 6)
SHARED_CIRCLES = 24  # for each thread: enough for a protein, and six blocks fit a multiprocessor


class Outputs(NamedTuple):
    areas: Array  # [atoms]
    weighted: bool  # whether to use the rest
    weights: Array  # [atoms]
    by_xyz: Array  # [atoms, 3]
    by_radii: Array  # [atoms]


@kernel
def measure(grid: Grid, batch: Batch, outputs: Outputs) -> None:
    table = cuda.shared.array((FIELDS, SHARED_CIRCLES, WARP), np.float64)
    _measure(grid, batch, outputs, _from_queues(batch, cuda.grid(1)), table, cuda.grid(1) % WARP)


@kernel
def measure_crowded(grid: Grid, batch: Batch, outputs: Outputs, table: Array) -> None:
    _measure(grid, batch, outputs, _from_queues(batch, cuda.grid(1)), table, cuda.grid(1))


@register_jitable
def _from_queues(batch: Batch, turn: int) -> int:
    """Return the column whose turn it is, or one past the last.

    A warp takes as long as its hardest atom, so atoms with as many circles go together, and the hardest go first.
    """
    for queue in range(QUEUES - 1, -1, -1):
        if turn < batch.queued[queue]:
            return whole(batch.queues[queue, turn])
        turn -= whole(batch.queued[queue])
    return batch.size


@register_jitable
def _measure(grid: Grid, batch: Batch, outputs: Outputs, thread: int, table: Array, column: int) -> None:
    if thread >= batch.size:
        return
    if batch.counts[VISIBLE, thread] > table.shape[1]:
        leave_for_later(batch, thread)
        return
    place, count = place_of(batch, thread), _load_caps(grid, batch, thread, table, column)
    sums = Sums(4 * math.pi if batch.counts[OUTER, thread] == 0 else 0.0, (0.0, 0.0, 0.0), 0.0)
    if count:
        sums = _sum_arcs(grid, batch, outputs, thread, table, column, count)
    atom, radius = grid.atoms[place], grid.spheres[place, RADIUS]
    outputs.areas[atom] = radius * radius * sums.area
    if outputs.weighted:
        outputs.by_xyz[atom, 0], outputs.by_xyz[atom, 1], outputs.by_xyz[atom, 2] = scaled(sums.by_centre, radius)
        outputs.by_radii[atom] = radius * (sums.by_radius + 2 * outputs.weights[atom] * sums.area)


@register_jitable
def _cap_at(table: Array, k: int, column: int) -> Cap:
    cosine = table[COSINE, k, column]
    return Cap(table[X, k, column], table[Y, k, column], table[Z, k, column], cosine, (1.0 - cosine) * (1.0 + cosine))


@register_jitable
def _load_caps(grid: Grid, batch: Batch, thread: int, table: Array, column: int) -> int:
    """Store one of each set of equal caps, and return how many there are: none if two caps hide the whole sphere.

    The geometry then sees only stored values. From a product that was not yet rounded, fused arithmetic would give a
    pair of circles two different answers.
    """
    place, lists, kept = place_of(batch, thread), batch.lists, 0
    for k in range(batch.counts[VISIBLE, thread]):
        other = lists[k, thread]
        cap = cap_from(grid, place, other)
        table[X, k, column], table[Y, k, column], table[Z, k, column] = axis_of(cap)
        table[COSINE, k, column] = cap.cosine
    for k in range(batch.counts[VISIBLE, thread]):
        cap, other, repeated = _cap_at(table, k, column), lists[k, thread], False
        for j in range(kept):
            equal, opposite = coincidence(cap, _cap_at(table, j, column))
            if opposite:
                return 0
            if equal and _is_outermost(grid, place, other, lists[j, thread]):
                lists[j, thread] = other
            repeated |= equal
        if not repeated:
            table[X, kept, column], table[Y, kept, column], table[Z, kept, column] = axis_of(cap)
            table[COSINE, kept, column], lists[kept, thread] = cap.cosine, other
            kept += 1
    return kept


@register_jitable
def _is_outermost(grid: Grid, place: int, one: int, other: int) -> bool:
    """Of two spheres that cut the same cap, the farther has the area beside it, or else the first of twins."""
    to_one, to_other = offset_to(grid, place, one), offset_to(grid, place, other)
    squared, rival = dot(to_one, to_one), dot(to_other, to_other)
    return squared > rival or (squared == rival and grid.atoms[one] < grid.atoms[other])


@register_jitable
def _sum_arcs(grid: Grid, batch: Batch, outputs: Outputs, thread: int, table: Array, column: int, count: int) -> Sums:
    place, biggest = place_of(batch, thread), 0
    for k in range(1, count):
        if table[COSINE, k, column] < table[COSINE, biggest, column]:
            biggest = k
    pole = axis_of(_cap_at(table, biggest, column))
    area, by_centre, by_radius = 0.0, (0.0, 0.0, 0.0), 0.0
    for k in range(count):
        circle = circle_of(_cap_at(table, k, column), pole)
        for gap in range(_find_gaps(circle, k, table, column, count)):
            start, end = table[GAP_START, gap, column], table[GAP_END, gap, column]
            if _is_under_hidden_caps(grid, batch, thread, point_at(circle, start)):
                continue
            area += arc_integral(circle, start, end)
            if outputs.weighted:
                other, weight = batch.lists[k, thread], outputs.weights[grid.atoms[place]]
                radius, size = grid.spheres[place, RADIUS], grid.spheres[other, RADIUS]
                offset = offset_to(grid, place, other)
                contrast = contrast_of(offset, radius, size, weight, outputs.weights[grid.atoms[other]])
                central, radial = arc_gradient(circle, start, end, weight, contrast)
                by_centre, by_radius = plus(by_centre, central), by_radius + radial
    return Sums(max(area, 0.0), by_centre, by_radius)


@register_jitable
def _find_gaps(circle: Circle, own: int, table: Array, column: int, count: int) -> int:
    """List the intervals of a circle that the other caps leave, and return their number."""
    table[GAP_START, 0, column], table[GAP_END, 0, column], gaps = -LAST_KEY, LAST_KEY, 1
    for j in range(count):
        if j == own:
            continue
        other = _cap_at(table, j, column)
        crossing, doubtful = discriminant(circle.cap, other)
        if doubtful:
            crossing = precise_discriminant(circle.cap, other)
        crosses, hides, start, end = covered_interval(circle, other, crossing)
        if crosses:
            if end < start:  # it runs past the last key, and on from the first
                gaps, end = _cover(table, column, gaps, -LAST_KEY, end), LAST_KEY
            gaps = _cover(table, column, gaps, start, end)
        if hides or gaps == 0:
            return 0
    return gaps


@register_jitable
def _cover(table: Array, column: int, gaps: int, start: float, end: float) -> int:
    """Take an interval out of the gaps, which are in no order. It adds one gap at most. Return their new number."""
    for gap in range(gaps - 1, -1, -1):
        low, high = table[GAP_START, gap, column], table[GAP_END, gap, column]
        if start > low:
            table[GAP_END, gap, column] = min(start, high)
            if end < high:
                table[GAP_START, gaps, column], table[GAP_END, gaps, column] = end, high
                return gaps + 1
        elif end < high:
            table[GAP_START, gap, column] = max(end, low)
        else:
            gaps -= 1
            table[GAP_START, gap, column] = table[GAP_START, gaps, column]
            table[GAP_END, gap, column] = table[GAP_END, gaps, column]
    return gaps


@register_jitable
def _is_under_hidden_caps(grid: Grid, batch: Batch, thread: int, point: Triple) -> bool:
    """Test every one, with no early exit, so that the loads from global memory can overlap."""
    place, under = place_of(batch, thread), False
    radius = grid.spheres[place, RADIUS]
    for k in range(batch.counts[VISIBLE, thread], batch.counts[OUTER, thread]):
        other = batch.lists[k, thread]
        offset, size = offset_to(grid, place, other), grid.spheres[other, RADIUS]
        under |= 2.0 * radius * dot(point, offset) > dot(offset, offset) + (radius - size) * (radius + size)
    return under
