"""Numbers as people write them: with a decimal point or comma, and with or without marks between thousands."""

import math
import re
from collections.abc import Iterable

from molgauge.formats.tables.cells import Stored

OTHER = {".": ",", ",": "."}
PLAIN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?")
MISSING = re.compile(r"|[-–—.?*/]+|n\.?/?[adt]\.?|nan|null|none|missing|[-+]?inf(inity)?|#.*[!?]|#n/a", re.IGNORECASE)

_SIGNS = str.maketrans("−–‐－＋．，\u00a0\u202f\u2009’", "----+.,   '")
_FORMS = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}(?P<gap>[{other} '])\d{{3}}((?P=gap)\d{{3}})*)"
        rf"([{mark}]\d*)?([eE][-+]?\d+)?"
    )
    for mark, other in OTHER.items()
}


def readings(cell: str) -> dict[str, float]:
    """Return the cell's value for each decimal mark that makes it a finite number.

    >>> readings("1,234"), readings("1.234,5"), readings("n/a")
    ({'.': 1234.0, ',': 1.234}, {',': 1234.5}, {})
    """
    if isinstance(cell, Stored):
        return dict.fromkeys(OTHER, float(cell))
    cell, values = cell.translate(_SIGNS), {}
    for mark, form in _FORMS.items():
        if found := form.fullmatch(cell):
            values[mark] = float(cell.replace(found["gap"] or " ", "").replace(mark, "."))
    return {mark: value for mark, value in values.items() if math.isfinite(value)}


def is_number(cell: str) -> bool:
    return bool(PLAIN.fullmatch(cell) or readings(cell))


def is_word(cell: str) -> bool:
    return not (MISSING.fullmatch(cell) or is_number(cell))


def marks_in(cells: list[str]) -> set[str]:
    """Return the decimal marks that some cell cannot be read without."""
    return {mark for mark in OTHER if any(mark in cell and list(readings(cell)) == [mark] for cell in cells)}


def has_thousands(cells: Iterable[str]) -> bool:
    return any("." in cell and "," in cell and readings(cell) for cell in cells)
