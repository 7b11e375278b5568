"""Two float32 sieves that leave few circles for the exact step. Each drops only what it is sure of.

They make the tests of the CPU's sieves, with its margins. Every constant is a float32, since a bare one would turn its
whole expression into float64. Shared memory leaves room for few warps, so each takes the caps in groups, with no branch
inside one, and has other work to do while it waits for a result.
"""

import math
from typing import Any

import numpy as np
from numba import cuda
from numba.extending import register_jitable

from molgauge.implementations.surface.cpu import sieve
from molgauge.implementations.surface.cpu.geometry import NEGLIGIBLE
from molgauge.implementations.surface.cpu.triples import Triple, dot, scaled
from molgauge.implementations.surface.cuda.arithmetic import count_bits, inverse_sqrt
from molgauge.implementations.surface.cuda.grid import Grid
from molgauge.implementations.surface.cuda.launching import WARP, Array, kernel, whole
from molgauge.implementations.surface.cuda.neighbours import (
    FOUND,
    NOTHING,
    OUTER,
    QUEUES,
    VISIBLE,
    Batch,
    cap_from,
    leave_for_later,
    place_of,
)

X, Y, Z, COSINE, SINE = range(FIELDS := 5)  # the first index of a table of rough caps, [field, cap, column]
SHARED_CAPS = 56  # for each thread: enough for a protein with its hydrogens, and six blocks fit a multiprocessor

GROUP = 4  # caps. The last group repeats the last cap
WORD = 32  # caps, with a bit for each

ONE, MARGIN, TINY = np.float32(1), np.float32(sieve.MARGIN), np.float32(1e-30)
ARCSINE, ARCCOSINE = tuple(map(np.float32, sieve.ARCSINE)), tuple(map(np.float32, sieve.ARCCOSINE))
CAUTIOUS_ONE, DEEPEST = np.float32(1 - sieve.CAUTION), np.float32(3)  # a cap that deep covers every bin
QUARTER_TURN, TWO_TURNS = np.float32(sieve.BINS / 4), np.float32(2 * sieve.BINS)
NO_BINS, BINS, ALL_BINS = np.int32(0), np.int32(sieve.BINS), 2**sieve.BINS - 1


@kernel
def sift(grid: Grid, batch: Batch) -> None:
    caps = cuda.shared.array((FIELDS, SHARED_CAPS, WARP), np.float32)
    _sift(grid, batch, cuda.grid(1), caps, cuda.grid(1) % WARP)


@kernel
def sift_crowded(grid: Grid, batch: Batch, caps: Array) -> None:
    _sift(grid, batch, cuda.grid(1), caps, cuda.grid(1))


@register_jitable
def _sift(grid: Grid, batch: Batch, thread: int, caps: Array, column: int) -> None:
    """Cut an atom's list down to the outer caps, with those whose circles may show at its head, and queue it."""
    if thread >= batch.size:
        return
    count, visible = keep_outer_caps(grid, batch, thread, caps, column), 0
    for k in range(count):
        if not is_hidden(caps, column, count, k):
            batch.lists[k, thread], batch.lists[visible, thread] = batch.lists[visible, thread], batch.lists[k, thread]
            visible += 1
    batch.counts[OUTER, thread], batch.counts[VISIBLE, thread] = count, visible
    queue = min(visible, QUEUES - 1)
    batch.queues[queue, cuda.atomic.add(batch.queued, queue, 1)] = thread


@register_jitable
def keep_outer_caps(grid: Grid, batch: Batch, thread: int, caps: Array, column: int) -> int:
    """Fill a column with the caps that lie inside no other, and the list with their spheres. Return their number."""
    place, found, kept = place_of(batch, thread), batch.counts[FOUND, thread], 0
    if found == NOTHING:
        return NOTHING
    for k in range(found):
        other = batch.lists[k, thread]
        cap = cap_from(grid, place, other)
        if cap.cosine <= NEGLIGIBLE - 1:
            return NOTHING
        if cap.cosine >= 1 - NEGLIGIBLE:
            continue
        axis = np.float32(cap.x), np.float32(cap.y), np.float32(cap.z)
        cosine, sine = np.float32(cap.cosine), np.float32(math.sqrt(np.float32(cap.sine_squared)))
        kept, inner = drop_nested(caps, column, batch.lists, thread, kept, axis, cosine, sine)
        if inner:
            continue
        if kept == caps.shape[1]:
            leave_for_later(batch, thread)
            return NOTHING
        caps[X, kept, column], caps[Y, kept, column], caps[Z, kept, column] = axis
        caps[COSINE, kept, column], caps[SINE, kept, column], batch.lists[kept, thread] = cosine, sine, other
        kept += 1
    return kept


@register_jitable
def drop_nested(
    caps: Array, column: int, lists: Array, thread: int, kept: int, axis: Triple, cosine: Any, sine: Any
) -> tuple[int, bool]:
    """Remove the caps that lie inside a new one. Return how many are left, and whether it lies inside one of them."""
    for top in range(kept - 1, -1, -WORD):
        nested, inner = 0, False  # bit i is for the cap at top − i
        for first in range(0, min(top + 1, WORD), GROUP):
            for step in range(GROUP):
                j = np.uint32(max(top - first - step, 0))
                either = are_nested(axis, cosine, sine, caps, j, column)
                nested |= whole(either) << (top - whole(j))
                inner |= either & (cosine > caps[COSINE, j, column])
        if inner:
            return kept, True
        while nested:  # from the top down, so that the cap moved into a hole is one that stays
            hole, kept = top - count_bits(~nested & (nested - 1)), kept - 1
            for field in range(FIELDS):
                caps[field, hole, column] = caps[field, kept, column]
            lists[hole, thread] = lists[kept, thread]
            nested &= nested - 1
    return kept, False


@register_jitable
def are_nested(axis: Triple, cosine: Any, sine: Any, caps: Array, j: Any, column: int) -> bool:
    """Is the angle between the axes surely less than the difference between the half-angles?"""
    spare = dot(axis, axis_at(caps, j, column)) - cosine * caps[COSINE, j, column] - sine * caps[SINE, j, column]
    return spare > MARGIN


@register_jitable
def axis_at(caps: Array, k: Any, column: int) -> Triple:
    return caps[X, k, column], caps[Y, k, column], caps[Z, k, column]


@register_jitable
def is_hidden(caps: Array, column: int, count: int, k: int) -> bool:
    """Say whether each bin of a cap's circle lies well inside some other cap."""
    axis, sine = axis_at(caps, k, column), caps[SINE, k, column]
    east, north = _tangents(axis)
    centre, east, north = scaled(axis, caps[COSINE, k, column]), scaled(east, sine), scaled(north, sine)
    drift = MARGIN / sine  # how far an error in its plane can move a circle
    covered = 0
    for first in range(0, count, GROUP):
        for step in range(GROUP):
            j = np.uint32(min(first + step, count - 1))
            other = axis_at(caps, j, column)
            plane = drift * caps[SINE, j, column] + (caps[COSINE, j, column] + MARGIN)
            covered |= covered_bins(dot(east, other), dot(north, other), plane - dot(centre, other))
        if (covered | covered >> sieve.BINS) & ALL_BINS == ALL_BINS:
            return True
    return False


@register_jitable
def covered_bins(a: Any, b: Any, c: Any) -> int:
    """Return bits that are set only for bins throughout which a cos t + b sin t > c. They span two turns."""
    scale = inverse_sqrt(a * a + (b * b + TINY))
    cosine, sine = a * scale, abs(b) * scale
    middle = np.float32(
        math.copysign(QUARTER_TURN - cosine * (ARCSINE[0] + sine * (ARCSINE[1] + sine * ARCSINE[2])), b)
    )
    u = min(max(CAUTIOUS_ONE - c * scale, TINY), DEEPEST)
    half_width = u * inverse_sqrt(u) * (ARCCOSINE[0] + u * (ARCCOSINE[1] + u * ARCCOSINE[2]))
    # Two turns make the ends positive, so that truncating rounds them down.
    first, last = np.int32(middle - half_width + (TWO_TURNS + ONE)), np.int32(middle + half_width + TWO_TURNS)
    width = min(max(np.int32(last - first), NO_BINS), BINS)
    return ((1 << whole(width)) - 1) << (whole(first) & (sieve.BINS - 1))


@register_jitable
def _tangents(axis: Triple) -> tuple[Triple, Triple]:
    """Complete a unit axis to an orthonormal frame, after Duff and others (2017)."""
    x, y, z = axis
    sign = np.float32(math.copysign(ONE, z))
    scale = -ONE / (sign + z)
    mixed = x * y * scale
    return (ONE + sign * x * x * scale, sign * mixed, -sign * x), (mixed, sign + y * y * scale, -y)
