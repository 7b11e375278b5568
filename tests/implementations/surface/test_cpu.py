"""The tuned kernel's answers, against known values, closed forms and the reference."""

from itertools import permutations, product

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from molgauge.formats.proteins import bundled_proteins
from molgauge.implementations.surface.cpu import areas
from molgauge.reference.surface import exact
from molgauge.reference.surface.neighbours import neighbourhoods
from molgauge.tools.surface.radii import bondi_radii
from tests.data import polymer_heavy_atoms

ORIGIN, CARBON = [0.0, 0.0, 0.0], 120.762822
SIX_DECIMALS = 5e-7  # Å²: the rounding of a quoted value
ROUND_OFF = 1e-9  # Å²
EXACT = 1e-6  # Å²: what the exact class allows

ROTATIONS = [np.eye(3), *Rotation.from_quat(np.random.default_rng(0).normal(size=(15, 4))).as_matrix()]


def assert_close(actual, expected, within):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=within, equal_nan=False)


def assert_areas(xyz, radii, expected, within=ROUND_OFF, probe=1.4):
    """Compare along the axes, where ties are exact, and at angles, where rounding breaks them."""
    for rotation in ROTATIONS:
        assert_close(areas(np.asarray(xyz) @ rotation, radii, probe), expected, within)


def assert_sample_agrees(xyz, radii, probe, atoms, within=ROUND_OFF):
    expected = np.zeros(len(xyz))
    for sphere in neighbourhoods(xyz, radii + probe, atoms):
        expected[sphere.atom] = sphere.radius**2 * exact.exposure(sphere).area
    assert expected.any()
    assert_close(areas(xyz, radii, probe)[atoms], expected[atoms], within)


def on_a_line(*places):
    return np.outer(places, [1.0, 0.0, 0.0])


def on_a_ring(count, radius):
    angles = np.arange(count) * 2 * np.pi / count
    return radius * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(count)])


def directions(rng, count):
    vectors = rng.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_no_atoms():
    for xyz in ([], np.empty((0, 3))):
        result = areas(xyz, [], 1.4)
        assert (result.shape, result.dtype) == ((0,), np.float64)


def test_one_atom_gives_the_same_area_on_every_call():
    assert_close([areas([ORIGIN], [1.7], 1.4).item() for _ in range(10)], CARBON, SIX_DECIMALS)


@pytest.mark.parametrize(("distance", "each"), [(30, CARBON), (6.2, CARBON), (1.5, 149.979633 / 2)])
def test_pair(distance, each):
    assert_areas(on_a_line(0, distance), [1.7, 1.7], each, SIX_DECIMALS)


@pytest.mark.parametrize("overlap", [0.0, 1e-14, -1e-14, 1e-12, 1e-8, 1e-6, 1e-4])
def test_grazing_pair(overlap):
    assert_areas(on_a_line(0, 6.2 - overlap), [1.7, 1.7], 4 * np.pi * 3.1**2 - np.pi * 3.1 * overlap)


@pytest.mark.parametrize("distance", [1e-4, 1e-9, 1e-100])
def test_near_twins_take_half_each(distance):
    assert_areas(on_a_line(0, distance), [1.7, 1.7], 2 * np.pi * 3.1 * (3.1 + distance / 2))


def test_twins_whose_distance_underflows_total_one_sphere():
    assert_close(areas([ORIGIN, [2e-162, 3e-162, 1e-162]], [1.7, 1.7], 1.4).sum(), CARBON, SIX_DECIMALS)


@pytest.mark.parametrize("count", [2, 3, 9, 300])
def test_first_of_identical_spheres_keeps_the_area(count):
    assert_close(areas([[1, -2, 3]] * count, [1.7] * count, 1.4), [CARBON] + [0] * (count - 1), SIX_DECIMALS)


def test_copies_of_a_proteins_atoms_change_nothing():
    protein = bundled_proteins()[0]
    xyz, radii = protein.xyz, bondi_radii(protein.elements)
    copied = np.random.default_rng(1).integers(len(xyz), size=1000)
    result = areas(np.vstack([xyz, xyz[copied]]), np.concatenate([radii, radii[copied]]), 1.4)
    assert_close(result[: len(xyz)], areas(xyz, radii, 1.4), ROUND_OFF)
    assert not result[len(xyz) :].any()


@pytest.mark.parametrize("offset", [0.0, 0.4, 1.0])  # concentric, engulfed, and touching from within
def test_sphere_inside_another(offset):
    for order in map(list, permutations(range(2))):
        expected = np.array([36 * np.pi, 0])[order]
        assert_areas(on_a_line(0, offset)[order], np.array([3, 2])[order], expected, probe=0)


def test_spheres_of_no_size_have_no_area_and_hide_none():
    assert_areas(on_a_line(0, 0, 1, 2, 5, 5), [0, 2, 0, 0, 0, 0], [0, 16 * np.pi, 0, 0, 0, 0], probe=0)
    assert_areas([ORIGIN], [0], 4 * np.pi * 1.4**2)


def test_cubic_lattice():
    cells = np.array(list(product([-1, 0, 1], repeat=3)))
    expected = np.array([0, 4.161009, 13.585787, 31.395091])[np.abs(cells).sum(axis=1)]
    assert_areas(2.0 * cells, [1.6] * 27, expected, SIX_DECIMALS)


@pytest.mark.parametrize("distance", [0, 30, 300, 3e3, 3e4, 1e6])
def test_spheres_through_one_circle(distance):
    """Only the outer two show. Rounding far from the origin parts the circles by every amount from 1e-16 to 1e-10."""
    rng = np.random.default_rng(2)
    for rotation in ROTATIONS * 4:
        places = rng.permutation(np.arange(-4.0, 5.0))
        xyz = on_a_line(*places) @ rotation + distance * directions(rng, 1)
        assert_close(areas(xyz, np.hypot(places, 3), 0), np.where(abs(places) == 4, 2 * np.pi * 5 * 9, 0), 1e-7)


@pytest.mark.parametrize("count", [3, 4, 7, 36, 100])
@pytest.mark.parametrize("radius", [3.0, 300.0])
def test_ring_of_spheres_through_its_centre(count, radius):
    """All of a sphere's circles touch at one point. Two caps that touch are left, with g = sin(π / count)."""
    expected = 4 * np.pi * radius**2 * np.sin(np.pi / count)
    assert_areas(on_a_ring(count, radius), [radius] * count, expected, 1e-12 * radius**2, probe=0)


def cloud(rng):
    count = rng.integers(1, 50)
    return rng.normal(size=(count, 3)) * rng.choice([0.3, 1, 3, 8]), rng.uniform(1, 3.5, count)


def mixed_sizes(rng):
    radii = 10 ** rng.uniform(-2, 2.7, 30)
    return directions(rng, 30) * (radii * rng.uniform(0.9, 1.1, 30))[:, None], radii


def specks_on_a_giant(rng):
    size = 10 ** rng.uniform(-2, 0.5)
    specks = [0, 0, 100] + size * rng.normal(size=(30, 3)) * [2, 2, 0.5]
    return np.vstack([ORIGIN, specks]), np.append(100, size * rng.uniform(0.5, 1.5, 30))


def tangent(rng):
    xyz, radii = np.zeros((15, 3)), rng.uniform(1, 3, 15)
    for atom, direction in enumerate(directions(rng, 14), start=1):
        other = rng.integers(atom)
        xyz[atom] = xyz[other] + direction * (radii[other] + rng.choice([-1, 1, 1]) * radii[atom])
    return xyz, radii


def near_twins(rng):
    xyz, radii = cloud(rng)
    return np.vstack([xyz, xyz + 1e-4 * directions(rng, len(xyz))]), np.append(radii, radii + rng.choice([0, 5e-5]))


def ring(rng):
    count = rng.integers(3, 30)
    return np.vstack([on_a_ring(count, 2), ORIGIN]), np.append(np.full(count, 3.0), rng.choice([1, 2, 3, 5**0.5]))


def lattice(rng):
    cells = np.array(list(product(range(4), repeat=3)))[rng.random(64) < 0.6]
    return 2.0 * cells, np.full(len(cells), rng.choice([1, 2, 3, 4, 5, 9]) ** 0.5)


def whole_numbers(rng):
    return rng.integers(-2, 3, (20, 3)).astype(float), np.sqrt(rng.integers(0, 10, 20))


@pytest.mark.parametrize(
    "make", [cloud, mixed_sizes, specks_on_a_giant, tangent, near_twins, ring, lattice, whole_numbers]
)
def test_agrees_with_the_reference(make):
    rng = np.random.default_rng(3)
    for rotation, distance in product([ROTATIONS[0]] * 4 + ROTATIONS[:12], [0, 1e6]):
        xyz, radii = make(rng)
        xyz = xyz @ rotation + distance * directions(rng, 1)
        assert_close(areas(xyz, radii, 0), exact.areas(xyz, radii, 0), EXACT)


@pytest.mark.parametrize(("probe", "every"), [(0, 15), (1.4, 15), (5, 90)])
def test_bundled_proteins(probe, every):
    for protein in bundled_proteins()[::6]:
        assert_sample_agrees(protein.xyz, bondi_radii(protein.elements), probe, np.arange(0, len(protein.xyz), every))


@pytest.mark.parametrize(
    ("entry", "total"), [("1ubq.pdb", 4871.1748), ("4p5j.cif.gz", 13635.8395), ("1aon.cif.gz", 329340.2855)]
)
def test_known_totals(entry, total):
    xyz, elements = polymer_heavy_atoms(entry)
    assert_close(areas(xyz, bondi_radii(elements), 1.4).sum(), total, 5e-5)


def test_thousands_of_neighbours():
    xyz = 2 * directions(np.random.default_rng(4), 2100)  # every atom meets every other, and shows
    assert_sample_agrees(xyz, np.full(2100, 1.7), 1.4, [0, 1000])


def test_hundreds_of_circles_that_all_cross():
    assert_sample_agrees(on_a_ring(200, 2) @ ROTATIONS[1], np.full(200, 1.7), 1.4, [0, 50, 199], within=1e-8)


def test_one_giant_among_many():
    rng = np.random.default_rng(5)
    xyz = np.vstack([ORIGIN, rng.uniform(-60, 60, (8000, 3))])
    assert_sample_agrees(xyz, np.append(40, np.full(8000, 1.7)), 1.4, np.arange(0, 8000, 40), within=1e-8)


def test_distant_groups_add():
    rng = np.random.default_rng(6)
    groups = [rng.normal(size=(40, 3)) * 3 + place for place in rng.uniform(-1e6, 1e6, (50, 3))]
    alone = np.concatenate([areas(group, np.full(40, 1.7), 1.4) for group in groups])
    assert_close(areas(np.vstack(groups), np.full(2000, 1.7), 1.4), alone, ROUND_OFF)


def test_diagonal_rod():
    xyz = np.outer(np.arange(100_000), [1.0, 1.0, 1.0])
    assert_close(areas(xyz, np.full(len(xyz), 1.7), 1.4)[1:-1], 2 * np.pi * 3.1 * 3**0.5, ROUND_OFF)


def test_spacing_that_halves_and_halves():
    """Each cut of the tree parts just one atom from the rest."""
    xyz = on_a_line(*2.0 ** -np.arange(400))
    assert_close(areas(xyz, np.ones(400), 0).sum(), 6 * np.pi, ROUND_OFF)
