"""mmCIF files, through gemmi."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

import gemmi
import numpy as np

from molgauge.formats.structure import Structure, Texts
from molgauge.formats.structures.columns import NAME_LENGTH, as_text, field, structure
from molgauge.formats.text import Piece

SITE = "_atom_site."
PLACE = re.compile(r"^string:(\d+):\d+\(\d+\)")  # in gemmi's messages
FULL_HEADER = re.compile(r"\n_(audit|ma_|entity_poly)")
MODEL = f"{SITE}pdbx_pdb_model_num"
OPTIONAL = "id", "type_symbol", "label_alt_id", "label_asym_id", "occupancy", "B_iso_or_equiv"  # gemmi wants them
EXPERIMENTAL = "_exptl.method", "_atom_sites.fract_transf_matrix[1][1]"


def pieces(stream: TextIO) -> Iterator[Piece]:
    """Yield the file with the rows of one model at a time. Only the last has what follows the atoms."""
    header, tags, lines = _up_to_atoms(stream)
    rows, earlier_rows = list[str](), 0
    if MODEL in tags:
        from_end, first, model = len(tags) - tags.index(MODEL), "", ""
        for line in lines:
            cells = line.rsplit(None, from_end)
            if len(cells) > from_end and cells[1] != model and len(line.split()) == len(tags) and line[0] != "#":
                if cells[1] == first:
                    raise ValueError(f"the atoms of model {first} are not listed together")
                if model:
                    yield Piece(header + "".join(rows), 1)
                    rows, earlier_rows = [], len(rows)
                first, model = first or cells[1], cells[1]
            rows.append(line)
            if line.startswith(("_", "loop_", "data_")):
                break
    rows += lines
    if next((row for row in reversed(rows) if row.strip()), "").startswith(("ATOM", "HETATM")):
        is_archived = FULL_HEADER.search(header) and "\n#" in header  # then "#" closes every table
        if (
            is_archived
            or len(rows) < earlier_rows / 2
            or (not rows[-1].endswith("\n") and len(rows[-1].split()) < len(rows[0].split()))
        ):
            raise ValueError("it is cut off inside its table of atoms")
    yield Piece(header + "".join(rows), 1)


def parse(piece: Piece) -> Iterator[Structure]:
    try:
        block = next(block for block in gemmi.cif.read_string(piece.text) if block.find_values(f"{SITE}Cartn_x"))
        has_elements = bool(block.find_values(f"{SITE}type_symbol"))
        if loop := block.find_values(f"{SITE}Cartn_x").get_loop():
            loop.add_columns([SITE + tag for tag in OPTIONAL if not block.find_values(SITE + tag)], ".")
        read = gemmi.make_structure_from_block(block)
        chains = _take_chain_names(read)
        flat: Any = gemmi.FlatStructure(read)
    except StopIteration:
        raise ValueError(f"it has no table of atoms ({SITE}Cartn_x)") from None
    except (RuntimeError, ValueError) as error:
        reason = " ".join(PLACE.sub(r"line \1", str(error)).split())
        raise ValueError(f"it is cut off, or no sound mmCIF: {reason}") from None
    if not len(flat.pos):
        raise ValueError("its table of atoms lacks the names of atoms or residues, or the residues' numbers")
    is_box = read.spacegroup_hm in ("", "P 1") and not any(block.find_values(tag) for tag in EXPERIMENTAL)
    is_declared = bool(block.find_values("_entity.type")) and (flat.entity_type != gemmi.EntityType.Unknown.value).all()
    elements = np.where(flat.elements == 0, b"", flat.element_names) if has_elements else None
    for number in dict.fromkeys(model.num for model in read):
        rows = np.flatnonzero(flat.model_num == number)
        if np.diff(np.sort(flat.serials[rows])).all():  # gemmi gathers the atoms of a residue, and their ids undo that
            rows = rows[np.argsort(flat.serials[rows])]
        yield structure(
            flat.pos[rows],
            field(flat.residue_names[rows], 0, 8),
            field(flat.atom_names[rows], 0, 8),
            None if elements is None else elements[rows],
            residue_numbers=flat.resnums[rows].astype(np.int64),
            insertion_codes=as_text(flat.icodes[rows]),
            chains=chains[rows],
            altlocs=as_text(flat.altlocs[rows]) if flat.altlocs.any() else None,
            hetero=flat.het_flags[rows] == ord("H"),
            declared=flat.entity_type[rows] == gemmi.EntityType.Polymer.value if is_declared else None,
            box=np.array(read.cell.orth.mat).T if is_box and read.cell.is_crystal() else None,
        )


def _take_chain_names(read: gemmi.Structure) -> Texts:
    """Return each atom's chain, and clear the names that are too long for a `FlatStructure`."""
    parts = [part for model in read for part in model]
    names = np.repeat([part.name for part in parts], [part.count_atom_sites() for part in parts])
    for part in parts:
        if max(len(part.name), *(len(span.subchain_id()) for span in part.subchains())) >= NAME_LENGTH:
            part.name = ""
            for residue in part:
                residue.subchain = residue.entity_id = ""
    return names


def _up_to_atoms(stream: TextIO) -> tuple[str, list[str], Iterator[str]]:
    """Return the text before the first atom, the columns of the atoms' table, and the remaining lines."""
    head, tags = list[str](), list[str]()
    for line in stream:
        if line.lstrip().lower().startswith(SITE):
            tags.append(line.strip().lower())
        elif tags and line.strip():
            return "".join(head), tags, chain([line], stream)
        head.append(line)
    return "".join(head), tags, stream
