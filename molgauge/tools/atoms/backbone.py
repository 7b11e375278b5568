"""How the residues of proteins and nucleic acids follow one another."""

import numpy as np

from molgauge.formats.structure import Indices, Mask, Structure
from molgauge.tools.atoms.bonds import distances
from molgauge.tools.atoms.names import END_CAPS, standard_names

# The atom that stands for a residue in its chain, and how far in Å it may be from that of the next, best first.
GUIDES = {"CA": 4.5, "BB": 5.5, "C4'": 7.5, "P": 8.0, "BB1": 8.0}
NUCLEIC_GUIDES = "C4'", "P", "BB1"
TAILS, HEADS = ("C", "O3'"), ("N", "P")  # the atoms that bond to the next residue, and to the one before
LINK = 2.0  # Å: longer than a peptide or phosphoester bond, and shorter than any contact


def named(atoms: Structure, *names: str) -> Indices:
    """Return each residue's atom with the earliest of these names that it has, or −1."""
    ranks = {name: rank for rank, name in enumerate(reversed(names), 1)}
    rank, found = (
        atoms.each(lambda each: ranks.get(standard_names(each).atom, 0)),
        np.full(len(atoms.residue_starts), -1),
    )
    for wanted in ranks.values():
        found[atoms.residues[rank == wanted]] = np.flatnonzero(rank == wanted)
    return found


def guides_of(atoms: Structure) -> Indices:
    guides = named(atoms, *GUIDES)
    return np.where(guides < 0, atoms.residue_starts, guides)


def follows(atoms: Structure) -> Mask:
    """Return which residues are joined to the one before: by a bond, or in a trace or among beads by nearness."""
    tails, heads, guides = named(atoms, *TAILS)[:-1], named(atoms, *HEADS)[1:], guides_of(atoms)
    reach = atoms.each(lambda names: GUIDES.get(standard_names(names).atom, np.nan))[guides]
    coarse = (atoms.residue_sizes == 1) | (atoms.elements[guides] == "")
    near = (distances(atoms, guides[:-1], guides[1:]) < np.maximum(reach[:-1], reach[1:])) & (coarse[:-1] | coarse[1:])
    joined = np.where((tails >= 0) & (heads >= 0), distances(atoms, tails, heads) < LINK, near)
    return np.append(False, joined & (atoms.chains[guides[:-1]] == atoms.chains[guides[1:]]))


def starts_chain(atoms: Structure) -> Mask:
    """Return which residues begin a molecule. A break alone does not, since residues may be missing there."""
    guides = guides_of(atoms)
    chains, step, residues = atoms.chains[guides], np.diff(atoms.residue_numbers[guides]), atoms.residue_names[guides]
    nucleic = atoms.each(lambda names: standard_names(names).atom in NUCLEIC_GUIDES)[guides]
    closed = (named(atoms, "OXT") >= 0) | np.isin(residues, END_CAPS)
    ended = (
        closed[:-1]
        | (residues[1:] == "ACE")
        | (nucleic[1:] != nucleic[:-1])
        | ((step < 0) & _repeats(atoms, guides)[1:])
    )
    # Without a chain's name to go by, a break ends the chain unless the numbers show a gap.
    parted = (step <= 1) | (nucleic & (named(atoms, "P", "BB1") < 0))[1:]
    if atoms.parts is not None:
        parted |= np.diff(atoms.parts[guides]) != 0
    return np.append(
        True, (chains[1:] != chains[:-1]) | (~follows(atoms)[1:] & (ended | (parted & (chains[1:] == ""))))
    )


def _repeats(atoms: Structure, guides: Indices) -> Mask:
    """Return which residues have the chain, number and insertion code of an earlier one."""
    columns = atoms.chains, atoms.residue_numbers, atoms.insertion_codes
    keys = np.rec.fromarrays([column[guides] for column in columns])
    return ~np.isin(np.arange(len(guides)), np.unique(keys, return_index=True)[1])
