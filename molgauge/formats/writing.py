"""Structures written as PDB or mmCIF, through gemmi."""

import gzip
from pathlib import Path

import gemmi
import numpy as np
from numpy.typing import NDArray

from molgauge.atomic import replacing
from molgauge.formats.structure import Kind, Structure
from molgauge.formats.text import suffix_of

PDB, MMCIF = (".pdb", ".ent"), (".cif", ".mmcif")
ENTITY_TYPES = {Kind.POLYMER: gemmi.EntityType.Polymer, Kind.WATER: gemmi.EntityType.Water}


def require_writable_format(path: Path) -> None:
    if suffix_of(path) not in PDB + MMCIF:
        raise ValueError(f"a structure is written as .pdb or .cif, with or without .gz, and not as {path.name}")


def write_structure(path: Path, atoms: Structure, b_factors: NDArray[np.float64]) -> None:
    require_writable_format(path)
    structure = _for_gemmi(atoms, b_factors)
    if suffix_of(path) in MMCIF:
        text = structure.make_mmcif_document(
            gemmi.MmcifOutputGroups(False, block_name=True, atoms=True, group_pdb=True, entity=True)
        ).as_string()
    elif misfit := _misfit(atoms, b_factors):
        raise ValueError(f"the PDB format has no room for {misfit}: write {path.name} as .cif")
    else:
        text = structure.make_pdb_string(gemmi.PdbWriteOptions(minimal=True, cryst1_record=False, end_record=True))
    with replacing(path) as file:
        file.write(gzip.compress(text.encode()) if path.suffix.lower() == ".gz" else text.encode())


def _misfit(atoms: Structure, b_factors: NDArray[np.float64]) -> str:
    too_large = {
        "a chain's name of several letters": np.strings.str_len(atoms.chains).max() > 1,
        "a residue's name of four letters or more": any(len(names.residue) > 3 for names in atoms.names),
        "an atom's name of five letters or more": any(len(names.atom) > 4 for names in atoms.names),
        "coordinates so far from the origin": atoms.xyz.min() <= -999.999 or atoms.xyz.max() >= 9999.999,
        "a B-factor of 1000 or more": b_factors.max() >= 999.99,
    }
    return next((what for what, found in too_large.items() if found), "")


def _for_gemmi(atoms: Structure, b_factors: NDArray[np.float64]) -> gemmi.Structure:
    model, atom, rows = (
        gemmi.Model(1),
        gemmi.Atom(),
        list(zip(atoms.types.tolist(), atoms.xyz.tolist(), b_factors.tolist(), strict=True)),
    )
    for start, size in zip(atoms.residue_starts.tolist(), atoms.residue_sizes.tolist(), strict=True):
        kind, residue = Kind.LIGAND if atoms.kinds is None else Kind(atoms.kinds[start]), gemmi.Residue()
        residue.name = atoms.names[atoms.types[start]].residue or "UNL"
        residue.seqid = gemmi.SeqId(int(atoms.residue_numbers[start]), atoms.insertion_codes[start] or " ")
        residue.entity_type = ENTITY_TYPES.get(kind, gemmi.EntityType.NonPolymer)
        residue.het_flag = "A" if kind == Kind.POLYMER and (atoms.hetero is None or not atoms.hetero[start]) else "H"
        for sort, position, atom.b_iso in rows[start : start + size]:
            atom.name, atom.element = atoms.names[sort].atom, gemmi.Element(atoms.names[sort].element or "X")
            atom.pos = gemmi.Position(*position)
            residue.add_atom(atom)
        if not start or atoms.chains[start] != atoms.chains[start - 1]:
            chain = model.add_chain(gemmi.Chain(str(atoms.chains[start])))
        chain.add_residue(residue)
    structure = gemmi.Structure()
    structure.name = "areas"
    structure.add_model(model)
    structure.setup_entities()
    return structure
