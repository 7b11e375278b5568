"""Pieces from which inputs are built: directions, rigid motions, and real proteins."""

from collections.abc import Iterable
from functools import cache
from itertools import cycle

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from molgauge.declare.inputs import Args, Domain
from molgauge.formats.proteins import Protein, bundled_proteins
from molgauge.reference.arrays import Floats
from molgauge.tools.surface.radii import bondi_radii

WATER = 1.4  # Å: the usual probe
CONTACT = 3.0  # Å: the closest that atoms of two chains come
CLOSEST_CENTRES = 1e-4  # Å, unless they coincide


def reach(domain: Domain) -> float:
    """How far from the origin an atom may be put, in Å."""
    farthest = 3e3 if domain.realistic_only else 1e4 if domain.float32 else 1e6
    return min(farthest, *np.abs(domain.bounds("xyz")))


def spheres(domain: Domain, xyz: ArrayLike, radii: ArrayLike, probe: float = WATER) -> Args:
    """Return an input, moved and resized where the implementation's limits ask for it."""
    centres = np.array(xyz, dtype=np.float64).reshape(-1, 3)
    low, high = domain.bounds("xyz")
    if centres.size and not low <= centres.min() <= centres.max() <= high:
        centres += (low + high) / 2 - (centres.min(axis=0) + centres.max(axis=0)) / 2
    return centres, domain.clip("radii", np.broadcast_to(radii, len(centres))), float(domain.clip("probe", probe))


def directions(rng: Generator, count: int) -> Floats:
    vectors = rng.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def in_ball(rng: Generator, count: int, radius: float) -> Floats:
    return directions(rng, count) * radius * np.cbrt(rng.random((count, 1)))


def turned(rng: Generator, xyz: Floats) -> Floats:
    """Rotate at random about the centroid."""
    centre = xyz.sum(axis=0) / max(len(xyz), 1)
    matrix = Rotation.from_quat(rng.normal(size=4)).as_matrix()
    # A matrix product may round two equal rows differently, and so part twins by a hair.
    return centre + sum((xyz - centre)[:, [axis]] * matrix[:, axis] for axis in range(3))


def grid_sites(count: int, spacing: float) -> Floats:
    side = int(np.ceil(np.cbrt(count)))
    return spacing * np.column_stack(np.unravel_index(np.arange(count), (side, side, side))).astype(np.float64)


@cache
def radii_of(protein: Protein) -> Floats:
    return bondi_radii(protein.elements)


def centred(protein: Protein) -> Floats:
    return protein.xyz - protein.xyz.mean(axis=0)


def assembly(proteins: Iterable[Protein], atoms: int) -> tuple[Floats, Floats]:
    """Return centres and radii of just `atoms` atoms, from chains that are packed until they touch."""
    xyz, radii, rng = np.empty((0, 3)), np.empty(0), np.random.default_rng(0)
    chains = cycle(proteins)
    while len(xyz) < atoms:
        protein, placed, outward = next(chains), KDTree(xyz, balanced_tree=False), directions(rng, 1)
        chain = centred(protein)
        while clashes := np.isfinite(placed.query(chain, distance_upper_bound=CONTACT)[0]).sum():
            chain += outward * (1 + clashes / 40)
        xyz, radii = np.vstack([xyz, chain]), np.append(radii, radii_of(protein))
    return xyz[:atoms], radii[:atoms]


def any_protein(rng: Generator) -> tuple[Floats, Floats]:
    """Return a bundled chain in a random orientation, somewhere near the origin."""
    protein = bundled_proteins()[rng.integers(len(bundled_proteins()))]
    return turned(rng, centred(protein)) + rng.uniform(-20, 20, 3), radii_of(protein)
