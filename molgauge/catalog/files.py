"""How a structure file becomes a method's arguments: the atoms that `molgauge run` takes, with Bondi's radii.

The readers are imported late, since the bundled inputs need no gemmi.
"""

from pathlib import Path

import numpy as np

from molgauge.catalog.surface.molecules import WATER
from molgauge.declare.arguments import Args
from molgauge.declare.files import FileInput
from molgauge.formats.structure import SUFFIXES, Structure
from molgauge.reference.arrays import Floats

MOST_ATOM_FRAMES = 20_000_000


def _atoms(path: Path) -> Structure:
    from molgauge.tools.atoms import read_atoms

    return read_atoms(path)


def _radii(atoms: Structure) -> Floats:
    from molgauge.tools.surface.assigning import bondi_radius, radii_of

    return radii_of(atoms, bondi_radius)[0]


def _spheres(path: Path) -> Args:
    atoms = _atoms(path)
    return atoms.xyz, _radii(atoms), WATER


def _weighted_spheres(path: Path) -> Args:
    """Weights of both signs, as solvation parameters have: carbon's against all others'."""
    atoms = _atoms(path)
    return atoms.xyz, _radii(atoms), WATER, np.where(atoms.elements == "C", 1.0, -0.5)


def _frames(path: Path) -> Args:
    from molgauge.tools.atoms.frames import Source, batches

    atoms, frames = None, list[Floats]()
    for batch in batches(path, Source(all_models=True)):
        if isinstance(batch, str):
            continue
        if atoms is not None and batch.atoms is not atoms:
            raise ValueError("its models have different atoms, so they are no trajectory")
        atoms = batch.atoms
        frames += list(batch.frames)
        if len(frames) * len(atoms) > MOST_ATOM_FRAMES:
            raise ValueError(f"it has more than {MOST_ATOM_FRAMES:,} atoms in all its frames")
    assert atoms is not None
    return np.array(frames), _radii(atoms), WATER


def _masses(path: Path) -> Args:
    from molgauge.tools.chain.answer import masses_of

    atoms = _atoms(path)
    return atoms.xyz, masses_of(atoms)[0]


def _atom_in_frame(path: Path, index: int) -> str:
    atoms = _atoms(path)
    return f"frame {index // len(atoms)}, {atoms.describe(index % len(atoms))}"


spheres = FileInput(SUFFIXES, _spheres, lambda path, index: _atoms(path).describe(index))
weighted_spheres = FileInput(
    SUFFIXES, _weighted_spheres, lambda path, index: f"{'xyz'[index % 3]} of {_atoms(path).describe(index // 3)}"
)
frames = FileInput(SUFFIXES, _frames, _atom_in_frame)
weighted_points = FileInput(SUFFIXES, _masses)
