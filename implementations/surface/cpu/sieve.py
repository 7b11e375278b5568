"""Two float32 sieves that leave few circles for the exact step. Each drops only what it is sure of."""

import math

import numpy as np

from molgauge.implementations.compiling import step
from molgauge.implementations.memory import Pointer, load, store_chosen
from molgauge.implementations.surface.cpu.geometry import Triple, tangents
from molgauge.implementations.surface.cpu.neighbours import NO_CAP
from molgauge.implementations.surface.cpu.workspace import RoughCaps
from molgauge.implementations.vectors import (
    SINGLES,
    Vector,
    convert,
    count_true,
    lane_numbers,
    rotate_left,
    rough_inverse_sqrt,
    spread,
)

MARGIN = 1e-5  # on the unit sphere: ten times what float32 can lose in a comparison below
BINS = 32  # equal sectors of a circle, one for each bit
BIN = 2 * math.pi / BINS
ARCSINE = 0.766 / BIN  # asin(t / √2) is this times t, to 0.023 radians
# A cubic that stays below acos, by that error and by the rough square root's
ARCCOSINE = tuple(term / BIN for term in (1.5662 - 0.028, -0.9437, -0.1235, -0.4991))


@step
def drop_inner_caps(caps: RoughCaps, count: int, outer: RoughCaps) -> int:
    """Copy the caps that lie inside no other, and return their number."""
    kept = 0
    for k in range(0, count, SINGLES):
        x, y, z = load(caps.x, k), load(caps.y, k), load(caps.z, k)
        cosine, sine = load(caps.cosine, k), load(caps.sine, k)
        drop = (cosine == NO_CAP) | (lane_numbers(x) >= count - k)
        for j in range(count):
            # The angle between the axes is less than the difference between the half-angles.
            spare = x * caps.x[j] + y * caps.y[j] + z * caps.z[j] - cosine * caps.cosine[j] - sine * caps.sine[j]
            drop |= (spare > MARGIN) & (cosine > caps.cosine[j])
        kept += _copy_chosen(caps, k, outer, kept, ~drop)
    return kept


@step
def split_by_circle(caps: RoughCaps, count: int, visible: Pointer, hidden: RoughCaps) -> tuple[int, int]:
    """Copy the caps whose circles are surely hidden, and list the others' spheres. Return how many are not, and are."""
    visible_count = hidden_count = 0
    for k in range(0, count, SINGLES):
        covered = _covered_bins(caps, count, k) == -1
        real = lane_numbers(covered) < count - k
        store_chosen(visible, visible_count, load(caps.sphere, k), real & ~covered)
        visible_count += count_true(real & ~covered)
        hidden_count += _copy_chosen(caps, k, hidden, hidden_count, real & covered)
    return visible_count, hidden_count


@step
def _covered_bins(caps: RoughCaps, count: int, first: int) -> Vector:
    """Return, for a vector of circles, a bit for each bin that lies well inside some cap."""
    x, y, z = load(caps.x, first), load(caps.y, first), load(caps.z, first)
    cosine, sine = load(caps.cosine, first), load(caps.sine, first)
    east, north = tangents(x, y, z)
    centre, east, north = _scaled((x, y, z), cosine), _scaled(east, sine), _scaled(north, sine)
    margin = MARGIN / sine  # an error in a small cap's plane moves its circle further
    bins = spread(np.int32(0))
    for j in range(count):
        x, y, z = caps.x[j], caps.y[j], caps.z[j]
        a, b = east[0] * x + east[1] * y + east[2] * z, north[0] * x + north[1] * y + north[2] * z
        bins |= _bins_where(a, b, margin + caps.cosine[j] - centre[0] * x - centre[1] * y - centre[2] * z)
    return bins


@step
def _bins_where(a: Vector, b: Vector, c: Vector) -> Vector:
    """Return bits for bins throughout which a cos t + b sin t > c."""
    scale = rough_inverse_sqrt(a * a + (b * b + 1e-30))
    middle = BINS / 8 + ARCSINE * ((abs(a) - abs(b)) * scale)
    middle = math.copysign(BINS / 4 - math.copysign(middle, a), b)
    q = max(min(c * scale, 1.0), -1.0)
    half_width = ARCCOSINE[0] + q * (ARCCOSINE[1] + q * (ARCCOSINE[2] + q * ARCCOSINE[3]))
    middle += 2 * BINS  # positive numbers round down
    first, last = convert(middle - half_width, np.int32) + 1, convert(middle + half_width, np.int32)
    return rotate_left(~(-1 << max(last - first, 0)), first)


@step
def _scaled(vector: Triple, factor: Vector) -> Triple:
    return vector[0] * factor, vector[1] * factor, vector[2] * factor


@step
def _copy_chosen(source: RoughCaps, first: int, target: RoughCaps, end: int, chosen: Vector) -> int:
    store_chosen(target.x, end, load(source.x, first), chosen)
    store_chosen(target.y, end, load(source.y, first), chosen)
    store_chosen(target.z, end, load(source.z, first), chosen)
    store_chosen(target.cosine, end, load(source.cosine, first), chosen)
    store_chosen(target.sine, end, load(source.sine, first), chosen)
    store_chosen(target.sphere, end, load(source.sphere, first), chosen)
    return count_true(chosen)
