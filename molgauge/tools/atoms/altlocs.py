"""Alternate locations."""

import numpy as np

from molgauge.formats.structure import Mask, Structure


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
