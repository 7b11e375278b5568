"""Coarse-grained beads: how they are told from atoms, and how they are strung together."""

from functools import cache

import gemmi
import numpy as np

from molgauge.formats.structure import Indices, Mask, Names, Structure
from molgauge.reference.arrays import Floats
from molgauge.tools.atoms.bonds import distances, shortest
from molgauge.tools.atoms.names import CAPS, NOBLE_GASES, TRACE_ATOMS, WATERS, ion_element, is_monomer

LONGEST_BOND = 2.1  # Å, between the atoms of an organic molecule
FEWEST_BEADS = 4  # fewer atoms with no bond among them are no evidence
FEWEST_IN_COIL = 8  # against the file's own word on their elements
EVEN, MOSTLY = 0.25, 0.6  # steps are even if this share of them lies so near their median
STRETCH = 1.5  # a step may be so much longer than the usual one
USUAL_STEP = 4.5  # Å, in Martini


def unbonded(model: Structure, guessed: Mask) -> Mask:
    """Return which of the model's names are beads', by their geometry. The elements of some were `guessed`.

    A sort of residue is of beads if its atoms mostly lie too far apart to be bonded. Where the file gives elements,
    which a converter may have made up, they must also form coils of even steps.
    """
    suspects = np.fromiter(map(_may_be_bead, model.names, guessed.tolist()), bool)
    if not suspects.any():
        return suspects
    residues = np.array([names.residue for names in model.names])
    metals = np.array([gemmi.Element(names.element).is_metal for names in model.names])
    bonded = _look_bonded(model.xyz)
    for residue in set(residues[suspects].tolist()):
        mine = residues == residue
        atoms = (mine & (suspects | ~guessed))[model.types]
        is_loose = atoms.sum() >= FEWEST_BEADS and not metals[mine].any() and bonded[atoms].mean() < 0.25
        if not is_loose or not (
            guessed[mine].any() or _is_coil(shortest(np.diff(model.xyz[atoms], axis=0), model.box))
        ):
            suspects &= ~mine
    return suspects


def bead_steps(atoms: Structure, beads: Indices) -> tuple[Indices, Indices]:
    """Return pairs that join the beads of a residue, and residues that are numbered in turn and a usual step apart."""
    residues = atoms.residues[beads] if atoms.names[0].residue else np.arange(len(beads))
    inside = residues[:-1] == residues[1:]
    starts = np.flatnonzero(np.append(True, ~inside))
    # A backbone goes on from a residue's last bead, or from its first if the others are a side group.
    firsts, lasts, after = beads[starts[:-1]], beads[starts[1:] - 1], beads[starts[1:]]
    before = np.where(distances(atoms, firsts, after) < distances(atoms, lasts, after), firsts, lasts)
    apart, within = distances(atoms, before, after), distances(atoms, beads[:-1][inside], beads[1:][inside])
    longest = STRETCH * max(np.median(within), USUAL_STEP) if len(within) else np.inf
    in_turn = np.isin(atoms.residue_numbers[after] - atoms.residue_numbers[before], (1, -9_999, -99_999))
    joined = (in_turn | (not atoms.names[0].residue)) & (atoms.chains[before] == atoms.chains[after])
    for residue in set(atoms.residue_names[before].tolist()):
        mine = joined & (atoms.residue_names[before] == residue)
        if mine.any():
            usual = np.median(apart[mine])
            joined[mine] = (apart[mine] < STRETCH * usual) & (usual < longest and _are_even(apart[mine]))
    return np.append(beads[:-1][inside], before[joined]), np.append(beads[1:][inside], after[joined])


@cache
def _may_be_bead(names: Names, is_guessed: bool) -> bool:
    """Ions, water, gases and traces have no bonds either, and a cap's may be listed far off."""
    if names.residue in CAPS or (is_monomer(names.residue) and (not is_guessed or names.atom.upper() in TRACE_ATOMS)):
        return False
    is_lone = names.residue.upper() in WATERS or names.element.upper() in NOBLE_GASES or ion_element(names)
    return names.element.isalpha() and not is_lone


def _look_bonded(xyz: Floats) -> Mask:
    bonded = np.zeros(len(xyz), bool)
    for step in range(1, 5):  # a bonded atom is listed close by, as a rule
        near = np.linalg.norm(xyz[step:] - xyz[:-step], axis=1) < LONGEST_BOND
        bonded[step:] |= near
        bonded[:-step] |= near
    return bonded


def _is_coil(steps: Floats) -> bool:
    """A lattice's steps are even too, but they point in few directions."""
    directions = np.unique(np.round(steps[:1000], 1) + 0.0, axis=0)
    is_varied = len(directions) > MOSTLY * len(steps[:1000])
    return len(steps) >= FEWEST_IN_COIL and is_varied and _are_even(np.linalg.norm(steps, axis=1))


def _are_even(lengths: Floats) -> bool:
    return bool(np.mean(np.abs(lengths - np.median(lengths)) <= EVEN * np.median(lengths)) >= MOSTLY)
