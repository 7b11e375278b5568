"""Atoms that a file gives more than once."""

import numpy as np

from molgauge.formats.structure import Mask, Structure
from molgauge.tools.atoms.names import is_monomer


def in_first_location(model: Structure) -> Mask:
    """Return the atoms that are no later alternative: to an atom of the same name, or to a residue of another type."""
    kept = np.ones(len(model), bool)
    if model.altlocs is None:
        return kept
    residue_at: dict[tuple, str] = {}
    location_of: dict[tuple, str] = {}
    atoms = np.flatnonzero(np.isin(model.residues, model.residues[model.altlocs != ""]))
    columns = model.chains, model.residue_numbers, model.insertion_codes, model.types, model.altlocs
    for atom, *position, sort, location in zip(atoms, *(column[atoms].tolist() for column in columns), strict=True):
        residue, name, _ = model.names[sort]
        is_water = residue == "HOH"  # which may share its number with an amino acid
        first_residue = residue_at.setdefault((*position, is_water), residue)
        first_location = location_of.setdefault((*position, residue, name), location)
        kept[atom] = not location or (residue == first_residue and location == first_location)
    return kept


def is_repeat(model: Structure) -> Mask:
    """Return the atoms of proteins and nucleic acids that are listed again, in the same place."""
    repeats = np.zeros(len(model), bool)
    keys = model.xyz @ [1.0, np.e, np.pi]
    if not np.diff(np.sort(keys)).all():
        order = np.lexsort([model.residue_numbers, model.types, *model.xyz.T])
        rows = np.column_stack([model.residue_numbers, model.types, model.xyz])[order]
        repeats[order[1:]] = (rows[1:] == rows[:-1]).all(axis=1) & (model.chains[order[1:]] == model.chains[order[:-1]])
        repeats &= model.each(lambda names: is_monomer(names.residue))
    return repeats
