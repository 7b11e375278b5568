"""PQR files: PDB records that end in a charge and a radius, and whose fields are set apart by blanks."""

import re
from collections.abc import Iterator

import numpy as np

from molgauge.formats.structure import Structure
from molgauge.formats.structures.columns import numbers, structure
from molgauge.formats.structures.pdb import pieces
from molgauge.formats.text import Piece

__all__ = ["parse", "pieces"]

# Fields touch where a program keeps the PDB's columns: "HETATM10000", "A1000", "-10.123-20.456".
RECORD = re.compile(
    r"(?P<record>ATOM|HETATM)\s*[\w*]+\s+(?P<atom>\S{1,4})\s*(?P<residue>\S+)\s+"
    r"(?:(?P<chain>\S+(?=\s+-?\d+[A-Za-z]?\s)|[A-Za-z])\s*)??(?P<number>-?\d+)(?P<code>[A-Za-z]?)(?=[\s-])"
    + r"\s*([-+]?\d*\.\d+|nan|-?inf)" * 5
    + r"(?:\s+(?P<element>[A-Za-z]{1,2}))?\s*",
    re.IGNORECASE | re.ASCII,
)


def parse(piece: Piece) -> Iterator[Structure]:
    rows, lines = [], []
    for number, line in enumerate(piece.text.split("\n"), piece.first_line):
        if line[:6].upper().startswith(("ATOM", "HETATM")):
            if not (found := RECORD.fullmatch(line)):
                raise ValueError(f"line {number} does not have an atom's names, then x, y, z, a charge and a radius")
            rows.append([cell.encode("ascii", "replace") for cell in found.groups("")])
            lines.append(number)
    cells = np.array(rows)
    record, atom, residue, chain, residue_number, code = cells[:, :6].T
    values = numbers(cells[:, 6:11], np.array(lines))
    yield structure(
        values[:, :3].copy(),
        residue,
        atom,
        cells[:, 11],
        residue_numbers=residue_number.astype(np.int64),
        insertion_codes=code.astype(np.str_),
        chains=chain.astype(np.str_),
        hetero=np.strings.upper(record) == b"HETATM",
        radii=values[:, 4].copy(),
    )
