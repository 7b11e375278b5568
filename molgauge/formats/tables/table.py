"""A table's named columns, as text or as numbers."""

import difflib
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from molgauge.formats.tables.numbers import MISSING, OTHER, PLAIN, has_thousands, marks_in, readings

MOST_NAMED = 5  # bad cells in one message


def key_of(name: str) -> str:
    """Return what is left of a name without letter case, spaces and underscores."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", name).casefold())


@dataclass
class Table:
    columns: dict[str, list[str]]  # in the file's order, each with a cell for every row
    lines: list[int]  # of the rows, from 1
    unnamed: set[str] = field(default_factory=set)  # columns that the header leaves blank, called "column N"
    notes: list[str] = field(default_factory=list)  # on all that was passed over
    decimal: str = ""  # the mark, if the user stated it

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    def has(self, name: str) -> bool:
        return bool(self._called(name))

    def find(self, name: str) -> str:
        """Return the header's own spelling of a name."""
        if len(found := self._called(name)) == 1:
            return found[0]
        if found:
            raise ValueError(f"{name!r} could be the column {' or '.join(map(repr, found))}")
        keys = {key_of(each): each for each in self.columns}
        guess = "".join(f" Did you mean {keys[key]!r}?" for key in difflib.get_close_matches(key_of(name), keys, n=1))
        listed = ", ".join(self.names[:60]) + ", ..." * (len(self.columns) > 60)
        garbled = ". Some are not in UTF-8: save the file as CSV UTF-8" * ("\ufffd" in listed)
        raise ValueError(f"it has no column {name!r}.{guess} Its columns are {listed}{garbled}")

    def text(self, name: str) -> list[str]:
        return list(map(str, self.columns[self.find(name)]))

    def numbers(self, *names: str) -> NDArray[np.float64]:
        """Return [rows, names], or name the cells that are no numbers."""
        values, bad = np.empty((len(self), len(names))), []
        for place, name in enumerate(map(self.find, names)):
            column = self._values(self.columns[name])
            bad += [(self.lines[row], name, each) for row, each in enumerate(column) if isinstance(each, str)]
            if not bad:
                values[:, place] = column
        if bad:
            bad.sort(key=lambda each: each[0])
            more = f"; and {len(bad) - MOST_NAMED:,} more" * (len(bad) > MOST_NAMED)
            raise ValueError("; ".join("row {}, column {} {}".format(*each) for each in bad[:MOST_NAMED]) + more)
        return values

    def numbers_or_nan(self, name: str) -> NDArray[np.float64]:
        values = self._values(self.columns[self.find(name)])
        return np.array([np.nan if isinstance(each, str) else each for each in values])

    def _called(self, name: str) -> list[str]:
        """The exact name comes first, since Es and ES may be two descriptors; a unit may be left off."""
        if name in self.columns:
            return [name]
        alike = [each for each in self.columns if key_of(each) == key_of(name)]
        return alike or [each for each in self.columns if key_of(re.split(r"\s+[(\[]", each)[0]) == key_of(name)]

    @cached_property
    def _marks(self) -> set[str]:
        return {self.decimal} if self.decimal else marks_in([cell for each in self.columns.values() for cell in each])

    def _values(self, cells: list[str]) -> list[Any]:
        """Return each cell's number, or else what is wrong with it."""
        if "," not in self._marks and all(map(PLAIN.fullmatch, cells)):
            return list(map(float, cells))
        if {cell.upper() for cell in cells} <= {"TRUE", "FALSE"}:
            return [float(cell.upper() == "TRUE") for cell in cells]
        own = set() if self.decimal else marks_in(cells)
        # Among 2.5 and 3.75, a 1,234 is as likely a slip as a thousand.
        grouped = not own or has_thousands(cells)
        return [_value(cell, own or self._marks, grouped) for cell in cells]


def _value(cell: str, marks: set[str], grouped: bool) -> float | str:
    found = readings(cell)
    if not found:
        kind = "a missing value" if MISSING.fullmatch(cell) else "not a number"
        return f"is {cell[:40]!r}, which is {kind}" if cell else "is empty"
    if len(set(found.values())) == 1:
        return next(iter(found.values()))
    mark = min(found, key=lambda each: abs(found[each]))  # the one that the cell has
    if mark in (marks or {"."}):
        return found[mark]
    if marks and grouped:
        return found[OTHER[mark]]
    return f"is {cell!r}, which could be {found['.']:g} or {found[',']:g}: give --decimal point or comma"
