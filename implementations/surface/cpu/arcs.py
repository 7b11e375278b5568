"""The exact step: the exposed arcs of the circles that the sieves left, with one circle in each lane.

The circles are cut only by each other's caps. A cap that was set aside has a hidden circle, which no exposed arc can
cross. So each arc found is either wholly exposed, or well inside such caps, and any one of its points tells which.
"""

from typing import NamedTuple

import numpy as np

from molgauge.implementations.branchless import choose
from molgauge.implementations.compiling import step
from molgauge.implementations.memory import load, store, store_chosen
from molgauge.implementations.surface.cpu.geometry import (
    LAST_KEY,
    Cap,
    Circle,
    arc_gradient,
    arc_integral,
    axis_of,
    circle_of,
    coincidence,
    covered_interval,
    discriminant,
    point_at,
    precise_discriminant,
)
from molgauge.implementations.surface.cpu.triples import Triple, dot, plus
from molgauge.implementations.surface.cpu.weighing import Weighing
from molgauge.implementations.surface.cpu.workspace import Intervals, RoughCaps, cap_at, load_caps
from molgauge.implementations.vectors import (
    DOUBLES,
    Vector,
    any_true,
    convert,
    count_true,
    lane,
    lane_numbers,
    pick,
    spread,
)

SHORT_LIST = 64  # intervals: up to here, sorting by insertion is quicker


class Sums(NamedTuple):
    """The exposed area of a unit sphere, and what its arcs add to the derivatives of Σ wA, over the true radius."""

    area: float
    by_centre: Triple
    by_radius: float


@step
def drop_repeats(caps: Cap, count: int) -> int:
    """Keep one of each set of equal caps, and return how many are left: none if two caps hide the whole sphere."""
    kept = count
    for k in range((count - 1) // DOUBLES * DOUBLES, -1, -DOUBLES):
        these, place = load_caps(caps, k), lane_numbers(np.int64) + k
        repeated = closed = place < 0
        for j in range(min(k + DOUBLES, count) - 1):
            equal, opposite = coincidence(these, cap_at(caps, j))
            later = (place > j) & (place < count)
            repeated |= equal & later
            closed |= opposite & later
        if any_true(closed):
            return 0
        if any_true(repeated):
            for i in range(DOUBLES - 1, -1, -1):
                if lane(repeated, i):
                    kept -= 1
                    for column in caps:
                        column[k + i] = column[kept]
    return kept


@step
def sum_arcs(
    caps: Cap, count: int, hidden: RoughCaps, hidden_count: int, intervals: Intervals, weighing: Weighing | None
) -> Sums:
    """Sum over the arcs that lie outside both the caps, and those whose circles are hidden."""
    pole, lanes = _biggest_axis(caps, count), lane_numbers(np.int64)
    total = by_radius = spread(0.0)
    by_centre = total, total, total
    for k in range(0, count, DOUBLES):
        circles = circle_of(load_caps(caps, k), pole)
        cursor, size = _cover(circles, lanes < count - k, caps, count, intervals)
        _sort(intervals, size)
        arcs = _leave_gaps(intervals, size, cursor)
        for first in range(0, arcs, DOUBLES):
            start, end = load(intervals.start, first), load(intervals.end, first)
            which = load(intervals.circle, first)
            circle = pick(circles, which)
            exposed = (lanes < arcs - first) & _is_outside(point_at(circle, start), hidden, hidden_count)
            total += choose(exposed, arc_integral(circle, start, end), 0.0)
            if weighing is not None:
                contrast = pick(load(weighing.contrasts, k), which)
                (x, y, z), radial = arc_gradient(circle, start, end, weighing.weight, contrast)
                by_centre = plus(by_centre, (choose(exposed, x, 0.0), choose(exposed, y, 0.0), choose(exposed, z, 0.0)))
                by_radius += choose(exposed, radial, 0.0)
    return Sums(max(_sum(total), 0.0), (_sum(by_centre[0]), _sum(by_centre[1]), _sum(by_centre[2])), _sum(by_radius))


@step
def _sum(vector: Vector) -> float:
    total = 0.0
    for k in range(DOUBLES):
        total += lane(vector, k)
    return total


@step
def _biggest_axis(caps: Cap, count: int) -> Triple:
    biggest, least = 0, caps.cosine[0]
    for j in range(1, count):
        biggest, least = choose(caps.cosine[j] < least, j, biggest), min(caps.cosine[j], least)
    return axis_of(cap_at(caps, biggest))


@step
def _cover(circles: Circle, real: Vector, caps: Cap, count: int, intervals: Intervals) -> tuple[Vector, int]:
    """List the intervals that the caps cover, a vector for each cap that crosses any of the circles.

    An interval that runs past the last key is cut there, and its remainder covers the beginning of the circle. Return
    the key up to which each circle begins covered, and the size of the list.
    """
    cursor, size = choose(real, -LAST_KEY, LAST_KEY), 0
    for j in range(count):
        other = cap_at(caps, j)
        crossing, doubtful = discriminant(circles.cap, other)
        if any_true(doubtful):
            crossing = choose(doubtful, precise_discriminant(circles.cap, other), crossing)
        crosses, hides, start, end = covered_interval(circles, other, crossing)
        crosses &= real
        wraps = crosses & (end < start)
        cursor = max(choose(hides, LAST_KEY, choose(wraps, end, -LAST_KEY)), cursor)
        store(intervals.start, size, choose(crosses, start, LAST_KEY))
        store(intervals.end, size, choose(crosses & ~wraps, end, LAST_KEY))
        size += DOUBLES * any_true(crosses)
    return cursor, size


@step
def _sort(intervals: Intervals, size: int) -> None:
    """Sort each lane's starts, and separately its ends: that leaves the union of the intervals as it was."""
    if size > SHORT_LIST * DOUBLES:
        _sort_long(intervals, size)
        return
    for j in range(DOUBLES, size, DOUBLES):
        start, end = load(intervals.start, j), load(intervals.end, j)
        for k in range(0, j, DOUBLES):
            other_start, other_end = load(intervals.start, k), load(intervals.end, k)
            store(intervals.start, k, min(start, other_start))
            store(intervals.end, k, min(end, other_end))
            start, end = max(start, other_start), max(end, other_end)
        store(intervals.start, j, start)
        store(intervals.end, j, end)


@step
def _sort_long(intervals: Intervals, size: int) -> None:
    """Sort by Pratt's network: one pass for each gap of the form 2ᵃ3ᵇ, made after those for twice and thrice it."""
    power = DOUBLES
    while 2 * power < size:
        power *= 2
    while power >= DOUBLES:
        gap = power
        while 3 * gap < size:
            gap *= 3
        while gap >= power:
            for column in (intervals.start, intervals.end):
                for k in range(0, size - gap, DOUBLES):
                    a, b = load(column, k), load(column, k + gap)
                    store(column, k, min(a, b))
                    store(column, k + gap, max(a, b))
            gap //= 3
        power //= 2


@step
def _leave_gaps(intervals: Intervals, size: int, cursor: Vector) -> int:
    """Replace the sorted intervals by one list of the gaps between them in all lanes, and return its length."""
    store(intervals.start, size, spread(LAST_KEY))
    count, start = 0, cursor
    for k in range(0, size + 1, DOUBLES):
        end, following = load(intervals.start, k), max(load(intervals.end, k), cursor)
        gap = start < end
        store_chosen(intervals.start, count, start, gap)
        store_chosen(intervals.end, count, end, gap)
        store_chosen(intervals.circle, count, lane_numbers(np.int64), gap)
        count += count_true(gap)
        start = following
    return count


@step
def _is_outside(point: Triple, caps: RoughCaps, count: int) -> Vector:
    rough = convert(point[0], np.float32), convert(point[1], np.float32), convert(point[2], np.float32)
    outside = lane_numbers(np.int64) >= 0
    for j in range(count):
        outside &= dot(rough, (caps.x[j], caps.y[j], caps.z[j])) < caps.cosine[j]
    return outside
