"""Structure files as input for the measuring scripts and the tests."""

import gemmi
import numpy as np

from molgauge.reference.arrays import Floats
from molgauge.tools.surface.radii import bondi_radii


def polymer_heavy_atoms(path: str) -> tuple[Floats, list[str]]:
    """Return the centres and elements of the polymer's heavy atoms, in the first model and alternate location."""
    structure = gemmi.read_structure(path)
    structure.setup_entities()
    structure.remove_ligands_and_waters()
    structure.remove_hydrogens()
    structure.remove_alternative_conformations()
    atoms = [site.atom for site in structure[0].all()]
    return np.array([atom.pos.tolist() for atom in atoms]), [atom.element.name for atom in atoms]


def read_input(path: str) -> tuple[Floats, Floats, float]:
    xyz, elements = polymer_heavy_atoms(path)
    return xyz, bondi_radii(elements), 1.4
