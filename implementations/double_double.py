"""Numbers of about 32 digits, each the sum of two float64, after Dekker (1971).

The functions compile for plain numbers and for vectors alike. They rely on each operation being rounded as written.
"""

from typing import Any, TypeAlias

from numba.extending import register_jitable

Pair: TypeAlias = tuple[Any, Any]  # a float64, and what its rounding left out


@register_jitable
def exact_sum(a: Any, b: Any) -> Pair:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


@register_jitable
def exact_product(a: Any, b: Any) -> Pair:
    (a_high, a_low), (b_high, b_low), product = _halves(a), _halves(b), a * b
    return product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


@register_jitable
def add(a: Pair, b: Pair) -> Pair:
    high, low = exact_sum(a[0], b[0])
    return exact_sum(high, low + (a[1] + b[1]))


@register_jitable
def multiply(a: Pair, b: Pair) -> Pair:
    high, low = exact_product(a[0], b[0])
    return high, low + (a[0] * b[1] + a[1] * b[0])


@register_jitable
def _halves(a: Any) -> Pair:
    """Split a number into two of 26 bits, whose products are exact."""
    shifted = a * (2.0**27 + 1.0)
    high = shifted - (shifted - a)
    return high, a - high
