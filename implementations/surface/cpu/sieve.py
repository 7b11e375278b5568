"""Two float32 sieves that leave few circles for the exact step. Each drops only what it is sure of."""

import math

import numpy as np

from molgauge.implementations.compiling import step
from molgauge.implementations.memory import Pointer, load, store_chosen
from molgauge.implementations.surface.cpu.neighbours import NO_CAP
from molgauge.implementations.surface.cpu.triples import Triple, dot, scaled
from molgauge.implementations.surface.cpu.workspace import RoughCaps
from molgauge.implementations.vectors import (
    SINGLES,
    Vector,
    any_true,
    bits_of,
    count_true,
    lane_numbers,
    rotate_left,
    rough_inverse_sqrt,
    spread,
)

MARGIN = 1e-5  # on the unit sphere: ten times what float32 can lose in a comparison below
BINS = 32  # equal sectors of a circle, one for each bit
BIN = 2 * math.pi / BINS
ARCSINE = 1.5669 / BIN, -0.8967 / BIN, 0.3482 / BIN  # θ / sin θ as a polynomial in cos θ, which gives θ to 0.004
ARCCOSINE = 1.4142 / BIN, 0.1016 / BIN, 0.0548 / BIN  # one in u that stays below acos(1 − u) / √u
CAUTION = 0.007  # radians taken from each end of an interval, for the arcsine's error and the rough square roots'
SAMPLE = 64  # caps: in a crowd, an even sample of this size does most of the work
ROUNDER = 1.5 * 2**23  # adding it leaves the nearest whole number in a float32's low bits


@step
def drop_inner_caps(caps: RoughCaps, count: int, big: Pointer, big_count: int, outer: RoughCaps) -> int:
    """Copy the caps that are not found inside one of the big ones listed, and return their number."""
    kept = 0
    for k in range(0, count, SINGLES):
        axis, cosine, sine = _axes(caps, k), load(caps.cosine, k), load(caps.sine, k)
        drop = (cosine == NO_CAP) | (lane_numbers(np.int32) >= count - k)
        place = 0
        while place < big_count:
            j = big[place]
            place += big_count // SAMPLE + 1
            # Is the angle between the axes less than the difference between the half-angles?
            spare = dot(axis, (caps.x[j], caps.y[j], caps.z[j])) - cosine * caps.cosine[j] - sine * caps.sine[j]
            drop |= (spare > MARGIN) & (cosine > caps.cosine[j])
        kept += _copy_chosen(caps, k, ~drop, outer, kept)
    return kept


@step
def set_hidden_aside(caps: RoughCaps, count: int, hidden: RoughCaps, visible: Pointer) -> tuple[int, int]:
    """Copy the caps whose circles are surely hidden, and list the spheres of the rest. Return the two numbers."""
    hidden_count = visible_count = 0
    for k in range(0, count, SINGLES):
        real, covered = lane_numbers(np.int32) < count - k, _open_bins(caps, count, k) == 0
        hidden_count += _copy_chosen(caps, k, real & covered, hidden, hidden_count)
        store_chosen(visible, visible_count, load(caps.sphere, k), real & ~covered)
        visible_count += count_true(real & ~covered)
    return hidden_count, visible_count


@step
def _open_bins(caps: RoughCaps, count: int, first: int) -> Vector:
    """Return, for a vector of circles, a bit for each bin that lies well inside no one cap."""
    axis, cosine, sine = _axes(caps, first), load(caps.cosine, first), load(caps.sine, first)
    east, north = _tangents(axis)
    centre, east, north = scaled(axis, cosine), scaled(east, sine), scaled(north, sine)
    drift = MARGIN / sine  # how far an error in its plane can move a circle
    bins, stride = spread(np.int32(-1)), count // SAMPLE + 1
    for offset in range(stride):  # sample by sample, to stop once all is hidden
        j = offset
        while j < count:
            x, y, z = other = caps.x[j], caps.y[j], caps.z[j]
            plane = drift * caps.sine[j] + (caps.cosine[j] + np.float32(MARGIN))
            height = plane - centre[0] * x - centre[1] * y - centre[2] * z
            bins &= _all_bins_but(dot(east, other), dot(north, other), height)
            j += stride
        if stride > 1 and not any_true(bins != 0):
            break
    return bins


@step
def _all_bins_but(a: Vector, b: Vector, c: Vector) -> Vector:
    """Return bits that are clear only for bins throughout which a cos t + b sin t > c."""
    scale = rough_inverse_sqrt(a * a + (b * b + 1e-30))
    cosine, sine = a * scale, abs(b) * scale
    middle = math.copysign(BINS / 4 - cosine * (ARCSINE[0] + sine * (ARCSINE[1] + sine * ARCSINE[2])), b)
    u = 1 - CAUTION - c * scale
    half_width = u * rough_inverse_sqrt(u) * (ARCCOSINE[0] + u * (ARCCOSINE[1] + u * ARCCOSINE[2]))
    half_width = max(half_width - 0.5, 0.0)  # less half a bin, it rounds inwards; and a miss gives NaN, hence 0
    first, last = bits_of(middle - half_width + ROUNDER), bits_of(middle + half_width + ROUNDER)
    return rotate_left(-1 << (last - first), first)


@step
def _tangents(axis: Triple) -> tuple[Triple, Triple]:
    """Complete a unit axis to an orthonormal frame, after Duff and others (2017)."""
    x, y, z = axis
    sign = math.copysign(1.0, z)
    scale = -1.0 / (sign + z)
    mixed = x * y * scale
    return (1.0 + sign * x * x * scale, sign * mixed, -sign * x), (mixed, sign + y * y * scale, -y)


@step
def _axes(caps: RoughCaps, first: int) -> Triple:
    return load(caps.x, first), load(caps.y, first), load(caps.z, first)


@step
def _copy_chosen(source: RoughCaps, first: int, chosen: Vector, target: RoughCaps, end: int) -> int:
    store_chosen(target.x, end, load(source.x, first), chosen)
    store_chosen(target.y, end, load(source.y, first), chosen)
    store_chosen(target.z, end, load(source.z, first), chosen)
    store_chosen(target.cosine, end, load(source.cosine, first), chosen)
    store_chosen(target.sine, end, load(source.sine, first), chosen)
    store_chosen(target.sphere, end, load(source.sphere, first), chosen)
    return count_true(chosen)
