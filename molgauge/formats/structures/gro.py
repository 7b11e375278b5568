"""GROMACS's GRO files: fixed columns, in nanometres, and a box after each frame."""

from collections.abc import Iterator
from typing import TextIO

import numpy as np

from molgauge.formats.structure import Structure
from molgauge.formats.structures.columns import characters, field, numbers, structure
from molgauge.formats.text import Piece, counted_frames
from molgauge.formats.trajectories import ANGSTROMS_PER_NM

BOX_ROWS, BOX_COLUMNS = [0, 1, 2, 0, 0, 1, 1, 2, 2], [0, 1, 2, 1, 2, 0, 2, 0, 1]  # of each number on the box's line


def pieces(stream: TextIO) -> Iterator[Piece]:
    return counted_frames(stream, count_line=1, other_lines=3)


def parse(piece: Piece) -> Iterator[Structure]:
    body, _, last = piece.text.removesuffix("\n").split("\n", 2)[2].rpartition("\n")
    if not body:
        raise ValueError("it has no atoms")
    first = body.partition("\n")[0]
    points = [column for column in range(20, len(first)) if first[column] == "."]
    width = points[1] - points[0] if len(points) > 2 else 8  # the format lets the precision vary
    rows = characters(body, 20 + 3 * width)
    lines = piece.first_line + 2 + np.arange(len(rows) + 1)
    xyz = numbers(np.ascontiguousarray(rows[:, 20:]).view(f"S{width}"), lines)
    if len(last.split()) not in (3, 9):
        raise ValueError(
            f"line {lines[-1]} should give the box in 3 or 9 numbers: it is cut off, or the count is wrong"
        )
    edges, box = numbers(np.array([last.split()]), lines[-1:], "an edge of the box")[0], np.zeros((3, 3))
    box[BOX_ROWS[: len(edges)], BOX_COLUMNS[: len(edges)]] = edges
    yield structure(
        xyz * ANGSTROMS_PER_NM,
        field(rows, 5, 10),
        field(rows, 10, 15),
        residue_numbers=numbers(field(rows, 0, 5), lines, "a residue's number").astype(np.int64),
        box=box * ANGSTROMS_PER_NM,
    )
