"""Which atoms are close, and which are bonded, across the faces of a periodic box too."""

from itertools import product

import gemmi
import numpy as np

from molgauge.formats.boxes import widths
from molgauge.formats.structure import Indices, Structure
from molgauge.reference.arrays import Floats

SLACK = 0.45  # Å beyond the sum of two covalent radii
NEIGHBOURING_CELLS = np.array(list(product((-1, 0, 1), repeat=3)))


def shortest(offsets: Floats, box: Floats | None) -> Floats:
    """Return each offset as it is to the nearest image."""
    if box is None:
        return offsets
    near = offsets - np.rint(offsets @ np.linalg.inv(box)) @ box
    # In a slanted box, rounding may miss the nearest image of a long offset.
    long = np.linalg.norm(near, axis=-1) > widths(box).min() / 2
    tried = near[long][:, None] + NEIGHBOURING_CELLS @ box
    near[long] = tried[np.arange(len(tried)), np.linalg.norm(tried, axis=-1).argmin(axis=1)]
    return near


def distances(atoms: Structure, first: Indices, second: Indices) -> Floats:
    return np.linalg.norm(shortest(atoms.xyz[second] - atoms.xyz[first], atoms.box), axis=1)


def close_pairs(xyz: Floats, reach: float, box: Floats | None) -> tuple[Indices, Indices, Indices]:
    """Return each pair i < j within `reach`, and the box vectors `[pairs, 3]` that bring j beside i."""
    from scipy.spatial import KDTree

    atoms, cells = np.arange(len(xyz)), np.zeros((len(xyz), 3), np.int64)
    if box is not None:
        fractions = xyz @ np.linalg.inv(box)
        cells = -np.floor(fractions).astype(np.int64)
        for axis, margin in enumerate(reach / widths(box)):
            inside = fractions[atoms, axis] + cells[:, axis]
            low, high, step = inside < margin, inside > 1 - margin, np.eye(3, dtype=np.int64)[axis]
            atoms = np.concatenate([atoms, atoms[low], atoms[high]])
            cells = np.concatenate([cells, cells[low] + step, cells[high] - step])
        xyz = xyz[atoms] + cells @ box
    first, second = KDTree(xyz, balanced_tree=False).query_pairs(reach, output_type="ndarray").T
    once = (atoms[first] == first) & (atoms[first] < atoms[second])
    first, second = first[once], second[once]
    return first, atoms[second], cells[second] - cells[first]


def covalent_bonds(atoms: Structure) -> tuple[Indices, Indices, Indices]:
    """Return the bonds as `close_pairs` does. Beads have none, nor have large metals, which are ions as a rule."""
    radii = atoms.each(lambda names: _covalent_radius(names.element))
    bonding = np.flatnonzero(radii > 0)
    first, second, cells = close_pairs(atoms.xyz[bonding], 2 * radii.max() + SLACK, atoms.box)
    first, second = bonding[first], bonding[second]
    offsets = atoms.xyz[second] - atoms.xyz[first] + (0 if atoms.box is None else cells @ atoms.box)
    bonded = np.linalg.norm(offsets, axis=1) < radii[first] + radii[second] + SLACK
    return first[bonded], second[bonded], cells[bonded]


def components(count: int, first: Indices, second: Indices) -> Indices:
    """Return the connected group of each of `count` items, numbered in order of appearance."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(first), bool), (first, second)), (count, count))
    return connected_components(graph, directed=False)[1].astype(np.int64)


def _covalent_radius(element: str) -> float:
    found = gemmi.Element(element)
    is_ionic = found.is_metal and found.covalent_r > 1.4
    return found.covalent_r if found.atomic_number and not is_ionic else 0.0
