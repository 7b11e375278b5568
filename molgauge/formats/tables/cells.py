"""Rows of cells, before any is known to be a header, a number or a note."""

from collections.abc import Iterable
from typing import NamedTuple

MOST_CELLS = 20_000_000


class Row(NamedTuple):
    line: int  # from 1, as an editor or a spreadsheet shows it
    cells: list[str]  # without spaces round them


class Stored(str):
    """A number that a workbook stores as one, so that its point is surely a decimal point."""

    __slots__ = ()


def filled_rows(rows: Iterable[Row]) -> list[Row]:
    kept, cells = [], 0
    for row in rows:
        if any(row.cells):
            kept.append(row)
            if (cells := cells + len(row.cells)) > MOST_CELLS:
                raise ValueError(f"it has more than {MOST_CELLS:,} cells")
    return kept
