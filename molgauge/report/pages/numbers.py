"""Numbers as a paper prints them. The data files keep every digit."""

import math
import re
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


def side_by_side(published: Any, measured: float | str, must_differ: bool) -> tuple[int | None, int | None]:
    """Return the significant digits with which a published value and its measurement can be compared.

    >>> side_by_side(16.571, 16.57118, False), side_by_side(4 / 9, 4 / 9, False), side_by_side(1.0, 1.0000003, True)
    ((None, 6), (6, 6), (None, 8))
    """
    if not is_number(published) or not math.isfinite(theirs := float(published)):
        return None, 7 if must_differ else 4
    ours, printed = float(measured), len(Decimal(f"{theirs:.15g}").normalize().as_tuple().digits)
    shown = 6 if printed > 10 else None  # a value such as 4/9 was worked out, and never printed
    digits = shown or max(printed + 1, 4)
    if must_differ:
        # Rounding must not make a value that missed look like the published one.
        digits = next((n for n in range(digits, 18) if number(theirs, n) != number(ours, n)), digits)
        return shown and digits, digits
    return shown, shown if math.isclose(theirs, ours, rel_tol=1e-12) else digits


def span(ends: Sequence[float | str], measured: str) -> str:
    """Write an interval to the decimals of the measurement as it was written, and to three digits at least.

    >>> span([0.02836, 1.13309], "0.5553"), span([0.46, 0.54], "0.5"), span([1e-9, "inf"], "2.000 × 10⁻⁹")
    ('0.0284 to 1.1331', '0.460 to 0.540', '1.000 × 10⁻⁹ to ∞')
    """
    decimals = measured.partition(".")[2]
    if decimals.isdecimal() and all(not isinstance(end, str) and _is_plain(end) for end in ends):
        largest = max((abs(float(end)) for end in ends), default=0) or 1
        enough = max(len(decimals), 2 - math.floor(math.log10(largest)))
        return " to ".join(_fixed(float(end), enough) for end in ends)
    return " to ".join(number(end, 4) for end in ends)


def typeset(text: str) -> str:
    """Spell the exponents in a phrase as everywhere else.

    >>> typeset("within 5e-05")
    'within 5 × 10⁻⁵'
    """
    return re.sub(r"(?<!\S)-?\d(\.\d+)?e[-+]\d\d(?!\S)", lambda found: number(found[0]), text)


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
