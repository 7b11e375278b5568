"""A user's table of one number for each sort of atom: radii, masses or solvation parameters."""

import csv
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from molgauge.formats.text import opened

ANY = "*"
TITLES = {
    "residue": "RESIDUE RESNAME RESN RES RESIDUE_NAME",
    "atom": "ATOM NAME ATOM_NAME BEAD",
    "element": "ELEMENT SYMBOL",
    "number": "RADIUS RADII R MASS SIGMA VALUE",
}
ROLES = {title: role for role, titles in TITLES.items() for title in titles.split()}

Row = tuple[int, list[str]]  # a line's number and its cells
Entry = tuple[int, str, str, str]  # a line's number, the residue, the name and the number


@dataclass(frozen=True)
class Values:
    """Numbers by (residue, atom name), in upper case. The residue may be `ANY`."""

    numbers: dict[tuple[str, str], float]
    by_name: bool  # false if the header says that the names are elements


def read_values(path: Path) -> Values:
    """Read rows of `[RESIDUE] NAME NUMBER`, or the columns that a header names, or a FreeSASA configuration."""
    try:
        with opened(path) as stream:
            return _values([(number, cells) for number, line in enumerate(stream, 1) if any(cells := _cells(line))])
    except (ValueError, OSError, csv.Error) as error:
        raise ValueError(f"the table {path}: {getattr(error, 'strerror', None) or error}") from None


def _cells(line: str) -> list[str]:
    line = line.partition("#")[0].upper().strip(" \n")
    separator = next((each for each in ";\t," if each in line), None)
    if separator is None or (separator == "," and len(line.partition(",")[0].split()) > 1 and '"' not in line):
        return line.split()
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _values(rows: list[Row]) -> Values:
    header = next((place for place, (_, cells) in enumerate(rows) if {"number"} < {*_roles(cells)} - {""}), None)
    roles = [] if header is None else _roles(rows[header][1])
    if any(cells == ["TYPES:"] for _, cells in rows):
        entries = _of_freesasa(rows)
    else:
        entries = _in_order(rows) if header is None else _by_header(rows[header:], roles)
    numbers: dict[tuple[str, str], float] = {}
    for line, residue, name, cell in entries:
        if (number := _number(cell)) is None or not name:
            raise ValueError(f"line {line} has {f'{cell!r} for a number' if name else 'no name'}")
        if numbers.setdefault((ANY if residue in ("", "ANY") else residue, name), number) != number:
            raise ValueError(f"line {line} gives {name} a second, different number")
    if not numbers:
        raise ValueError("it has no rows of NAME NUMBER, or RESIDUE NAME NUMBER")
    return Values(numbers, by_name="atom" in roles or "element" not in roles)


def _roles(cells: list[str]) -> list[str]:
    """A title may have a unit after it, as in "radius (Å)"."""
    titles = (cell.replace("(", " ").split() for cell in cells)
    return [ROLES.get("_".join(words)) or ROLES.get("".join(words[:1]), "") for words in titles]


def _by_header(rows: list[Row], roles: list[str]) -> Iterator[Entry]:
    if roles.count("number") > 1:
        raise ValueError(f"line {rows[0][0]} names more than one column of numbers: keep the one that is meant")
    for line, cells in rows:
        if cells != rows[0][1]:
            found = dict(zip(roles, cells, strict=False)) if len(cells) <= len(roles) or not cells[len(roles)] else {}
            if "number" not in found:
                raise ValueError(f"line {line} does not have the header's columns")
            yield line, found.get("residue", ""), found.get("atom") or found.get("element", ""), found["number"]


def _in_order(rows: list[Row]) -> Iterator[Entry]:
    """Pass over a title, and a header in other words."""
    has_begun = False
    for line, cells in rows:
        *names, number = filter(None, cells)
        if len(names) in (1, 2) and (has_begun or _number(number) is not None):
            has_begun = True
            yield line, "".join(names[:-1]), names[-1], number
        elif has_begun:
            raise ValueError(f"line {line} is not NAME NUMBER, or RESIDUE NAME NUMBER")


def _of_freesasa(rows: list[Row]) -> Iterator[Entry]:
    section, types = "", {}
    for line, cells in rows:
        words = " ".join(cells).split()
        if words[0].endswith(":"):
            section = words[0]
        elif section == "TYPES:" and len(words) > 1:
            types[words[0]] = words[1]
        elif section == "ATOMS:":
            if len(words) != 3 or words[2] not in types:
                raise ValueError(f"line {line} is not RESIDUE NAME TYPE, with a type from under types:")
            yield line, words[0], words[1], types[words[2]]


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
