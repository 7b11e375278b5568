"""Numbers as a paper prints them. The data files keep every digit."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

NOT_FINITE = {"nan": "NaN", "inf": "∞", "-inf": "−∞"}  # by how a record spells them
SUPERSCRIPTS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
MOST_DECIMALS = 6
SMALLEST_PLAIN, LARGEST_PLAIN = 1e-4, 1e9


def is_number(value: Any) -> bool:
    return value in NOT_FINITE if isinstance(value, str) else isinstance(value, int | float) and type(value) is not bool


def number(value: float | str, digits: int | None = None) -> str:
    """Write a number to so many significant digits, or else with those that it needs, up to ten.

    >>> number(0.5026), number(-16.57149, 4), number(1e-7), number(8.69e-15, 2), number(1.0, 3), number("-inf")
    ('0.5026', '−16.57', '10⁻⁷', '8.7 × 10⁻¹⁵', '1.00', '−∞')
    """
    if isinstance(value, int):
        return _fixed(value, 0)
    value = float(value)
    if not math.isfinite(value):
        return NOT_FINITE[str(value)]
    if value == 0:
        return "0"
    if not _is_plain(value):
        return power_of_ten(value, digits)
    mantissa, exponent = _split(value, digits)
    return _fixed(value, max(len(mantissa.partition(".")[2]) - exponent, 0))


def power_of_ten(value: float, digits: int | None = None) -> str:
    mantissa, exponent = _split(value, digits)
    if exponent == 0:
        return mantissa
    power = "10" + str(exponent).translate(str.maketrans("-0123456789", SUPERSCRIPTS))
    return power if mantissa == "1" else f"{mantissa} × {power}"


def digits_beside(published: Any, measured: float | str, must_differ: bool) -> int:
    """Return the significant digits that let a measurement be compared with the published value.

    >>> digits_beside(16.571, 16.57118, False), digits_beside(1.0, 1.0000003, True)
    (6, 8)
    """
    if not is_number(published) or not math.isfinite(float(published)):
        return 4
    digits = max(len(Decimal(f"{float(published):.10g}").normalize().as_tuple().digits) + 1, 4)
    telling = (n for n in range(digits, 17) if number(float(published), n) != number(float(measured), n))
    return next(telling, digits) if must_differ else digits


def aligned(values: Sequence[float | str], decimals: int | None = None) -> list[str]:
    """Write a column of numbers to the same decimals: those given, or else enough to hide none of them.

    >>> aligned([16.57118, 0.14312, 0.0, 3e-16]), aligned([0.5, 0.75, 1])
    (['16.571', '0.143', '0.000', '3.00 × 10⁻¹⁶'], ['0.50', '0.75', '1.00'])
    """
    if decimals is not None:
        return [_fixed(v, decimals) if isinstance(v, float) and abs(v) < LARGEST_PLAIN else number(v) for v in values]
    plain = [value for value in values if not isinstance(value, str) and _is_plain(value)]
    powers = [math.floor(math.log10(abs(value))) for value in plain if value]
    wanted = min(max(4 - max(powers), 2 - min(powers), 0), MOST_DECIMALS) if powers else 0
    decimals = next((n for n in range(wanted) if all(math.isclose(round(v, n), v) for v in plain)), wanted)
    return [_fixed(v, decimals) if not isinstance(v, str) and _is_plain(v) else number(v, 3) for v in values]


def _split(value: float, digits: int | None) -> tuple[str, int]:
    mantissa, _, exponent = f"{value:.{(digits or 10) - 1}e}".partition("e")
    mantissa = mantissa.replace("-", "−")
    return mantissa if digits else mantissa.rstrip("0").rstrip("."), int(exponent)


def _is_plain(value: float) -> bool:
    return value == 0 or SMALLEST_PLAIN <= abs(value) < LARGEST_PLAIN


def _fixed(value: float, decimals: int) -> str:
    grouping = "," * (abs(value) >= 10_000)  # so that a year stays whole
    return f"{Decimal(value):z{grouping}.{max(decimals, 0)}f}".replace("-", "−")
