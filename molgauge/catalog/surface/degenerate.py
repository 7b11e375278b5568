"""Inputs that are valid but degenerate, which may be refused; and invalid ones, which should be."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.random import Generator

from molgauge.catalog.space import directions, grid_sites, turned
from molgauge.catalog.surface.molecules import spheres
from molgauge.catalog.surface.ordinary import cluster, clusters, fragment, heavy_atoms, pairs_at, water
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Domain, Tag, input_kind, invalid, with_last


def upright_and_turned(rng: Generator, domain: Domain, *inputs: Args) -> Iterator[Args]:
    """Yield each input along the axes, where ties are exact, and at an angle, where rounding breaks them."""
    for xyz, radii, probe in inputs:
        yield spheres(domain, xyz, radii, probe)
        yield spheres(domain, turned(rng, xyz), radii, probe)


@input_kind("no atoms", Tag.DEGENERATE)
def empty(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield spheres(domain, [], [])


@input_kind("identical spheres", Tag.DEGENERATE)
def copies(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield spheres(domain, np.zeros((2, 3)), 1.7)
    for count in (3, 2, 9):
        yield spheres(domain, np.tile(rng.uniform(-9, 9, 3), (count, 1)), heavy_atoms(rng, domain, 1))


@input_kind("repeated atoms", Tag.DEGENERATE)
def repeats(rng: Generator, domain: Domain) -> Iterator[Args]:
    for count in (3, 8, 30):
        xyz, radii, probe = fragment(rng, domain, count)
        rows = rng.permutation(np.append(np.arange(count), rng.integers(count, size=count // 2)))
        yield xyz[rows], radii[rows], probe


@input_kind("engulfed atoms", Tag.DEGENERATE)
def engulfed(rng: Generator, domain: Domain) -> Iterator[Args]:
    for depth, radii in product((0.5, 0.0), ([2.2, 1.0], [1.0, 2.2])):
        yield spheres(domain, [np.zeros(3), depth * np.ptp(domain.clip("radii", radii)) * directions(rng, 1)[0]], radii)
    for offset in (0.0, 0.2):
        xyz, radii, probe = cluster(rng, domain, rng.uniform(1.8, 2.2, 8))
        inner, order = xyz[:4] + offset * directions(rng, 4), rng.permutation(12)
        yield spheres(domain, np.vstack([xyz, inner])[order], np.append(radii, np.full(4, 1.0))[order], probe)


@input_kind("tangent atoms", Tag.DEGENERATE)
def tangent(rng: Generator, domain: Domain) -> Iterator[Args]:
    radius = float(domain.clip("radii", 1.7))
    for direction in (*np.eye(3), *directions(rng, 3)):
        yield spheres(domain, [np.zeros(3), 2 * (radius + water(domain)) * direction], radius)
    slips = np.repeat([0, 0, 0, 1e-14, -1e-14, 1e-12, 1e-9, -1e-9, 1e-7, 1e-6], 4)
    radii = rng.permuted([domain.uniform(rng, "radii", low, low + 0.4, len(slips)) for low in (1.0, 1.8)], axis=0)
    yield pairs_at(rng, domain, radii, radii.sum(axis=0) + 2 * water(domain) - slips)
    if np.ptp(radii, axis=0).min() > 0.01:
        yield pairs_at(rng, domain, radii, np.ptp(radii, axis=0) + slips)


@input_kind("collinear atoms", Tag.DEGENERATE)
def collinear(rng: Generator, domain: Domain) -> Iterator[Args]:
    for axis, (count, step) in zip(rng.permutation(np.eye(3)), ((3, 1.5), (8, 1.2), (5, 4.0)), strict=True):
        along = np.cumsum(step * rng.uniform(0.8, 1.2, count))
        uneven = spheres(domain, np.outer(along, axis), heavy_atoms(rng, domain, count))
        even = spheres(domain, np.outer(step * np.arange(count), axis), 1.7)
        yield from upright_and_turned(rng, domain, uneven, even)
    # Spheres through one circle.
    along = np.array([-1.5, 0.0, 0.5, 2.0])
    one_circle = spheres(domain, np.outer(along, [0, 0, 1]), np.hypot(along, 1.6 + water(domain)) - water(domain))
    yield from upright_and_turned(rng, domain, one_circle)


@input_kind("lattice", Tag.DEGENERATE)
def lattices(rng: Generator, domain: Domain) -> Iterator[Args]:
    width, cube = 2 * (float(domain.clip("radii", 1.6)) + water(domain)), grid_sites(64, 1.0)
    angles = np.arange(6) * np.pi / 3
    ring = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(6)])
    shapes = (
        grid_sites(27, 2.0),
        2.0 * cube[cube.sum(axis=1) % 2 == 0],
        1.39 * ring,
        np.vstack([3.0 * ring, np.zeros(3)]),
        3.0 * cube[:16],
        # Spheres that meet in a point: at the middle of each edge, each face, and each cube.
        *(grid_sites(27, width / np.sqrt(dimensions)) for dimensions in (1, 2, 3)),
    )
    yield from upright_and_turned(rng, domain, *(spheres(domain, xyz, 1.6) for xyz in shapes))


@input_kind("atoms of radius zero", Tag.DEGENERATE)
def zero_radius(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield spheres(domain, [[0, 0, 0], [3, 1, 0]], [1.7, 0.0])
    xyz, radii, probe = cluster(rng, domain, heavy_atoms(rng, domain, 7))
    yield spheres(domain, xyz, radii * (np.arange(7) % 3 > 0), probe)
    yield spheres(domain, np.array([[0, 0, 0], [3, 1, 0], [1, 0, 0.5]]), [1.7, 0.0, 0.0], 0.0)


DEGENERATE = (empty, copies, repeats, engulfed, tangent, collinear, lattices, zero_radius)
INVALID = (
    invalid("a NaN coordinate", clusters, lambda xyz, radii, probe: (with_last(xyz, np.nan), radii, probe)),
    invalid("a NaN radius", clusters, lambda xyz, radii, probe: (xyz, with_last(radii, np.nan), probe)),
    invalid("a negative radius", clusters, lambda xyz, radii, probe: (xyz, with_last(radii, -1.0), probe)),
    invalid("a negative probe", clusters, lambda xyz, radii, probe: (xyz, radii, -0.5)),
    invalid("unequal lengths", clusters, lambda xyz, radii, probe: (xyz[:-1], radii, probe)),
)
