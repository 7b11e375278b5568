"""The exact reference, against known answers, closed forms, an independent program and theorems."""

from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from molgauge.formats.proteins import bundled_proteins
from molgauge.reference.surface.exact import areas, exposure
from molgauge.reference.surface.neighbours import neighbourhoods
from molgauge.tools.surface.radii import bondi_radii
from tests.data import polymer_heavy_atoms

ORIGIN, CARBON = [0.0, 0.0, 0.0], 120.762822
SIX_DECIMALS = 5e-7  # Å²: the rounding of a quoted value
ROUND_OFF = 1e-9  # Å²
EXACT = 1e-6  # Å²: what the exact class allows

ROTATIONS = [np.eye(3), *Rotation.from_quat(np.random.default_rng(0).normal(size=(15, 4))).as_matrix()]


def assert_areas(xyz, radii, expected, within=ROUND_OFF, probe=1.4):
    """Compare along the axes, where ties are exact, and at angles, where rounding breaks them."""
    for rotation in ROTATIONS:
        np.testing.assert_allclose(areas(np.asarray(xyz) @ rotation, radii, probe), expected, rtol=0, atol=within)


def on_a_line(*places):
    return np.outer(places, [1.0, 0.0, 0.0])


@pytest.mark.parametrize("count", [2, 3, 9])
def test_identical_spheres_total_one(count):
    assert areas([[1.0, -2.0, 3.0]] * count, [1.7] * count, 1.4).sum() == pytest.approx(CARBON, abs=SIX_DECIMALS)


def test_distant_pair():
    assert_areas(on_a_line(0, 30), [1.7, 1.7], CARBON, SIX_DECIMALS)


def test_bonded_pair():
    assert_areas(on_a_line(0, 1.5), [1.7, 1.7], 149.979633 / 2, SIX_DECIMALS)


def test_one_atom_gives_the_same_area_on_every_call():
    assert [areas([ORIGIN], [1.7], 1.4).item() for _ in range(10)] == pytest.approx([CARBON] * 10, abs=SIX_DECIMALS)


@pytest.mark.parametrize("overlap", [0.0, 1e-14, -1e-14, 1e-12, 1e-10, 1e-8])
def test_tangent_pair_in_any_orientation(overlap):
    rng = np.random.default_rng(1)
    directions = np.array([*filter(any, product([-1, 0, 1], repeat=3)), *rng.normal(size=(100, 3))])
    for direction in directions / np.linalg.norm(directions, axis=1, keepdims=True):
        xyz = np.array([ORIGIN, (6.2 - overlap) * direction])
        expected = 4 * np.pi * 3.1**2 - np.pi * 3.1 * overlap
        for shift in (0.0, rng.uniform(-50, 50, 3)):
            np.testing.assert_allclose(areas(xyz + shift, [1.7, 1.7], 1.4), expected, rtol=0, atol=ROUND_OFF)


def test_cubic_lattice():
    sites = np.array(list(product([-1, 0, 1], repeat=3)))
    centre_face_edge_corner = np.array([0.0, 4.161009, 13.585787, 31.395091])
    assert_areas(2.0 * sites, [1.6] * 27, centre_face_edge_corner[np.abs(sites).sum(axis=1)], SIX_DECIMALS)


@pytest.mark.parametrize(("radius", "probe"), [(1.7, 1.4), (1.7, 0.0), (0.0, 1.4), (0.0, 0.0), (50.0, 10.0)])
def test_lone_sphere(radius, probe):
    assert_areas([[3.0, 4.0, 5.0]], [radius], 4 * np.pi * (radius + probe) ** 2, probe=probe)


@pytest.mark.parametrize("distance", [0.7001, 0.8, 1.5, 2.0, 4.0, 5.8999])
def test_unequal_pair_keeps_two_zones(distance):
    """By Archimedes, a zone of height h has area 2πRh. Below 2.03 Å the smaller sphere keeps less than half."""
    grown = np.array([3.3, 2.6])
    to_plane = (distance**2 + grown**2 - grown[::-1] ** 2) / (2 * distance)
    assert_areas(on_a_line(0, distance), grown - 1.4, 2 * np.pi * grown * (grown + to_plane))


@pytest.mark.parametrize("distance", [0.0, 0.5, 1.0])
def test_engulfed_atom_has_no_area_and_hides_none(distance):
    assert_areas(on_a_line(0, distance), [2.0, 1.0], [4 * np.pi * 3.4**2, 0.0])
    assert_areas(on_a_line(0, distance), [1.0, 2.0], [0.0, 4 * np.pi * 3.4**2])


@pytest.mark.parametrize("step", [0.01, 1.5, 3.1, 6.0])
def test_row_of_atoms_keeps_bands(step):
    end, band = 2 * np.pi * 3.1 * (3.1 + step / 2), 2 * np.pi * 3.1 * step
    assert_areas(on_a_line(*step * np.arange(5)), [1.7] * 5, [end, band, band, band, end])


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_three_spheres_through_one_circle(order):
    order = list(order)
    radii, expected = np.array([3.6, 1.6, 3.6]), np.array([90 * np.pi, 0.0, 90 * np.pi])
    assert_areas(on_a_line(-4, 0, 4)[order], radii[order], expected[order])


@pytest.mark.parametrize(("planes", "perimeter"), [(1, 2 * np.pi), (2, 2 * np.pi), (3, 1.5 * np.pi)])
def test_great_circles_leave_a_half_a_quarter_and_an_eighth(planes, perimeter):
    """A sphere of radius 5, 4 Å from one of radius 3, hides just half of it."""
    for rotation in ROTATIONS:
        xyz, radii = np.vstack([ORIGIN, 4 * rotation[:planes]]), np.array([3.0] + [5.0] * planes)
        assert areas(xyz, radii, 0.0)[0] == pytest.approx(36 * np.pi / 2**planes, abs=ROUND_OFF)
        assert exposure(next(neighbourhoods(xyz, radii))).perimeter == pytest.approx(perimeter, abs=ROUND_OFF)


def test_no_atoms():
    assert areas(np.empty((0, 3)), [], 1.4).shape == areas([], [], 1.4).shape == (0,)


@pytest.mark.parametrize("probe", [0.0, 1.4, 3.0])
def test_agrees_with_voronota_on_a_protein(probe):
    voronotalt = pytest.importorskip("voronotalt")
    protein = bundled_proteins()[0]
    radii = bondi_radii(protein.elements)
    balls = [voronotalt.Ball(*sphere) for sphere in np.column_stack([protein.xyz, radii]).tolist()]
    tessellation = voronotalt.RadicalTessellation(balls, probe)
    expected = [cell.sas_area for cell in tessellation.cells]
    np.testing.assert_allclose(areas(protein.xyz, radii, probe), expected, rtol=0, atol=EXACT)


@pytest.mark.parametrize(
    ("entry", "atoms", "total"),
    [
        ("1ubq.pdb", 602, 4871.1748),
        ("1ubq.cif", 602, 4871.1748),
        ("1d3z.pdb.gz", 602, 5084.0383),
        ("1A8O.pdb", 556, 4668.8813),
        ("1a0q.pdb.gz", 3183, 19181.9519),
        ("4i39.cif.gz", 976, 6428.3822),
        ("4p5j.cif.gz", 1785, 13635.8395),
    ],
)
def test_total_of_a_pdb_entry(entry, atoms, total):
    xyz, elements = polymer_heavy_atoms(entry)
    assert len(xyz) == atoms
    assert areas(xyz, bondi_radii(elements), 1.4).sum() == pytest.approx(total, abs=5e-5)


@st.composite
def clusters(draw):
    """Distinct spheres on a grid of half-ångströms, where tangents and shared circles and corners are common."""
    halves = st.tuples(*[st.integers(-5, 5)] * 3, st.integers(0, 6))
    spheres = np.array(draw(st.lists(halves, min_size=2, max_size=10, unique=True))) / 2
    return spheres[:, :3], spheres[:, 3], draw(st.sampled_from([0.0, 1.0, 1.4]))


seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
generators = st.integers(0, 2**32).map(np.random.default_rng)


@seeded
@given(clusters(), generators, st.sampled_from([1, -1]))
def test_rigid_motion_and_reflection_change_nothing(cluster, rng, hand):
    xyz, radii, probe = cluster
    moved = hand * Rotation.from_quat(rng.normal(size=4)).apply(xyz) + rng.uniform(-100, 100, 3)
    np.testing.assert_allclose(areas(moved, radii, probe), areas(*cluster), rtol=0, atol=EXACT)


@seeded
@given(clusters(), generators)
def test_areas_follow_the_atoms_order(cluster, rng):
    xyz, radii, probe = cluster
    order = rng.permutation(len(xyz))
    np.testing.assert_allclose(areas(xyz[order], radii[order], probe), areas(*cluster)[order], rtol=0, atol=EXACT)


@seeded
@given(clusters(), st.floats(0.01, 100))
def test_areas_scale_with_the_square_of_length(cluster, factor):
    scaled = areas(*(factor * length for length in cluster))
    np.testing.assert_allclose(scaled / factor**2, areas(*cluster), rtol=0, atol=EXACT)


@seeded
@given(clusters())
def test_a_new_atom_raises_no_area(cluster):
    xyz, radii, probe = cluster
    after = areas(*cluster)
    assert np.all(after >= 0)
    assert np.all(after[:-1] <= areas(xyz[:-1], radii[:-1], probe) + EXACT)


@seeded
@given(clusters())
def test_the_union_has_at_least_the_area_of_its_largest_sphere(cluster):
    """Projection onto a ball shortens every distance, and takes the union's surface onto the whole sphere."""
    _, radii, probe = cluster
    spheres = 4 * np.pi * (radii + probe) ** 2
    assert spheres.max() - EXACT <= areas(*cluster).sum() <= spheres.sum() + EXACT


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"xyz": [ORIGIN, [0, 0, np.nan]]}, r"xyz\[1, 2\] is nan"),
        ({"xyz": [[-np.inf, 0, 0], ORIGIN]}, r"xyz\[0, 0\] is -inf"),
        ({"xyz": [ORIGIN, [0, 1e200, 0]]}, r"xyz\[1, 1\] is 1e\+200"),
        ({"xyz": [[0, 0], [1, 1]]}, r"xyz must have shape \(n, 3\), not \(2, 2\)"),
        ({"xyz": [0, 0, 0, 1, 1, 1]}, r"xyz must have shape \(n, 3\), not \(6,\)"),
        ({"radii": [1.7, -1.0]}, r"radii\[1\] is -1"),
        ({"radii": [np.nan, 1.7]}, r"radii\[0\] is nan"),
        ({"radii": [1.7]}, r"radii must have shape \(2,\).* not \(1,\)"),
        ({"radii": 1.7}, r"radii must have shape \(2,\)"),
        ({"probe": -0.5}, r"probe is -0\.5"),
        ({"probe": np.nan}, "probe is nan"),
        ({"probe": np.inf}, "probe is inf"),
    ],
)
def test_invalid_input_is_refused_by_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        areas(**{"xyz": on_a_line(0, 1.5), "radii": [1.7, 1.7], "probe": 1.4} | change)


@pytest.mark.parametrize("distance", 10.0 ** np.arange(7))
def test_spheres_through_one_circle_however_rounding_parts_their_planes(distance):
    rng, along = np.random.default_rng(0), np.arange(-4.0, 5.0)
    for axis, place in rng.normal(size=(20, 2, 3)):
        xyz = np.outer(along, axis / np.linalg.norm(axis)) + distance * place / 3
        np.testing.assert_allclose(areas(xyz, np.hypot(along, 3), 0), 90 * np.pi * (abs(along) == 4), rtol=0, atol=1e-6)
