"""PDB files, through gemmi.

gemmi expects the archive's files. In others it reads a damaged number as 0, merges residues that share a number, cuts
names such as TIP3, and takes the hydrogen HG for mercury. So the lines are looked over first.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TextIO

import gemmi
import numpy as np

from molgauge.formats.structure import Indices, Mask, Structure
from molgauge.formats.structures.columns import BLANK, Bytes, Characters, as_text, characters, field, numbers, structure
from molgauge.formats.text import Piece, ends_inside_number

NEWLINE = "\n"
CHUNK = 2**18
MODEL_END = re.compile(
    r"\n(?:END(?:MDL)?(?![A-Z_])[^\n]*|(?=MODEL )|(?P<hidden>[^A-Za-z#\n]\S{0,8} *(?:ATOM|HETATM) *\d))"
)
ATOM = re.compile(r"\n(?:ATOM|HETATM)", re.IGNORECASE)
CLOSING = "TER", "END", "CONECT", "MASTER"
OPENING = "HEADER", "SEQRES", "MODEL"  # a file that has one of these closes its atoms too
EXPERIMENTAL = b"EXPD", b"SCAL"
USUAL_ATOMS = 10_000


def pieces(stream: TextIO) -> Iterator[Piece]:
    """Split at ENDMDL, or at END, with which some programs separate frames."""
    header, parts, line, found = "", ["\n"], 0, False
    while chunk := stream.read(CHUNK):
        block, start = parts.pop() + chunk + stream.readline(), 0
        for end in MODEL_END.finditer(block):
            stop = end.end() - (end[0] == NEWLINE)
            text = "".join([header, *parts, block[start:stop]])
            if end["hidden"]:
                raise ValueError(f"line {line + text.count(NEWLINE)} has something before its ATOM or HETATM")
            header, parts, start = text, [], stop
            if ATOM.search(text):
                yield Piece(text, line)
                header, line, found = "", line + text.count("\n"), True
        parts += [block[start:-1], block[-1:]] if start < len(block) else [""]
    text = "".join([header, *parts])
    if ATOM.search(text):
        _require_whole(text, found)
        yield Piece(text, line)
    elif not found:
        raise ValueError("it has no ATOM or HETATM records")


def parse(piece: Piece) -> Iterator[Structure]:
    rows = characters(piece.text, 81)
    records = field(rows[:, :4] & ~np.uint8(32), 0, 4)  # in upper case
    is_atom = (records == b"ATOM") | (records == b"HETA")
    atoms, lines = rows[is_atom], piece.first_line + np.flatnonzero(is_atom)
    _require_numbers(atoms, lines)
    # A fourth letter belongs to the residue's name, unless it begins a chain's name after a standard residue.
    long_chains = atoms[0, 20] != BLANK != atoms[0, 21] and gemmi.find_tabulated_residue(_text(atoms[0, 17:20])).found()
    read = _through_gemmi(rows, is_atom, is_atom | (records == b"TER") | (records == b"CRYS"), long_chains)
    has_sequence = (records == b"SEQR").any()
    if has_sequence:
        read.setup_entities()
    flat = gemmi.FlatStructure(read)
    order = np.argsort(flat.occ.astype(np.int64) * 1000 + flat.b_iso.astype(np.int64), kind="stable")
    is_box = read.spacegroup_hm in ("", "P 1", "P1") and not any((records == each).any() for each in EXPERIMENTAL)
    yield structure(
        flat.pos[order],
        field(atoms, 17, 20 if long_chains else 21),
        field(atoms, 12, 16),
        _elements(atoms),
        residue_numbers=flat.resnums[order].astype(np.int64),
        insertion_codes=as_text(atoms[:, 26]),
        chains=_chains(atoms, long_chains),
        parts=np.cumsum(records == b"TER")[is_atom] if atoms[0, 21] == BLANK else None,
        altlocs=as_text(atoms[:, 16]) if (atoms[:, 16] != BLANK).any() else None,
        hetero=records[is_atom] == b"HETA",
        declared=flat.entity_type[order] == gemmi.EntityType.Polymer.value if has_sequence else None,
        box=np.array(read.cell.orth.mat).T if is_box and read.cell.is_crystal() else None,
    )


def _through_gemmi(rows: Characters, is_atom: Mask, needed: Mask, long_chains: bool) -> gemmi.Structure:
    rows, is_atom = rows[needed], is_atom[needed]
    count = int(is_atom.sum())
    rows[is_atom, 54:], rows[:, -1] = _numbered_ends(max(count, USUAL_ATOMS))[:count], ord("\n")
    if not long_chains:
        rows[is_atom, 20] = BLANK
    try:
        return gemmi.read_pdb_string(rows.tobytes())
    except RuntimeError as error:
        raise ValueError(" ".join(str(error).split())) from None


@lru_cache(maxsize=1)
def _numbered_ends(count: int) -> Characters:
    """Return ends of lines whose occupancy and B-factor hold the line's place, by which the order is restored."""
    ends = np.full((count, 27), BLANK, np.uint8)
    ends[:, [0, 1, 2, 3, 4, 5, 9, 10, 11]] = np.arange(count)[:, None] // 10 ** np.arange(8, -1, -1) % 10 + ord("0")
    return ends


def _require_numbers(atoms: Characters, lines: Indices) -> None:
    cells = np.ascontiguousarray(atoms[:, 30:54])
    if (
        cells.tobytes().translate(None, b" -.0123456789")
        or (cells[:, 4::8] != ord(".")).any()
        or BLANK in cells[:, 7::8]
    ):
        numbers(cells.view("S8"), lines)


def _require_whole(text: str, follows_models: bool) -> None:
    """Refuse a last model, without END, that shows signs of having been cut off."""
    lines = text.split("\n")
    *before, last = (number for number, line in enumerate(lines) if line[:6].upper().startswith(("ATOM", "HETATM")))
    if any(line.startswith(CLOSING) for line in lines[last:]):
        return
    widths = [len(lines[number].rstrip()) for number in before[-20:]]
    tail = lines[-1].upper()
    ends_in_atom = bool(tail) and tail[:4] in ("ATOM"[: len(tail)], "HETA"[: len(tail)])
    if ends_in_atom and (len(tail) < min(widths, default=54) or ends_inside_number(lines[-20:])):
        raise ValueError("it is cut off in the middle of an atom's line")
    if follows_models or any(line.startswith(OPENING) for line in lines):
        raise ValueError("it is cut off: no TER or END follows its last atom. If it is whole, add a line END")


def _elements(atoms: Characters) -> Bytes:
    """Return the element columns. Without them, the archive's layout starts two-letter symbols further left."""
    symbols = atoms[:, 76:78].copy()
    letters = _is_letter(symbols)
    sound = letters | (symbols == BLANK)
    missing = ~((letters[:, 0] & sound[:, 1]) | (letters[:, 1] & sound[:, 0]))
    if missing.any():
        symbols[missing] = BLANK
        if (atoms[:, 12] == BLANK).mean() > 0.3:
            wide = missing & _is_letter(atoms[:, 12:14]).all(axis=1) & (atoms[:, 15] == BLANK)
            wide &= (atoms[:, 0] == ord("H")) & (atoms[:, 12] != ord("H"))
            symbols[wide] = atoms[wide, 12:14]
    return field(symbols, 0, 2)


def _chains(atoms: Characters, long_chains: bool) -> np.ndarray:
    """Return the chains' names. CHARMM and NAMD name segments, and give the chain no letter, or the segment's first."""
    if long_chains:
        return np.strings.strip(field(atoms, 20, 22)).astype(np.str_)
    chains, segments = as_text(atoms[:, 21]), atoms[:, 72:76]
    if segments.tobytes() == segments[0].tobytes() * len(segments):
        return chains
    named = (atoms[:, 21] == BLANK) | ((atoms[:, 21] == segments[:, 0]) & _is_letter(segments[:, 1:3]).all(axis=1))
    return np.where(named, np.strings.strip(field(atoms, 72, 76)).astype(np.str_), chains)


def _is_letter(codes: Characters) -> Mask:
    return (codes | 32) - np.uint8(ord("a")) < 26


def _text(codes: Characters) -> str:
    return codes.tobytes().decode().strip()
