"""Points and directions as tuples of three coordinates, each a float or a vector of floats."""

from typing import Any, TypeAlias

from numba.extending import register_jitable

Real: TypeAlias = Any  # a float, or a vector of them
Triple: TypeAlias = tuple[Real, Real, Real]


@register_jitable
def dot(a: Triple, b: Triple) -> Real:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@register_jitable
def cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@register_jitable
def scaled(a: Triple, factor: Real) -> Triple:
    return a[0] * factor, a[1] * factor, a[2] * factor


@register_jitable
def plus(a: Triple, b: Triple) -> Triple:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@register_jitable
def minus(a: Triple, b: Triple) -> Triple:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]
