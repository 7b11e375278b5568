"""Inputs for the radius of gyration."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from molgauge.catalog.space import directions, grid_sites, placed, reach
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Domain, Tag, input_kind, invalid, with_last
from molgauge.reference.arrays import Floats

ATOMIC_MASSES = [1.008, 12.011, 14.007, 15.999, 32.06]
BOND = 1.5  # Å


def points(domain: Domain, xyz: ArrayLike, masses: ArrayLike) -> Args:
    centres = placed(domain, xyz)
    return centres, domain.clip("masses", np.broadcast_to(masses, len(centres)))


def coil(rng: Generator, domain: Domain, atoms: int) -> Args:
    xyz = np.cumsum(BOND * directions(rng, atoms), axis=0) + rng.uniform(-20, 20, 3)
    return points(domain, xyz, rng.choice(ATOMIC_MASSES, atoms) * rng.uniform(0.98, 1.02, atoms))


def degenerate(xyz: Floats, masses: Floats) -> bool:
    """Whether several atoms are all at one point, or three or more on one line."""
    return bool(np.linalg.matrix_rank(xyz - xyz[0]) < min(len(xyz) - 1, 2))


@input_kind("coil", Tag.TYPICAL | Tag.REALISTIC)
def coils(rng: Generator, domain: Domain) -> Iterator[Args]:
    for atoms in (10, 3, 100, 700):
        yield coil(rng, domain, atoms)


@input_kind("one or two atoms", Tag.EDGE)
def few(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield points(domain, np.zeros(3), 1.0)
    for atoms in (1, 2, 1, 2):
        yield coil(rng, domain, atoms)


@input_kind("unusual masses", Tag.EDGE)
def unusual_masses(rng: Generator, domain: Domain) -> Iterator[Args]:
    xyz, masses = coil(rng, domain, 20)
    smallest_unit = 1e-9 if domain.float32 else 1.66e-27  # kilograms
    for each in (1.0, rng.random(20), masses * smallest_unit, masses * 1e6, 10 ** rng.uniform(-6, 6, 20)):
        yield points(domain, xyz, each)


@input_kind("massless atoms", Tag.EDGE)
def massless(rng: Generator, domain: Domain) -> Iterator[Args]:
    for atoms, without in (4, 0), (4, -1), (30, slice(0, 30, 2)), (3000, slice(0, 2100)), (3000, slice(900, None)):
        xyz, masses = coil(rng, domain, atoms)
        masses[without] = 0
        yield points(domain, xyz, masses)


@input_kind("whole and broken blocks", Tag.EDGE)
def block_sizes(rng: Generator, domain: Domain) -> Iterator[Args]:
    for atoms in sorted({2**power + step for power in range(2, 13) for step in (-1, 0, 1)}):
        yield coil(rng, domain, atoms)


@input_kind("far from the origin", Tag.EDGE)
def far_from_origin(rng: Generator, domain: Domain) -> Iterator[Args]:
    for share, atoms in (0.55, 3), (-0.55, 30), (0.002, 300), (0.5, 2000):
        xyz, masses = coil(rng, domain, atoms)
        yield points(domain, xyz + share * reach(domain) * rng.uniform(0.8, 1, 3), masses)


@input_kind("very dense or very sparse", Tag.EDGE)
def unusual_spacing(rng: Generator, domain: Domain) -> Iterator[Args]:
    for spacing in (3e-4, 0.01, 100.0, 0.2 * reach(domain)):
        xyz, masses = spacing * (grid_sites(20, 1.0) + rng.uniform(-0.3, 0.3, (20, 3))), rng.choice(ATOMIC_MASSES, 20)
        yield points(domain, xyz, masses)


@input_kind("coincident, collinear or on a lattice", Tag.DEGENERATE)
def regular(rng: Generator, domain: Domain) -> Iterator[Args]:
    for atoms in (2, 7, 100):
        xyz, masses = coil(rng, domain, atoms)
        yield points(domain, np.tile(xyz[0], (atoms, 1)), masses)
        yield points(domain, np.outer(BOND * np.arange(atoms), np.eye(3)[rng.integers(3)]), masses)
        yield points(domain, xyz[rng.integers(atoms, size=atoms)], masses)
        yield points(domain, grid_sites(atoms, 2.0), 1.0)


@input_kind("long coil", Tag.COSTLY | Tag.RACY | Tag.LARGE)
def long_coil(rng: Generator, domain: Domain) -> Iterator[Args]:
    for share in (0.0, 0.5):
        xyz, masses = coil(rng, domain, int(rng.integers(5200, 6000)))
        yield points(domain, xyz + share * reach(domain), masses)


# The sum over pairs is sound, and takes time in the square of the number of atoms.
@input_kind("very long coil", Tag.STRETCH | Tag.RACY)
def very_long_coil(rng: Generator, domain: Domain) -> Iterator[Args]:
    for atoms, share in (20_000, 0.0), (140_000, 0.0), (140_000, 0.5), (1_100_000, 0.0):
        xyz, masses = coil(rng, domain, atoms + int(rng.integers(1000)))
        yield points(domain, xyz + share * reach(domain), masses)


KINDS = (
    coils,
    few,
    unusual_masses,
    massless,
    block_sizes,
    far_from_origin,
    unusual_spacing,
    regular,
    long_coil,
    very_long_coil,
    invalid("a NaN coordinate", coils, lambda xyz, masses: (with_last(xyz, np.nan), masses)),
    invalid("a NaN mass", coils, lambda xyz, masses: (xyz, with_last(masses, np.nan))),
    invalid("a negative mass", coils, lambda xyz, masses: (xyz, with_last(masses, -1.0))),
    invalid("no mass at all", coils, lambda xyz, masses: (xyz, 0 * masses)),
    invalid("unequal lengths", coils, lambda xyz, masses: (xyz[:-1], masses)),
)
