"""From columns of text to arrays."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from molgauge.formats.structure import Indices, Names, Structure, Texts

Bytes = NDArray[np.bytes_]
Characters = NDArray[np.uint8]  # [lines, columns]
BLANK = ord(" ")
NAME_LENGTH = 8


def characters(text: str, width: int) -> Characters:
    """Return the lines as rows, cut or filled with blanks to one width."""
    lines = np.array(text.encode("ascii", "replace").split(b"\n"), f"S{width}")
    return np.maximum(lines.view(np.uint8).reshape(-1, width), BLANK)


def field(rows: Characters, start: int, stop: int) -> Bytes:
    return np.ascontiguousarray(rows[:, start:stop]).view(f"S{stop - start}")[:, 0]


def as_text(codes: NDArray[Any]) -> Texts:
    """Return ASCII codes `[n]` or `[n, width]` as strings, in which blanks count for nothing."""
    codes = codes.reshape(len(codes), -1)
    return np.where(codes == BLANK, 0, codes).astype(np.uint32).view(f"U{codes.shape[1]}")[:, 0]


def numbers(cells: NDArray[Any], lines: Indices, what: str = "a coordinate") -> NDArray[np.float64]:
    """Convert `cells`, whose rows come from `lines`, or name the first that is no number."""
    try:
        return cells.astype(np.float64)
    except ValueError:
        for place, cell in np.ndenumerate(cells.astype(np.str_)):
            try:
                float(cell)
            except ValueError:
                raise ValueError(f"line {lines[place[0]]} has {str(cell).strip()!r} for {what}") from None
        raise


def structure(
    xyz: NDArray[np.float64], residues: Bytes, atoms: Bytes, elements: Bytes | None = None, **columns: Any
) -> Structure:
    """Return atoms with these names, and with blanks for the columns that the format lacks."""
    count, blank = len(xyz), np.zeros(len(xyz), "U1")
    names, types = _distinct([residues, atoms, np.zeros(count, "S1") if elements is None else elements])
    blanks = {"residue_numbers": np.ones(count, np.int64), "insertion_codes": blank, "chains": blank}
    return Structure(xyz, names, types, places=np.arange(count), **blanks | columns)


def _distinct(columns: Sequence[Bytes]) -> tuple[tuple[Names, ...], Indices]:
    """Return the distinct rows, and each row's index among them. Names are sorted as integers, which is far quicker."""
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        codes = column.astype(f"S{NAME_LENGTH}").view(np.int64)
        if int(key.max()).bit_length() + int(codes.max()).bit_length() > 63:
            key = _ranked(key)[1]
        if int(key.max()).bit_length() + int(codes.max()).bit_length() > 63:
            codes = _ranked(codes)[1]
        key = key << int(codes.max()).bit_length() | codes
    examples, types = _ranked(key)
    return tuple(map(_names, *(column[examples].tolist() for column in columns))), types


def _ranked(keys: Indices) -> tuple[Indices, Indices]:
    """Return a row for each distinct key, and each row's rank among those."""
    order, ranks = np.argsort(keys), np.empty(len(keys), np.int64)
    rises = np.append(True, keys[order[1:]] != keys[order[:-1]])
    ranks[order] = np.cumsum(rises) - 1
    return order[rises], ranks


@cache
def _names(residue: bytes, atom: bytes, element: bytes) -> Names:
    return Names(residue.decode().strip(), atom.decode().strip(), element.decode().strip().capitalize())
