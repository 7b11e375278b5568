"""The float64 geometry of caps, their crossings and their arcs, on an atom's unit sphere.

Nothing here branches or touches memory, so each function compiles for plain numbers and for vectors alike.

A place on a circle is given by its *key*, which rises with the angle t from −2 at −π to 2 at π, and needs no
trigonometry: the direction (cos t, sin t) meets the square |x| + |y| = 1 at x = 1 − |key|.
"""

import math
from typing import Any, NamedTuple, TypeAlias

from numba.extending import register_jitable

from molgauge.implementations.branchless import choose

Real: TypeAlias = Any  # a float, or a vector of them
Truth: TypeAlias = Any  # a bool, or a mask
Triple: TypeAlias = tuple[Real, Real, Real]

NEGLIGIBLE = 1e-14  # a cap this shallow is none
ONE_PLANE = 1e-13  # planes this close are one
LAST_KEY = 2.0
# (atan t − t) / t³ as a polynomial in t², interpolated at Chebyshev's nodes for t up to tan π/8
ARCTANGENT = (
    -0.3333333333333333,
    0.1999999999999552,
    -0.14285714284666542,
    0.11111111015256361,
    -0.09090904578123903,
    0.07692183190826087,
    -0.06664511447381948,
    0.0585814891280221,
    -0.0508544973794026,
    0.03923165829558719,
    -0.019176887119062257,
)


class Cap(NamedTuple):
    """The points p of the unit sphere with p·(x, y, z) > cosine."""

    x: Real
    y: Real
    z: Real
    cosine: Real
    sine_squared: Real


class Circle(NamedTuple):
    """The edge of a cap, as the points cosine × axis + sine × (east cos t + north sin t)."""

    cap: Cap
    east: Triple
    north: Triple
    skew: Real  # κ in the area's formula


@register_jitable
def cap_of(dx: Real, dy: Real, dz: Real, radius: Real, other: Real) -> Cap:
    """Return the cap that a sphere of radius `other` at the given offset hides, by the law of cosines.

    The cosine is 1 or more if it hides nothing, −1 or less if it hides all, and NaN if the spheres are identical.
    """
    squared = dx * dx + dy * dy + dz * dz
    scale = 0.5 / (math.sqrt(squared) * radius)
    cosine = (squared + (radius - other) * (radius + other)) * scale
    inverse = scale * (2.0 * radius)
    return Cap(dx * inverse, dy * inverse, dz * inverse, cosine, (1.0 - cosine) * (1.0 + cosine))


@register_jitable
def tangents(x: Real, y: Real, z: Real) -> tuple[Triple, Triple]:
    """Complete a unit axis to a right-handed frame, after Duff and others (2017)."""
    sign = math.copysign(1.0, z)
    scale = -1.0 / (sign + z)
    mixed = x * y * scale
    return (1.0 + sign * x * x * scale, sign * mixed, -sign * x), (mixed, sign + y * y * scale, -y)


@register_jitable
def circle_of(cap: Cap, pole: Triple) -> Circle:
    """Return the cap's circle, with east pointing away from the pole."""
    u, v = tangents(cap.x, cap.y, cap.z)
    # The difference keeps its precision when a tiny cap lies close to the pole.
    dx, dy, dz = cap.x - pole[0], cap.y - pole[1], cap.z - pole[2]
    a, b = dx * u[0] + dy * u[1] + dz * u[2], dx * v[0] + dy * v[1] + dz * v[2]
    a = choose(abs(a) + abs(b) < 1e-100, 1.0, a)  # about the pole itself, any direction will do
    scale = 1.0 / math.sqrt(a * a + b * b)
    a, b = a * scale, b * scale
    east = a * u[0] + b * v[0], a * u[1] + b * v[1], a * u[2] + b * v[2]
    north = a * v[0] - b * u[0], a * v[1] - b * u[1], a * v[2] - b * u[2]

    sx, sy, sz = cap.x + pole[0], cap.y + pole[1], cap.z + pole[2]
    away = math.sqrt((dx * dx + dy * dy + dz * dz) * (1.0 + cap.cosine))
    across = math.sqrt((sx * sx + sy * sy + sz * sz) * (1.0 - cap.cosine))
    return Circle(cap, east, north, (away - across) / (away + across))


@register_jitable
def plane_difference(cap: Cap, other: Cap) -> tuple[Real, Triple, Real]:
    """Return ±1 for whether the axes agree, and the differences in axis and cosine once `cap` is turned to agree."""
    side = choose(cap.x * other.x + cap.y * other.y + cap.z * other.z < 0.0, -1.0, 1.0)
    tilt = other.x - side * cap.x, other.y - side * cap.y, other.z - side * cap.z
    return side, tilt, other.cosine - side * cap.cosine


@register_jitable
def coincidence(cap: Cap, other: Cap) -> tuple[Truth, Truth]:
    """Return whether two caps are equal, and whether each is the rest of the sphere to the other."""
    side, (x, y, z), lift = plane_difference(cap, other)
    one_plane = x * x + y * y + z * z + lift * lift < ONE_PLANE**2
    return one_plane & (side > 0.0), one_plane & (side < 0.0)


@register_jitable
def covered_interval(circle: Circle, other: Cap) -> tuple[Truth, Truth, Real, Real]:
    """Return whether a cap crosses the circle, whether it hides all of it, and the keys between which it crosses.

    The interval's half-width is atan2(√D, depth). D comes out the same, to the bit, for either circle of a pair, and
    stays accurate as the two close up. So they agree on whether and where they cross, however nearly they touch.
    """
    cap, east, north = circle.cap, circle.east, circle.north
    side, (x, y, z), lift = plane_difference(cap, other)
    bend, rise = x * x + y * y + z * z, lift * lift
    discriminant = 0.5 * bend * ((cap.sine_squared + other.sine_squared) + (rise - 0.5 * bend)) - rise
    depth = lift + side * cap.cosine * (0.5 * bend)
    crosses = discriminant > 1e-27 * (bend * bend + rise)  # any less, and rounding could swap the two ends

    root = math.sqrt(abs(discriminant))
    a, b = x * east[0] + y * east[1] + z * east[2], x * north[0] + y * north[1] + z * north[2]
    start = key_of(a * depth + b * root, b * depth - a * root)
    end = key_of(a * depth - b * root, b * depth + a * root)
    return crosses, (discriminant <= 1e-27 * (bend * bend + rise)) & (depth < 0.0), start, end


@register_jitable
def key_of(x: Real, y: Real) -> Real:
    """Return the key of the direction (x, y)."""
    return math.copysign(1.0 - x / (abs(x) + abs(y)), y)


@register_jitable
def direction_of(key: Real) -> tuple[Real, Real]:
    """Return (cos t, sin t) for a key, times some positive number."""
    x = 1.0 - abs(key)
    return x, math.copysign(1.0 - abs(x), key)


@register_jitable
def arc_integral(cosine: Real, skew: Real, start: Real, end: Real) -> Real:
    """Return what the exposed arc between two keys adds to the area of the unit sphere."""
    c0, s0 = _half_direction(start)
    c1, s1 = _half_direction(end)
    cross = abs(c0 * s1 - s0 * c1)
    half_angle = _angle(cross, c0 * c1 + s0 * s1)
    skewed = _angle(abs(skew) * cross, c0 * c1 + skew * skew * (s0 * s1))
    return 2.0 * (cosine * half_angle - math.copysign(skewed, skew))


@register_jitable
def _half_direction(key: Real) -> tuple[Real, Real]:
    """Return (cos t/2, sin t/2) for a key, times some positive number."""
    x, y = direction_of(key)
    long = math.sqrt(x * x + y * y) + abs(x)
    return choose(x < 0.0, abs(y), long), choose(x < 0.0, math.copysign(long, y), y)


@register_jitable
def _angle(y: Real, x: Real) -> Real:
    """Return atan2(y, x) for y ≥ 0. The library's own cannot be used on vectors."""
    low, high = min(y, abs(x)), max(max(y, abs(x)), 1e-300)
    wide = low > 0.41421356237309503 * high  # tan π/8
    t = choose(wide, low - high, low) / choose(wide, low + high, high)
    u = t * t
    v = u * u
    c = ARCTANGENT
    even = c[0] + v * (c[2] + v * (c[4] + v * (c[6] + v * (c[8] + v * c[10]))))
    odd = c[1] + v * (c[3] + v * (c[5] + v * (c[7] + v * c[9])))
    angle = t + t * u * (even + u * odd) + choose(wide, math.pi / 4, 0.0)
    angle = choose(y > abs(x), math.pi / 2 - angle, angle)
    return choose(x < 0.0, math.pi - angle, angle)
