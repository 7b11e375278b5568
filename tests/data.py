"""Test data that the repository does not hold. MOLGAUGE_DATA names a folder with PDB entries under `entries/`."""

import os
from pathlib import Path

import pytest


def data_file(name: str) -> Path:
    """Return the path of a file under MOLGAUGE_DATA, or skip the test if the variable is not set."""
    if not (folder := os.environ.get("MOLGAUGE_DATA")):
        pytest.skip(f"needs {name}; set MOLGAUGE_DATA to the folder that holds it")
    path = Path(folder, name)
    if not path.is_file():
        pytest.fail(f"MOLGAUGE_DATA is {folder}, which has no {name}")
    return path


def polymer_heavy_atoms(entry):
    path = data_file(f"entries/{entry}")
    from molgauge.tools.atoms import read_atoms  # it needs gemmi, which the GPU tests do without

    atoms = read_atoms(path)
    return atoms.xyz, atoms.elements.tolist()
