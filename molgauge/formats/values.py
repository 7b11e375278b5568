"""A user's table of one number for each sort of atom: radii, masses or solvation parameters."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from molgauge.formats.text import opened

ANY = "*"
KEYS = {"residue": "residue resname res residue_name", "atom": "atom name atom_name bead", "element": "element symbol"}
CELL = re.compile(r'"([^"]*)"|([^\s,;"]+)')
DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")


@dataclass(frozen=True)
class Values:
    """Numbers by (residue, atom name), in upper case. The residue may be `ANY`."""

    numbers: dict[tuple[str, str], float]
    by_name: bool = True  # false if the header says that the names are elements


def read_values(path: Path) -> Values:
    """Read rows of `[RESIDUE] NAME NUMBER`, under any title and header, or a FreeSASA configuration."""
    try:
        with opened(path) as stream:
            rows = [(number, cells) for number, line in enumerate(stream, 1) if (cells := _cells(line))]
        return _values(_from_freesasa(rows) if any(cells == ["TYPES:"] for _, cells in rows) else rows)
    except (ValueError, OSError) as error:
        raise ValueError(f"the table {path}: {getattr(error, 'strerror', None) or error}") from None


def _cells(line: str) -> list[str]:
    line = line.partition("#")[0]
    if ";" in line or "\t" in line or ("," in line and re.fullmatch(r"[^,]*\s-?\d+,\d+\s*", line)):
        line = DECIMAL_COMMA.sub(".", line)
    cells = (quoted.replace(",", ".").strip() or bare for quoted, bare in CELL.findall(line.upper()))
    return list(filter(None, cells))


def _values(rows: list[tuple[int, list[str]]]) -> Values:
    roles = {word.upper(): role for role, words in KEYS.items() for word in words.split()}
    is_data = [_number(cells[-1]) is not None and len(cells) in (2, 3) for _, cells in rows]
    header = next((place for place, (_, cells) in enumerate(rows) if cells[0] in roles and not is_data[place]), None)
    if not any(is_data):
        raise ValueError("it has no rows of NAME NUMBER, or RESIDUE NAME NUMBER")
    named = [] if header is None else [roles[cell] for cell in rows[header][1] if cell in roles]
    numbers: dict[tuple[str, str], float] = {}
    for line, cells in rows[is_data.index(True) if header is None else header + 1 :]:
        number, keys = _number(cells[-1]), cells[:-1]
        if header is not None and cells == rows[header][1]:
            continue
        if number is None or len(keys) not in (1, 2):
            raise ValueError(f"line {line} is not NAME NUMBER, or RESIDUE NAME NUMBER")
        residue, name = [ANY, *(keys[::-1] if named[1:] == ["residue"] else keys)][-2:]
        if numbers.setdefault((ANY if residue == "ANY" else residue, name), number) != number:
            raise ValueError(f"line {line} gives {' '.join(keys)} a second, different number")
    return Values(numbers, by_name=named != ["element"])


def _from_freesasa(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    section, types, atoms = "", {}, []
    for line, cells in rows:
        if cells[0].endswith(":"):
            section = cells[0]
        elif section == "TYPES:" and len(cells) > 1:
            types[cells[0]] = cells[1]
        elif section == "ATOMS:":
            if cells[-1] not in types:
                raise ValueError(f"line {line} has the type {cells[-1]}, which is not under types:")
            atoms.append((line, [*cells[:-1], types[cells[-1]]]))
    return atoms


def _number(cell: str) -> float | None:
    try:
        return float(cell) if math.isfinite(float(cell)) else None
    except ValueError:
        return None
