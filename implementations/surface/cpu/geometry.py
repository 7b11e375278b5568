"""The float64 geometry of caps, their crossings and their arcs, on an atom's unit sphere.

Nothing here branches or touches memory, so each function compiles for plain numbers and for vectors alike. The
package's docstring derives the area's formula, and names its symbols.

A place on a circle is given by its *key*, which rises with the angle t from −2 at −π to 2 at π, and needs no
trigonometry: the direction (cos t, sin t) meets the square |x| + |y| = 1 at x = 1 − |key|.
"""

import math
from typing import Any, NamedTuple, TypeAlias

from numba.extending import register_jitable

from molgauge.implementations.branchless import choose
from molgauge.implementations.double_double import Pair, add, exact_product, exact_sum, multiply
from molgauge.implementations.surface.cpu.triples import Real, Triple, cross, dot, minus, plus, scaled

Truth: TypeAlias = Any  # a bool, or a mask

NEGLIGIBLE = 1e-14  # a cap this shallow is none, and planes this close are one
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
    """The edge of a cap, with the directions of t = 0 and t = π/2, whose lengths are equal but need not be 1."""

    cap: Cap
    east: Triple
    north: Triple
    skew: Real  # κ in the area's formula


@register_jitable
def axis_of(cap: Cap) -> Triple:
    return cap.x, cap.y, cap.z


@register_jitable
def cap_of(dx: Real, dy: Real, dz: Real, radius: Real, other: Real) -> Cap:
    """Return the cap that a sphere of radius `other` at the given offset hides, by the law of cosines.

    The cosine is 1 or more if it hides nothing, −1 or less if it hides all, and NaN if the spheres are identical.
    """
    squared = dx * dx + dy * dy + dz * dz
    squared = choose(squared < 1e-300, 0.0, squared)  # below this it has too few digits to give a unit axis
    scale = 0.5 / (math.sqrt(squared) * radius)
    cosine = (squared + (radius - other) * (radius + other)) * scale
    inverse = scale * (2.0 * radius)
    return Cap(dx * inverse, dy * inverse, dz * inverse, cosine, (1.0 - cosine) * (1.0 + cosine))


@register_jitable
def circle_of(cap: Cap, pole: Triple) -> Circle:
    """Return the cap's circle, with east pointing away from the pole."""
    axis = axis_of(cap)
    # A difference keeps its precision when the axis lies close to the pole, or nearly opposite.
    x, y, z = tilt = minus(scaled(axis, _side(axis, pole)), pole)
    coaxial, along_x = dot(tilt, tilt) < NEGLIGIBLE**2, choose(abs(cap.x) < 0.5, 1.0, 0.0)  # then any east will do
    north = cross(axis, (choose(coaxial, along_x, x), choose(coaxial, 1.0 - along_x, y), z))

    near, far = minus(axis, pole), plus(axis, pole)
    away = math.sqrt(dot(near, near) * (1.0 + cap.cosine))  # ∝ sin φ/2 cos α/2
    across = math.sqrt(dot(far, far) * (1.0 - cap.cosine))  # ∝ cos φ/2 sin α/2
    return Circle(cap, cross(north, axis), north, (away - across) / (away + across))


@register_jitable
def point_at(circle: Circle, key: Real) -> Triple:
    """Return the point of the unit sphere that a key stands for."""
    a, b = direction_of(key)
    scale = math.sqrt(circle.cap.sine_squared / ((a * a + b * b) * dot(circle.north, circle.north)))
    spoke = plus(scaled(circle.east, a), scaled(circle.north, b))
    return plus(scaled(axis_of(circle.cap), circle.cap.cosine), scaled(spoke, scale))


@register_jitable
def _side(a: Triple, b: Triple) -> Real:
    return choose(dot(a, b) < 0.0, -1.0, 1.0)


@register_jitable
def _plane_difference(cap: Cap, other: Cap) -> tuple[Real, Triple, Real]:
    """Return ±1 for whether the axes agree, and the differences in axis and cosine once `cap` is turned to agree.

    Formulas in these differences stay accurate as two circles close up.
    """
    side = _side(axis_of(cap), axis_of(other))
    return side, minus(axis_of(other), scaled(axis_of(cap), side)), other.cosine - side * cap.cosine


@register_jitable
def coincidence(cap: Cap, other: Cap) -> tuple[Truth, Truth]:
    """Return whether two caps are equal, and whether each is the rest of the sphere to the other."""
    side, tilt, lift = _plane_difference(cap, other)
    one_plane = dot(tilt, tilt) + lift * lift < NEGLIGIBLE**2
    return one_plane & (side > 0.0), one_plane & (side < 0.0)


@register_jitable
def discriminant(cap: Cap, other: Cap) -> tuple[Real, Truth]:
    """Return D, which is positive if two circles cross, and whether rounding has cost it too many of its digits.

    With c the cosine between the axes, D = 1 − c² − g₁² − g₂² + 2 c g₁ g₂.
    """
    _, tilt, lift = _plane_difference(cap, other)
    bend, rise = dot(tilt, tilt), lift * lift  # bend is 2 − 2|c|
    size = 0.5 * bend * (cap.sine_squared + other.sine_squared + rise)
    value = size - (0.25 * bend * bend + rise)
    return value, (abs(value) < 1e-5 * size + 1e-18) & (bend > 0.0)


@register_jitable
def precise_discriminant(cap: Cap, other: Cap) -> Real:
    """Return D by double-double arithmetic.

    Circles that nearly touch cross at ±√D, so an error of 1e-16 in D would move the crossings by 1e-8. Where three
    circles touch at one point, their arcs would then fail to meet by as much.
    """
    side = _side(axis_of(cap), axis_of(other))
    (x, y, z), cosine = scaled(axis_of(cap), side), side * cap.cosine
    bend = _squared_length(exact_sum(other.x, -x), exact_sum(other.y, -y), exact_sum(other.z, -z))
    # The axes are of length 1 only to 16 digits.
    own, others = _excess_length(cap), _excess_length(other)
    bend = exact_sum(bend[0], bend[1] - bend[0] * (own + others) - (own - others) * (own - others))
    lift = exact_sum(other.cosine, -cosine)
    factor = add(_less_one(exact_product(cosine, other.cosine)), (0.25 * bend[0], 0.25 * bend[1]))
    return -add(multiply(bend, factor), multiply(lift, lift))[0]


@register_jitable
def _squared_length(x: Pair, y: Pair, z: Pair) -> Pair:
    return add(add(multiply(x, x), multiply(y, y)), multiply(z, z))


@register_jitable
def _excess_length(cap: Cap) -> Real:
    """Return the length of the axis, less 1."""
    zero = 0.0 * cap.x
    return 0.5 * _less_one(_squared_length((cap.x, zero), (cap.y, zero), (cap.z, zero)))[0]


@register_jitable
def _less_one(a: Pair) -> Pair:
    high, low = exact_sum(a[0], -1.0)
    return exact_sum(high, low + a[1])


@register_jitable
def covered_interval(circle: Circle, other: Cap, discriminant: Real) -> tuple[Truth, Truth, Real, Real]:
    """Return whether a cap crosses the circle, whether it hides all of it, and the keys between which it crosses.

    The interval is centred on the direction of the cap's axis, and its half-width is atan2(√D, g₂ − c g₁).
    """
    side, tilt, lift = _plane_difference(circle.cap, other)
    bend = dot(tilt, tilt)
    depth = lift + side * circle.cap.cosine * (0.5 * bend)
    least = 1e-28 * (depth * depth)  # with any less, rounding could swap the two ends

    a, b, root = dot(tilt, circle.east), dot(tilt, circle.north), math.sqrt(abs(discriminant))
    start = key_of(a * depth + b * root, b * depth - a * root)
    end = key_of(a * depth - b * root, b * depth + a * root)
    return discriminant > least, (discriminant <= least) & (depth < 0.0), start, end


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
def arc_integral(circle: Circle, start: Real, end: Real) -> Real:
    """Return what the exposed arc between two keys adds to the area of the unit sphere."""
    cosine, skew = circle.cap.cosine, circle.skew
    c0, s0 = _half_direction(start)
    c1, s1 = _half_direction(end)
    turn = abs(c0 * s1 - s0 * c1)
    half_angle = _angle(turn, c0 * c1 + s0 * s1)
    skewed = _angle(abs(skew) * turn, c0 * c1 + skew * skew * (s0 * s1))
    return 2.0 * (cosine * half_angle - math.copysign(skewed, skew))


@register_jitable
def contrast_of(offset: Triple, radius: Real, other: Real, weight: Real, other_weight: Real) -> Real:
    """Return m in the gradient's formula, for a sphere of radius `other` at the given offset."""
    return (weight * radius - other_weight * other) / math.sqrt(dot(offset, offset))


@register_jitable
def arc_gradient(circle: Circle, start: Real, end: Real, weight: Real, contrast: Real) -> tuple[Triple, Real]:
    """Return what an exposed arc adds to the derivatives of Σ wA by this atom's centre and radius, over that radius.

    It counts the areas on both sides of the arc, so an atom's own arcs give its whole gradient, and nothing is added
    to a neighbour's. `weight` is this atom's, and `contrast` comes from `contrast_of`.
    """
    c0, s0 = _half_direction(start)
    c1, s1 = _half_direction(end)
    turn, along = abs(c0 * s1 - s0 * c1), c0 * c1 + s0 * s1
    angle = 2.0 * _angle(turn, along)
    # Across the axis, ∫ p dt points to the middle of the arc, and is as long as its chord.
    middle = plus(scaled(circle.east, c0 * c1 - s0 * s1), scaled(circle.north, s0 * c1 + c0 * s1))
    chord = 2.0 * turn / (turn * turn + along * along)
    chord = chord * math.sqrt(circle.cap.sine_squared / dot(circle.north, circle.north))
    axial = scaled(axis_of(circle.cap), angle * (contrast * circle.cap.cosine - weight))
    return plus(axial, scaled(middle, contrast * chord)), angle * (contrast - weight * circle.cap.cosine)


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
