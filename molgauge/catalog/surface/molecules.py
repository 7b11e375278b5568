"""Pieces from which inputs are built: spheres within limits, and real proteins."""

from collections.abc import Iterable
from functools import cache
from itertools import cycle

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from molgauge.catalog.space import directions, placed, turned
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Domain
from molgauge.formats.proteins import Protein, bundled_proteins
from molgauge.reference.arrays import Floats
from molgauge.tools.surface.radii import bondi_radii

WATER = 1.4  # Å: the usual probe
CONTACT = 3.0  # Å: the closest that atoms of two chains come
CLOSEST_CENTRES = 1e-4  # Å, unless they coincide


def spheres(domain: Domain, xyz: ArrayLike, radii: ArrayLike, probe: float = WATER) -> Args:
    """Return an input, moved and resized where the implementation's limits ask for it."""
    centres = placed(domain, xyz)
    return centres, domain.clip("radii", np.broadcast_to(radii, len(centres))), float(domain.clip("probe", probe))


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
