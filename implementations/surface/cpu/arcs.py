"""The exact step: the exposed arcs of the circles that the sieves left, with one circle in each lane."""

import math

import numpy as np

from molgauge.implementations.branchless import choose
from molgauge.implementations.compiling import step
from molgauge.implementations.memory import load, store
from molgauge.implementations.surface.cpu.geometry import (
    LAST_KEY,
    Cap,
    Circle,
    Triple,
    arc_integral,
    circle_of,
    coincidence,
    covered_interval,
    direction_of,
)
from molgauge.implementations.surface.cpu.workspace import RoughCaps, Workspace, cap_at, load_caps
from molgauge.implementations.vectors import DOUBLES, Vector, any_true, convert, lane, lane_numbers, spread


@step
def drop_repeats(caps: Cap, count: int) -> int:
    """Keep one of each set of equal caps, and return how many are left: none if two caps hide the whole sphere."""
    kept = count
    for k in range((count - 1) // DOUBLES * DOUBLES, -1, -DOUBLES):
        these = load_caps(caps, k)
        place = lane_numbers(these.x) + k
        repeated = closed = place < 0
        for j in range(min(k + DOUBLES, count) - 1):
            equal, opposite = coincidence(these, cap_at(caps, j))
            later = (place > j) & (place < count)
            repeated |= equal & later
            closed |= opposite & later
        if any_true(closed):
            return 0
        if any_true(repeated):
            flags = choose(repeated, 1, 0)
            for i in range(DOUBLES - 1, -1, -1):
                if lane(flags, i):
                    kept -= 1
                    for column in caps:
                        column[k + i] = column[kept]
    return kept


@step
def exposed_area(work: Workspace, count: int, hidden_count: int) -> float:
    """Return the area of the unit sphere that is bounded by the exact caps, and outside the hidden ones."""
    pole = _biggest_axis(work.exact, count)
    total = spread(0.0)
    for k in range(0, count, DOUBLES):
        circles = circle_of(load_caps(work.exact, k), pole)
        cursor, intervals = _cover(circles, lane_numbers(total) < count - k, work, count)
        _sort(work, intervals)
        while True:
            start, end = _next_gap(work, intervals, cursor)
            found = start < end
            if not any_true(found):
                break
            exposed = found & _is_outside(circles, start, work.hidden, hidden_count)
            if any_true(exposed):
                total += choose(exposed, arc_integral(circles.cap.cosine, circles.skew, start, end), 0.0)
            cursor = end
    area = 0.0
    for k in range(DOUBLES):
        area += lane(total, k)
    return max(area, 0.0)


@step
def _biggest_axis(caps: Cap, count: int) -> Triple:
    biggest, least = 0, caps.cosine[0]
    for j in range(1, count):
        biggest, least = choose(caps.cosine[j] < least, j, biggest), min(caps.cosine[j], least)
    return caps.x[biggest], caps.y[biggest], caps.z[biggest]


@step
def _cover(circles: Circle, real: Vector, work: Workspace, count: int) -> tuple[Vector, int]:
    """List the intervals that the caps cover. Return the key up to which each circle begins covered, and their number.

    An interval that runs past the last key is cut there, and its remainder counts towards that beginning.
    """
    cursor, intervals = choose(real, -LAST_KEY, LAST_KEY), 0
    for j in range(count):
        crosses, hides, start, end = covered_interval(circles, cap_at(work.exact, j))
        crosses &= real
        wraps = crosses & (end < start)
        cursor = max(choose(hides, LAST_KEY, choose(wraps, end, cursor)), cursor)
        store(work.starts, DOUBLES * intervals, choose(crosses, start, LAST_KEY))
        store(work.ends, DOUBLES * intervals, choose(crosses & ~wraps, end, LAST_KEY))
        intervals += any_true(crosses)
    return cursor, intervals


@step
def _sort(work: Workspace, intervals: int) -> None:
    """Sort each lane's starts, and separately its ends: that leaves the union of the intervals as it was."""
    for j in range(DOUBLES, DOUBLES * intervals, DOUBLES):
        start, end = load(work.starts, j), load(work.ends, j)
        for k in range(0, j, DOUBLES):
            other_start, other_end = load(work.starts, k), load(work.ends, k)
            store(work.starts, k, min(start, other_start))
            store(work.ends, k, min(end, other_end))
            start, end = max(start, other_start), max(end, other_end)
        store(work.starts, j, start)
        store(work.ends, j, end)


@step
def _next_gap(work: Workspace, intervals: int, cursor: Vector) -> tuple[Vector, Vector]:
    """Return the first gap in each lane from the cursor on. It is empty if there is none."""
    start, end = cursor, spread(LAST_KEY)
    for k in range(0, DOUBLES * intervals, DOUBLES):
        following = load(work.starts, k)
        blocked = following <= start
        start = choose(blocked, max(load(work.ends, k), start), start)
        end = choose(blocked, end, min(following, end))
    return start, end


@step
def _is_outside(circles: Circle, key: Vector, caps: RoughCaps, count: int) -> Vector:
    """Return whether the point at the key is outside all of these caps, whose own circles are well hidden."""
    cap, east, north = circles.cap, circles.east, circles.north
    a, b = direction_of(key)
    scale = math.sqrt(cap.sine_squared / (a * a + b * b))
    a, b = a * scale, b * scale
    x = convert(cap.cosine * cap.x + a * east[0] + b * north[0], np.float32)
    y = convert(cap.cosine * cap.y + a * east[1] + b * north[1], np.float32)
    z = convert(cap.cosine * cap.z + a * east[2] + b * north[2], np.float32)
    outside = x == x
    for j in range(count):
        outside &= x * caps.x[j] + y * caps.y[j] + z * caps.z[j] < caps.cosine[j]
    return outside
