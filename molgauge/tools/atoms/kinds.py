"""What each atom belongs to: a protein or nucleic acid, another molecule, an ion or water."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from molgauge.formats.structure import Kind, Mask, Names, Structure
from molgauge.tools.atoms import names as known
from molgauge.tools.atoms.backbone import GUIDES, HEADS, LINK, NUCLEIC_GUIDES, TAILS
from molgauge.tools.atoms.bonds import components, covalent_bonds, shortest

FREE_IONS = "Li", "Na", "K", "Rb", "Cs", "Mg", "Ca", *known.HALOGENS


def kinds_of(model: Structure) -> NDArray[np.int8]:
    if not model.names[0].residue:
        return _by_bonds(model)
    starts, sizes = model.residue_starts, model.residue_sizes
    kinds = np.frombuffer(bytes(map(_by_names, model.names)), np.int8)[model.types[starts]]
    # A name is not enough: UNK and MET are common names of other molecules.
    has_backbone = np.logical_or.reduceat(model.each(_is_backbone, bool), starts)
    if not has_backbone.all():
        only_hydrogens = np.logical_and.reduceat(model.each(known.is_hydrogen), starts)
        kinds[(kinds == Kind.POLYMER) & ~has_backbone & ~only_hydrogens] = Kind.LIGAND
    if model.declared is None and not kinds.any() and (model.hetero is None or not model.hetero.any()):
        return np.full(len(model), Kind.POLYMER, np.int8)
    for residue in np.flatnonzero((sizes <= 5) & (kinds == Kind.LIGAND)):
        kinds[residue] = _by_formula(tuple(model.elements[starts[residue] :][: sizes[residue]].tolist()))
    solute = kinds <= Kind.LIGAND
    if model.declared is not None and (model.declared[starts] & solute).any():
        # A TER at a gap leaves the rest of a chain undeclared.
        stray = (kinds == Kind.POLYMER) & ~model.declared[starts] & (model.hetero is not None and ~model.hetero[starts])
        polymer = (model.declared[starts] & solute) | (stray & (np.convolve(stray, [1, 1, 1])[1:-1] > 1))
    else:
        polymer = _linked(model, kinds, has_backbone)
    return np.repeat(np.where(solute, np.where(polymer, Kind.POLYMER, Kind.LIGAND), kinds), sizes).astype(np.int8)


@cache
def _by_names(names: Names) -> Kind:
    residue = names.residue.upper()
    if residue in known.WATERS:
        return Kind.WATER
    if known.ion_element(names) or residue in known.SEVERAL_ATOM_IONS or residue == "ION":
        return Kind.ION
    return Kind.POLYMER if known.is_monomer(residue) else Kind.LIGAND


@cache
def _is_backbone(names: Names) -> bool:
    residue, atom, _ = known.standard_names(names)
    return atom in GUIDES and not (atom in NUCLEIC_GUIDES and residue in ("UNK", *known.AMINO_ACIDS))


@cache
def _by_formula(elements: tuple[str, ...]) -> Kind:
    if sorted(element.replace("D", "H") for element in elements if element.isalpha()) == ["H", "H", "O"]:
        return Kind.WATER
    return Kind.ION if len(elements) == 1 and known.forms_ions(elements[0]) else Kind.LIGAND


def _linked(model: Structure, kinds: NDArray[np.int8], has_backbone: Mask) -> Mask:
    """Return the known monomers in ATOM records, and the residues that a chain's backbone runs on through."""
    starts, sizes = model.residue_starts, model.residue_sizes
    monomer = kinds == Kind.POLYMER
    polymer = monomer.copy() if model.hetero is None else monomer & (~model.hetero[starts] | (sizes == 1))
    if not polymer.any():
        polymer = monomer.copy()
    is_between = np.convolve(polymer, [1, 0, 1])[1:-1] == 2
    could_join = has_backbone | is_between | np.isin(model.residue_names[starts], list(known.CAPS))
    doubtful = (kinds <= Kind.LIGAND) & ~polymer & (could_join | (sizes <= 2))
    for residue in np.flatnonzero(polymer[1:] & doubtful[:-1]).tolist():
        _extend(model, polymer, doubtful, residue + 1, -1)
    for residue in np.flatnonzero(polymer[:-1] & doubtful[1:]).tolist():
        _extend(model, polymer, doubtful, residue, 1)
    return polymer


def _extend(model: Structure, polymer: Mask, doubtful: Mask, residue: int, step: int) -> None:
    def atoms(residue: int) -> slice:
        return slice(start := model.residue_starts[residue], start + model.residue_sizes[residue])

    while 0 <= residue + step < len(polymer) and doubtful[residue + step]:
        own, other = atoms(residue), atoms(residue + step)
        joins = [
            known.standard_names(model.names[sort]).atom in (TAILS if step > 0 else HEADS) for sort in model.types[own]
        ]
        offsets = (model.xyz[other, None] - model.xyz[own][joins]).reshape(-1, 3)
        if not (np.linalg.norm(shortest(offsets, model.box), axis=1) < LINK).any():
            return
        residue += step
        polymer[residue] = True


def _by_bonds(model: Structure) -> NDArray[np.int8]:
    """Find water and ions in a file that has no residues. If it holds nothing else, they are what it is about."""
    kinds, elements = np.full(len(model), Kind.LIGAND, np.int8), model.elements
    hydrogens, oxygens, ions = np.isin(elements, ("H", "D")), elements == "O", np.isin(elements, FREE_IONS)
    if ions.any() or (hydrogens.any() and oxygens.any()):
        groups = components(len(model), *covalent_bonds(model)[:2])
        size, with_hydrogen, with_oxygen = (np.bincount(groups, each)[groups] for each in (None, hydrogens, oxygens))
        kinds[(size == 3) & (with_hydrogen == 2) & (with_oxygen == 1)] = Kind.WATER
        kinds[(size == 1) & ions] = Kind.ION
    return kinds if (kinds == Kind.LIGAND).any() else np.full(len(model), Kind.LIGAND, np.int8)
