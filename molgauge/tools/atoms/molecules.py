"""Which atoms make one molecule, and where its ends are."""

from dataclasses import replace

import numpy as np

from molgauge.formats.structure import Indices, Kind, Mask, Structure
from molgauge.reference.arrays import Floats
from molgauge.tools.atoms.bonds import components, covalent_bonds, shortest
from molgauge.tools.atoms.names import standard_names

# The atom that stands for a residue in its chain, and how far in Å it may be from that of the next, best first.
GUIDES = {"CA": 4.5, "BB": 5.5, "C4'": 7.5, "P": 8.0, "BB1": 8.0}
BEAD_STRETCH = 1.5  # of the usual distance between successive beads


def molecules_of(atoms: Structure) -> Indices:
    """Return each atom's molecule, counted from 0. A chain with missing residues is one molecule."""
    polymer = atoms.of(Kind.POLYMER)
    groups = np.empty(len(atoms), np.int64)
    if polymer.any():
        chains = atoms[polymer]
        groups[polymer] = np.cumsum(_starts_chain(chains))[chains.residues] - 1
    if not polymer.all():
        others = atoms[~polymer]
        groups[~polymer] = len(atoms) + components(len(others), *links_of(others)[:2])
    return in_order_of_appearance(groups)[1]


def with_chain_names(atoms: Structure) -> Structure:
    """Number the molecules from 1, if there are several and the file names no chains."""
    if atoms.chains[0] or (atoms.chains != "").any():
        return atoms
    molecules = molecules_of(atoms)
    return (
        replace(atoms, chains=np.arange(1, molecules.max() + 2).astype(np.str_)[molecules])
        if molecules.any()
        else atoms
    )


def links_of(atoms: Structure) -> tuple[Indices, Indices, Mask]:
    """Return the pairs that are joined, and whether each is joined across a face of the box.

    These are the bonds and, for beads and traces, which have none, the steps from one to the next.
    """
    first, second, cells = covalent_bonds(atoms)
    loose = np.bincount(np.concatenate([first, second]), minlength=len(atoms)) == 0
    polymer = atoms.of(Kind.POLYMER)
    guides, linked = _guides(atoms)
    steps = np.flatnonzero(linked & polymer[guides])
    pairs = [(guides[steps - 1], guides[steps])]
    beads = np.flatnonzero(loose & (atoms.elements == "") & (atoms.of(Kind.LIGAND)))
    if len(beads) > 1:
        pairs.append(_bead_steps(atoms, beads))
    strays = np.flatnonzero(loose & polymer)
    pairs.append((guides[atoms.residues[strays]], strays))
    before, after = (np.concatenate(ends) for ends in zip(*pairs, strict=True))
    offsets = atoms.xyz[after] - atoms.xyz[before]
    crossing = ~np.isclose(shortest(offsets, atoms.box), offsets).all(axis=1)
    return np.append(first, before), np.append(second, after), np.append(cells.any(axis=1), crossing)


def ends_of(atoms: Structure, molecules: Indices) -> tuple[Indices, Indices]:
    """Return the two end atoms of each molecule: its first and last Cα or C4', or else the two most bonds apart."""
    polymer, guides = atoms.of(Kind.POLYMER), _guides(atoms)[0]
    is_guide = np.isin(np.arange(len(atoms)), guides) & atoms.each(lambda names: standard_names(names).atom in GUIDES)
    rank = np.where(polymer, is_guide, ~np.isin(atoms.elements, ("H", "D")))
    order = np.arange(len(atoms))
    start, end = _greatest(molecules, rank, -order), _greatest(molecules, rank, order)
    others = ~polymer[start] & (atoms.elements[start] != "")
    if others.any():
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import dijkstra

        first, second, _ = covalent_bonds(atoms)
        graph = coo_array((np.ones(len(first)), (first, second)), (len(atoms), len(atoms))).tocsr()
        far = _greatest(molecules, rank, dijkstra(graph, False, start[others], min_only=True), order)
        near = _greatest(molecules, rank, dijkstra(graph, False, far[others], min_only=True), -order)
        start, end = np.where(others, near, start), np.where(others, far, end)
    return start, end


def in_order_of_appearance(keys: np.ndarray) -> tuple[Indices, Indices]:
    """Return the first item of each group of equal keys, and each item's group."""
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[groups]


def _greatest(groups: Indices, *keys: np.ndarray) -> Indices:
    """Return the item of each group with the greatest keys."""
    return np.lexsort([*reversed(keys), groups])[np.cumsum(np.bincount(groups)) - 1]


def _guides(atoms: Structure) -> tuple[Indices, Mask]:
    """Return the atom that stands for each residue, and whether it is within a step of the one before."""
    ranks = {name: len(GUIDES) - place for place, name in enumerate(GUIDES)}
    rank = atoms.each(lambda names: ranks.get(standard_names(names).atom, 0))
    guides = _greatest(atoms.residues, rank, -np.arange(len(atoms)))
    reach = np.array([max(GUIDES.values()), *reversed(GUIDES.values())])[rank[guides]]
    near = _apart(atoms, guides[:-1], guides[1:]) < np.maximum(reach[:-1], reach[1:])
    return guides, np.append(False, near & (atoms.chains[guides[:-1]] == atoms.chains[guides[1:]]))


def _starts_chain(atoms: Structure) -> Mask:
    """Return which residues begin a molecule: at a new name, after OXT, or at a break with no gap in the numbers."""
    guides, linked = _guides(atoms)
    chains, step = atoms.chains[guides], np.diff(atoms.residue_numbers[guides])
    closed = np.bincount(atoms.residues, atoms.each(lambda names: standard_names(names).atom == "OXT"))[:-1] > 0
    unnamed = chains[1:] == ""
    broken = ~linked[1:] & (closed | (unnamed & (step <= 1)) | ((step < 0) & _repeats(atoms, guides)[1:]))
    return np.append(True, (chains[1:] != chains[:-1]) | broken | (closed & unnamed))


def _repeats(atoms: Structure, guides: Indices) -> Mask:
    """Return which residues have the chain, number and insertion code of an earlier one."""
    keys = np.rec.fromarrays(
        [column[guides] for column in (atoms.chains, atoms.residue_numbers, atoms.insertion_codes)]
    )
    return ~np.isin(np.arange(len(guides)), np.unique(keys, return_index=True)[1])


def _bead_steps(atoms: Structure, beads: Indices) -> tuple[Indices, Indices]:
    """Join the beads of a residue, and residues that are numbered in turn and whose beads are a usual step apart."""
    before, after = beads[:-1], beads[1:]
    apart = _apart(atoms, before, after)
    near = (apart < BEAD_STRETCH * np.median(apart)) & (atoms.chains[before] == atoms.chains[after])
    if not atoms.names[0].residue:
        return before[near], after[near]
    in_turn = np.isin(atoms.residue_numbers[after] - atoms.residue_numbers[before], (1, -9_999, -99_999))
    joined = (near & in_turn) | (atoms.residues[before] == atoms.residues[after])
    return before[joined], after[joined]


def _apart(atoms: Structure, first: Indices, second: Indices) -> Floats:
    return np.linalg.norm(shortest(atoms.xyz[second] - atoms.xyz[first], atoms.box), axis=1)
