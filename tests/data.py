"""Test data that the repository does not hold. MOLGAUGE_DATA names a folder with PDB entries under `entries/`."""

import os
from pathlib import Path

import numpy as np
import pytest

from molgauge.reference.arrays import Floats


def data_file(name: str) -> Path:
    """Return the path of a file under MOLGAUGE_DATA, or skip the test if the variable is not set."""
    if not (folder := os.environ.get("MOLGAUGE_DATA")):
        pytest.skip(f"needs {name}; set MOLGAUGE_DATA to the folder that holds it")
    path = Path(folder, name)
    if not path.is_file():
        pytest.fail(f"MOLGAUGE_DATA is {folder}, which has no {name}")
    return path


def polymer_heavy_atoms(entry: str) -> tuple[Floats, list[str]]:
    """Return the centres and elements of the polymer's heavy atoms, in the first model and alternate location."""
    path = data_file(f"entries/{entry}")
    structure = pytest.importorskip("gemmi").read_structure(str(path))
    structure.setup_entities()
    structure.remove_ligands_and_waters()
    structure.remove_hydrogens()
    structure.remove_alternative_conformations()
    atoms = [site.atom for site in structure[0].all()]
    return np.array([atom.pos.tolist() for atom in atoms]), [atom.element.name for atom in atoms]
