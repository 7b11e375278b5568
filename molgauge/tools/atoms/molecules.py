"""Which atoms make one molecule, and where its ends are."""

from dataclasses import replace

import numpy as np

from molgauge.formats.structure import Indices, Kind, Mask, Structure
from molgauge.tools.atoms.backbone import GUIDES, follows, guides_of, named, starts_chain
from molgauge.tools.atoms.beads import bead_steps
from molgauge.tools.atoms.bonds import components, covalent_bonds, shortest
from molgauge.tools.atoms.names import forms_ions, is_hydrogen


def molecules_of(atoms: Structure) -> Indices:
    """Return each atom's molecule, counted from 0. A chain is one, across its gaps, with what is bonded to it."""
    polymer = atoms.of(Kind.POLYMER)
    groups = np.empty(len(atoms), np.int64)
    if polymer.any():
        chains = atoms[polymer]
        groups[polymer] = np.cumsum(starts_chain(chains))[chains.residues] - 1
    if not polymer.all():
        first, second, _ = links_of(atoms)
        organic = ~atoms.each(lambda names: forms_ions(names.element) or is_hydrogen(names))
        inside = ~polymer[first] & ~polymer[second] & ~atoms.of(Kind.ION)[first] & ~atoms.of(Kind.ION)[second]
        others = components(len(atoms), first[inside], second[inside])
        owners = len(atoms) + np.arange(len(atoms))
        for chain, other in (first, second), (second, first):
            bound = polymer[chain] & atoms.of(Kind.LIGAND)[other] & organic[chain] & organic[other]
            owners[others[other[bound]]] = groups[chain[bound]]
        groups[~polymer] = owners[others[~polymer]]
    return in_order_of_appearance(groups)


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
    guides = guides_of(atoms)
    steps = np.flatnonzero(follows(atoms) & polymer[guides])
    pairs = [(guides[steps - 1], guides[steps])]
    beads = np.flatnonzero(loose & (atoms.elements == "") & (atoms.of(Kind.LIGAND)))
    if len(beads) > 1:
        pairs.append(bead_steps(atoms, beads))
    strays = np.flatnonzero(loose & polymer)
    pairs.append((guides[atoms.residues[strays]], strays))
    before, after = (np.concatenate(ends) for ends in zip(*pairs, strict=True))
    offsets = atoms.xyz[after] - atoms.xyz[before]
    crossing = ~np.isclose(shortest(offsets, atoms.box), offsets).all(axis=1)
    return np.append(first, before), np.append(second, after), np.append(cells.any(axis=1), crossing)


def ends_of(atoms: Structure, molecules: Indices) -> tuple[Indices, Indices]:
    """Return the two end atoms of each molecule: its first and last Cα or C4', or else the two most bonds apart."""
    polymer = atoms.of(Kind.POLYMER)
    is_guide = polymer & np.isin(np.arange(len(atoms)), named(atoms, *GUIDES))
    rank = is_guide * 2 + ~atoms.each(is_hydrogen)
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


def in_order_of_appearance(keys: np.ndarray) -> Indices:
    """Return each item's group of equal keys, counted from 0."""
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[groups]


def _greatest(groups: Indices, *keys: np.ndarray) -> Indices:
    """Return the item of each group with the greatest keys."""
    return np.lexsort([*reversed(keys), groups])[np.cumsum(np.bincount(groups)) - 1]
