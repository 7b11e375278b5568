"""XYZ files: a label and three coordinates in ångström for each atom. Extended XYZ adds a box and more columns."""

import re
from collections.abc import Iterator
from typing import TextIO

import numpy as np

from molgauge.formats.structure import Structure
from molgauge.formats.structures.columns import numbers, structure
from molgauge.formats.text import Piece, counted_frames

LATTICE = re.compile(r'\bLattice="([^"]*)"', re.IGNORECASE)
PROPERTIES = re.compile(r'\bProperties="?([\w:]+)', re.IGNORECASE)
NOT_PERIODIC = re.compile(r'\bpbc="F\w* F\w* F\w*"', re.IGNORECASE)
FORTRAN_EXPONENT = re.compile(r"(?<=\d)[dD](?=[-+]\d)")


def pieces(stream: TextIO) -> Iterator[Piece]:
    return counted_frames(stream, count_line=0, other_lines=2)


def parse(piece: Piece) -> Iterator[Structure]:
    _, comment, body = (piece.text.removesuffix("\n") + "\n").split("\n", 2)
    label, x = _columns(comment)
    rows = [line.split() for line in FORTRAN_EXPONENT.sub("e", body).encode("ascii", "replace").splitlines()]
    lines = piece.first_line + 2 + np.arange(len(rows))
    if not rows:
        raise ValueError("it has no atoms")
    for line, row in zip(lines, rows, strict=True):
        if len(row) < max(label + 1, x + 3):
            raise ValueError(f"line {line} does not have an atom's element and three coordinates")
    box = None
    if (lattice := LATTICE.search(comment)) and not NOT_PERIODIC.search(comment):
        if len(edges := lattice[1].split()) != 9:
            raise ValueError(f"line {lines[0] - 1} has a Lattice of {len(edges)} numbers, not 9")
        box = numbers(np.array([edges]), lines - 1, "an edge of the box").reshape(3, 3)
    xyz = numbers(np.array([row[x : x + 3] for row in rows]), lines)
    yield structure(xyz, np.zeros(len(rows), "S1"), np.array([row[label] for row in rows]), box=box)


def _columns(comment: str) -> tuple[int, int]:
    """Return the columns of the label and of x."""
    starts, column = {}, 0
    for name, width in re.findall(r"(\w+):\w:(\d+)", "".join(PROPERTIES.findall(comment))):
        starts[name.lower()], column = column, column + int(width)
    return starts.get("species", starts.get("z", 0)), starts.get("pos", 1)
