"""Ordinary inputs, on which anything but the right answer is a failure. Small and plain kinds come first."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from molgauge.catalog.space import directions, grid_sites, in_ball, reach, turned
from molgauge.catalog.surface.molecules import CLOSEST_CENTRES, WATER, any_protein, assembly, spheres
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Domain, Tag, input_kind
from molgauge.formats.proteins import bundled_proteins
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.shrake_rupley import golden_spiral


def heavy_atoms(rng: Generator, domain: Domain, count: int) -> Floats:
    return domain.uniform(rng, "radii", 1.4, 1.9, count)


def water(domain: Domain) -> float:
    return float(domain.clip("probe", WATER))


def grown_cluster(rng: Generator, radii: Floats, probe: float) -> Floats:
    """Return centres such that each sphere cuts into an earlier one, and none lies inside another."""
    grown, xyz = radii + probe, np.zeros((len(radii), 3))
    for atom in range(1, len(radii)):
        while True:
            parent = rng.integers(atom)
            smaller, larger = sorted((grown[atom], grown[parent]))
            xyz[atom] = xyz[parent] + directions(rng, 1)[0] * (larger + smaller * rng.uniform(-0.6, 0.8))
            distances = np.linalg.norm(xyz[:atom] - xyz[atom], axis=1)
            if np.all(distances > np.abs(grown[:atom] - grown[atom]) + 0.02 * np.minimum(grown[:atom], grown[atom])):
                break
    return xyz


def cluster(rng: Generator, domain: Domain, radii: Floats, probe: float = WATER) -> Args:
    radii, probe = -np.sort(-domain.clip("radii", radii)), float(domain.clip("probe", probe))
    order = rng.permutation(len(radii))
    return spheres(domain, grown_cluster(rng, radii, probe)[order] + rng.uniform(-5, 5, 3), radii[order], probe)


def fragment(rng: Generator, domain: Domain, atoms: int) -> Args:
    xyz, radii = any_protein(rng)
    start = rng.integers(max(len(xyz) - atoms, 1))
    return spheres(domain, xyz[start : start + atoms], radii[start : start + atoms])


def pairs_at(rng: Generator, domain: Domain, radii: Floats, distances: Floats) -> Args:
    """Return separate pairs of atoms, with `radii[2, pairs]`, that point every way."""
    sites = grid_sites(len(distances), 7 * (radii.max() + water(domain)))
    partners = sites + directions(rng, len(distances)) * distances[:, None]
    return spheres(domain, turned(rng, np.stack([sites, partners], axis=1).reshape(-1, 3)), radii.T.ravel())


@input_kind("pair", Tag.EDGE)
def pair(rng: Generator, domain: Domain) -> Iterator[Args]:
    for overlap in (0.5, 0.1, 0.8, -0.2, -3.0):
        for direction in (directions(rng, 1)[0], np.eye(3)[rng.integers(3)]):
            radii = heavy_atoms(rng, domain, 2)
            yield spheres(domain, [np.zeros(3), direction * (radii.sum() + 2 * water(domain)) * (1 - overlap)], radii)
    for direction in np.eye(3):
        yield spheres(domain, [np.zeros(3), 1.5 * direction], 1.7)


@input_kind("lone atom", Tag.EDGE)
def lone_atom(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield spheres(domain, np.zeros(3), 1.7)
    for radius, probe in rng.uniform([0.3, 0.1], [6, 3], (4, 2)):
        yield spheres(domain, rng.uniform(-50, 50, 3), radius, probe)


@input_kind("cluster", Tag.TYPICAL)
def clusters(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield cluster(rng, domain, heavy_atoms(rng, domain, 12))
    for count in (30, 5, 3, 4, 7, 20):
        yield cluster(rng, domain, rng.uniform(1.0, 2.3, count), rng.uniform(0.5, 2.5))


@input_kind("protein fragment", Tag.TYPICAL)
def fragments(rng: Generator, domain: Domain) -> Iterator[Args]:
    for atoms in (int(rng.integers(60, 120)), int(rng.integers(10, 40))):
        yield fragment(rng, domain, atoms)


@input_kind("protein", Tag.TYPICAL | Tag.REALISTIC)
def protein(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield spheres(domain, *any_protein(rng))


@input_kind("no probe, or a large one", Tag.EDGE)
def unusual_probes(rng: Generator, domain: Domain) -> Iterator[Args]:
    for probe in (0.0, rng.uniform(3, 5), rng.uniform(0.01, 0.3), rng.uniform(10, 20)):
        yield cluster(rng, domain, heavy_atoms(rng, domain, 15), probe)
        xyz, radii, _ = fragment(rng, domain, 50)
        yield spheres(domain, xyz, radii, probe)


@input_kind("unusual radii", Tag.EDGE)
def unusual_radii(rng: Generator, domain: Domain) -> Iterator[Args]:
    for low, high, probe in (0.3, 6, WATER), (0.05, 0.4, 0.14), (10, 40, WATER), (0.1, 1, WATER):
        yield cluster(rng, domain, np.exp(rng.uniform(np.log(low), np.log(high), 20)), probe)
    yield cluster(rng, domain, np.append(heavy_atoms(rng, domain, 20), rng.uniform(20, 30)))


@input_kind("grazing pairs", Tag.EDGE)
def grazing(rng: Generator, domain: Domain) -> Iterator[Args]:
    for depths in np.exp(rng.uniform(np.log(2e-3), np.log(0.3), 200)), np.geomspace(1e-5, 1e-2, 20):
        radii = heavy_atoms(rng, domain, 2 * len(depths)).reshape(2, -1)
        yield pairs_at(rng, domain, radii, radii.sum(axis=0) + 2 * water(domain) - depths)


@input_kind("nearly engulfed atoms", Tag.EDGE)
def nearly_engulfed(rng: Generator, domain: Domain) -> Iterator[Args]:
    heights = np.geomspace(2e-4, 0.5, 30)
    radii = rng.permuted([domain.uniform(rng, "radii", low, low + 0.4, len(heights)) for low in (1.0, 1.8)], axis=0)
    yield pairs_at(rng, domain, radii, np.ptp(radii, axis=0) + heights)


@input_kind("near twins", Tag.EDGE)
def near_twins(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield spheres(domain, [np.zeros(3), 1.01 * CLOSEST_CENTRES * directions(rng, 1)[0]], heavy_atoms(rng, domain, 1))
    for gap, distance in (5e-4, 0), (0.02, 0), (0.004, 0 if domain.float32 else 0.5):
        xyz, radii, probe = cluster(rng, domain, heavy_atoms(rng, domain, 6))
        xyz = np.vstack([xyz, xyz[:3] + gap * directions(rng, 3)]) + distance * reach(domain) * directions(rng, 1)
        yield spheres(domain, xyz, np.append(radii, radii[:3]), probe)


@input_kind("whole and broken blocks", Tag.EDGE)
def block_sizes(rng: Generator, domain: Domain) -> Iterator[Args]:
    for atoms in (8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 1025):
        yield spheres(domain, turned(rng, _rod(rng, atoms, coiled=True)), heavy_atoms(rng, domain, atoms))


@input_kind("sparse atoms", Tag.EDGE)
def sparse(rng: Generator, domain: Domain) -> Iterator[Args]:
    for count, spacing in (8, 25), (100, 40), (150, 9):
        sites = grid_sites(count, spacing) + rng.uniform(-3, 3, (count, 3))
        yield spheres(domain, turned(rng, sites), heavy_atoms(rng, domain, count))


@input_kind("far from the origin", Tag.EDGE)
def far_from_origin(rng: Generator, domain: Domain) -> Iterator[Args]:
    for share, atoms in (-0.55, 20), (0.55, 300), (0.003, 20):
        xyz, radii, probe = fragment(rng, domain, atoms)
        yield spheres(domain, xyz + share * reach(domain) * rng.uniform(0.8, 1, 3), radii, probe)


@input_kind("distant groups", Tag.EDGE)
def distant_groups(rng: Generator, domain: Domain) -> Iterator[Args]:
    for offset in 0.55 * reach(domain) * rng.uniform(0.8, 1, 3), 0.9 * reach(domain) * np.eye(3)[rng.integers(3)]:
        groups = [fragment(rng, domain, 8) for _ in range(3)]
        xyz = np.vstack([group[0] + side * offset for group, side in zip(groups, (0, 1, -1), strict=True)])
        yield spheres(domain, xyz, np.concatenate([group[1] for group in groups]))


@input_kind("long rod", Tag.EDGE)
def long_rod(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield spheres(domain, _rod(rng, 250) @ (np.eye(3) + np.outer([1, 0, 0], [-0.42, 0.58, 0.58])), 1.7)
    yield spheres(domain, np.roll(_rod(rng, 1900), rng.integers(3), axis=1), heavy_atoms(rng, domain, 1900))


def _rod(rng: Generator, atoms: int, coiled: bool = False) -> Floats:
    """Return a ragged line along x, or a wide coil of it, on which every atom is exposed and touches the next."""
    along, rod = 4.0 * (np.arange(atoms) - atoms / 2), rng.uniform(-0.5, 0.5, (atoms, 3))
    if coiled:
        return rod + np.column_stack([along / 15, 20 * np.cos(along / 20), 20 * np.sin(along / 20)])
    return rod + np.outer(along, [1, 0, 0])


def hub(rng: Generator, domain: Domain, neighbours: int) -> Args | None:
    """One large sphere, half covered by small ones, if the limits allow. Its farthest neighbours hide the most."""
    probe, small = float(domain.clip("probe", 0.5)), float(domain.clip("radii", 1.1))
    size = np.sqrt(neighbours) * (small + probe) / 2.6
    if size > domain.bounds("radii")[1]:
        return None
    half = golden_spiral(2 * neighbours)[:neighbours] + rng.uniform(-0.2, 0.2, (neighbours, 3)) / size
    farthest = np.array([[0.8, 0, -0.6], [-0.4, 0.7, -0.6], [-0.4, -0.7, -0.6]]) * 1.2 * size
    xyz = np.insert(np.vstack([rng.permutation(half) * size, farthest]), place := rng.integers(neighbours), 0.0, axis=0)
    radii = np.insert(np.repeat([small, 0.6 * size - probe], [neighbours, 3]), place, size - probe)
    return spheres(domain, turned(rng, xyz), radii, probe)


def blob(rng: Generator, domain: Domain, atoms: int) -> Args:
    """Equal atoms that all overlap one another, and a last one that hides much of an outlier."""
    outliers = np.outer([3.2, 8.2], directions(rng, 1)) + rng.uniform(-0.1, 0.1, (2, 3))
    return spheres(domain, np.vstack([in_ball(rng, atoms, 1.6), outliers]), heavy_atoms(rng, domain, 1))


@input_kind("crowded atoms", Tag.COSTLY)
def crowded(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield hub(rng, domain, int(rng.integers(320, 350))) or blob(rng, domain, 301)
    yield blob(rng, domain, int(rng.integers(160, 180)))


# Some sound methods take time or memory in the cube of the number of neighbours.
@input_kind("very crowded atoms", Tag.STRETCH)
def very_crowded(rng: Generator, domain: Domain) -> Iterator[Args]:
    if widest := hub(rng, domain, int(rng.integers(1040, 1100))):
        yield widest


@input_kind("large assembly", Tag.COSTLY | Tag.RACY)
def large(rng: Generator, domain: Domain) -> Iterator[Args]:
    chains = [bundled_proteins()[index] for index in rng.permutation(len(bundled_proteins()))]
    xyz, radii = assembly(chains, int(min(int(rng.integers(5200, 6000)), domain.bounds("atoms")[1])))
    # Atoms at the ends of the arrays become neighbours; and a shake undoes any tangency of three-decimal coordinates.
    order = np.roll(np.arange(len(radii)), rng.integers(1, 500))
    yield spheres(domain, turned(rng, xyz + rng.normal(0, 0.01, xyz.shape))[order], radii[order])


def thin_gas(rng: Generator, radii: Floats, probe: float, barely: bool = False) -> Floats:
    """Return centres of which 300 pairs touch, the last atom among them. Lone atoms cost the reference nothing."""
    count, widest = len(radii), radii.max() + probe
    xyz = (grid_sites(count, 3.0) + rng.uniform(-0.3, 0.3, (count, 3))) * widest
    movers, hosts = np.append(count - 1, rng.choice(count - 1, 599, replace=False)).reshape(2, 300)
    touching = radii[movers] + radii[hosts] + 2 * probe
    towards = directions(rng, 300)
    closeness = 1 - np.geomspace(1e-5, 0.03, 300) if barely else rng.uniform(0.5, 0.9, 300)
    xyz[movers] = xyz[hosts] + towards * (touching * closeness)[:, None]
    return xyz


@input_kind("many atoms, with an unusual probe and radii", Tag.COSTLY | Tag.LARGE)
def large_and_unusual(rng: Generator, domain: Domain) -> Iterator[Args]:
    radii, probe = (
        domain.uniform(rng, "radii", 0.5, 4, int(rng.integers(5200, 5400))),
        domain.uniform(rng, "probe", 3, 4),
    )
    yield spheres(domain, thin_gas(rng, radii, probe) - reach(domain) * rng.uniform(0.1, 0.2, 3), radii, probe)


@input_kind("more atoms than 16 bits can count", Tag.STRETCH)
def huge(rng: Generator, domain: Domain) -> Iterator[Args]:
    for fewest in (33_500, 66_500):
        radii = heavy_atoms(rng, domain, fewest + int(rng.integers(500)))
        yield spheres(domain, thin_gas(rng, radii, water(domain)), radii)


SMALL = (
    pair,
    lone_atom,
    clusters,
    fragments,
    protein,
    unusual_probes,
    unusual_radii,
    grazing,
    nearly_engulfed,
    near_twins,
    block_sizes,
    sparse,
    far_from_origin,
    distant_groups,
    long_rod,
)
LARGE = (crowded, large, large_and_unusual, very_crowded, huge)
