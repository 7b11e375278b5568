"""The areas against which a residue's are relative: its own, between two alanines in an extended chain.

They are measured, for the radii and the probe in use, on the extended tripeptides of the bundled proteins.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from molgauge.formats.proteins import bundled_proteins
from molgauge.formats.structure import Names
from molgauge.implementations.surface.cpu import areas
from molgauge.reference.arrays import Floats
from molgauge.tools.atoms.lookup import Table
from molgauge.tools.atoms.names import AMINO_ACIDS, MAIN_CHAIN, standard_residue
from molgauge.tools.surface.assigning import element_radius
from molgauge.tools.surface.united_atoms import atoms_of

SAMPLES = 24  # tripeptides for each residue
EXTENDED = 6.6  # Å between the outer Cα atoms: a β strand has 6.3 to 7.2, and a helix 5.5
ALANINE = "N", "CA", "C", "O", "CB"
PARENTS = {"MSE": "MET"}


@lru_cache(maxsize=8)
def reference_areas(table: Table, probe: float) -> dict[str, tuple[float, float]]:
    """Return the mean area of each amino acid, and of its side chain."""
    found = {}
    for residue, (names, own, frames) in _tripeptides().items():
        radii = np.array([radius if (radius := table(each)) >= 0 else element_radius(each.element) for each in names])
        mean = np.mean([areas(xyz, radii, probe, threads=1) for xyz in frames], axis=0)
        side = own & np.array([each.atom not in MAIN_CHAIN for each in names])
        found[residue] = mean[own].sum(), mean[side].sum() or np.nan
    return found


def references_for(residue_names: list[str], table: Table, probe: float) -> Floats:
    """Return `[residues, 2]` areas, which are NaN for what is no standard amino acid."""
    known, standard = reference_areas(table, probe), map(standard_residue, residue_names)
    return np.array([known.get(PARENTS.get(name, name), (np.nan, np.nan)) for name in standard])


@cache
def _tripeptides() -> dict[str, tuple[list[Names], np.ndarray, list[Floats]]]:
    """Return for each residue the atoms of Ala-X-Ala, which of them are its own, and each sample's coordinates."""
    atoms = {residue: [atom for atom in atoms_of(residue) if atom != "OXT"] for residue in AMINO_ACIDS}
    frames: dict[str, list[Floats]] = defaultdict(list)
    for residue, before, own, after in _extended():
        if residue in atoms and len(frames[residue]) < SAMPLES and {*atoms[residue]} <= own.keys():
            flanks = [part[atom] for part in (before, after) for atom in ALANINE]
            frames[residue].append(np.array([*flanks, *(own[atom] for atom in atoms[residue])]))
    names = {
        residue: [
            *(Names("ALA", atom, atom[0]) for atom in 2 * ALANINE),
            *(Names(residue, atom, atom[0]) for atom in own),
        ]
        for residue, own in atoms.items()
    }
    return {
        residue: (each, np.arange(len(each)) >= 2 * len(ALANINE), frames[residue]) for residue, each in names.items()
    }


def _extended() -> Iterator[tuple[str, dict[str, Floats], dict[str, Floats], dict[str, Floats]]]:
    for protein in bundled_proteins():
        starts = np.flatnonzero(np.diff(protein.residue_numbers, prepend=-9999, append=-9999))
        alphas, names = protein.xyz[protein.atom_names == "CA"], protein.atom_names.tolist()
        if len(alphas) != len(starts) - 1:
            continue
        steps, spans = (np.linalg.norm(alphas[k:] - alphas[:-k], axis=1) for k in (1, 2))
        for first in np.flatnonzero((spans > EXTENDED) & (np.maximum(steps[:-1], steps[1:]) < 4)):
            before, own, after = (
                dict(zip(names[start:stop], protein.xyz[start:stop], strict=True))
                for start, stop in zip(starts[first : first + 3], starts[first + 1 : first + 4], strict=True)
            )
            if {*ALANINE} <= before.keys() & after.keys():
                yield str(protein.residue_names[starts[first + 1]]), before, own, after
