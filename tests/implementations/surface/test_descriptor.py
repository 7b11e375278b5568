"""The descriptor's laws, which both versions keep, and its rules where the paper is silent."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from molgauge.catalog.space import grid_sites, turned
from molgauge.catalog.surface import degenerate, ordinary
from molgauge.catalog.surface.molecules import assembly
from molgauge.declare.inputs import Domain
from molgauge.formats.proteins import bundled_proteins
from molgauge.implementations.surface.cpu.descriptor import descriptors as tuned
from molgauge.implementations.surface.cpu.descriptor import environments
from molgauge.reference.surface.descriptor import descriptors as plain

both = pytest.mark.parametrize("descriptors", [plain, tuned], ids=["reference", "cpu"])
PROTEIN = (*assembly(bundled_proteins(), 609), 1.4)


@st.composite
def clusters(draw, shaken=None):
    """A few atoms on a small lattice, which are full of ties, twins and lines unless they are shaken."""
    sites = draw(st.lists(st.tuples(*[st.integers(-2, 2)] * 3, st.sampled_from([1.5, 1.7])), min_size=1, max_size=12))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    xyz, radii = 1.55 * np.array(sites)[:, :3], np.array(sites)[:, 3]
    if draw(st.booleans()) if shaken is None else shaken:
        xyz += rng.normal(0, 0.3, xyz.shape)
    return xyz, radii, rng


def assert_same(actual, expected, off_by=1e-9):
    np.testing.assert_allclose(actual, expected, rtol=1e-9, atol=off_by)


@both
@settings(max_examples=60, deadline=None)
@given(clusters(), st.sampled_from([1, 3, 56]))
def test_rigid_motion_and_atom_order(descriptors, cluster, most):
    xyz, radii, rng = cluster
    order = rng.permutation(len(radii))
    moved = turned(rng, xyz)[order] + rng.uniform(-50, 50, 3)
    assert_same(descriptors(moved, radii[order], 1.4, most), descriptors(xyz, radii, 1.4, most)[order])


@both
@settings(max_examples=25, deadline=None)
@given(clusters(shaken=True))
def test_a_mirror_negates_the_third_cosine(descriptors, cluster):
    xyz, radii, _ = cluster
    assert_same(descriptors(-xyz, radii, 1.4), descriptors(xyz, radii, 1.4) * [1, 1, -1, 1, 1])


@both
@settings(max_examples=25, deadline=None)
@given(clusters())
def test_scale_far_atoms_and_fewer_rows(descriptors, cluster):
    xyz, radii, _ = cluster
    rows = descriptors(xyz, radii, 1.4)
    assert_same(descriptors(3 * xyz, 3 * radii, 4.2), rows * [1, 1, 1, 1 / 3, 3])
    assert_same(descriptors([*xyz, [99, 0, 0]], [*radii, 1.7], 1.4)[:-1], rows)
    assert_same(descriptors(xyz, radii, 1.4, 3), rows[:, :3])


def test_the_rows_rebuild_the_neighbourhood():
    xyz, radii, probe = PROTEIN
    rows, atoms, counts = environments(xyz, radii, probe)
    distances = np.linalg.norm(xyz[:, None] - xyz, axis=2)
    np.testing.assert_array_equal(counts, (distances < radii[:, None] + radii + 2 * probe).sum(axis=1) - 1)
    assert counts.min() < 56 < counts.max()
    for atom in range(0, len(radii), 7):
        kept = min(counts[atom], 56)
        own, others = rows[atom, :kept], atoms[atom, :kept]
        local, offsets = own[:, :3] / own[:, [3]], xyz[atom] - xyz[others]
        assert_same(local @ local.T, offsets @ offsets.T)
        assert np.linalg.det(np.linalg.lstsq(local, offsets)[0]) == pytest.approx(1)
        assert_same(own[0, :3], [1, 0, 0])
        assert own[1, 1] > 0 and own[1, 2] == pytest.approx(0, abs=1e-12)
        assert np.all(np.diff(own[:, 3]) <= 1e-9)
        np.testing.assert_array_equal(own[:, 4], radii[others])
        assert not rows[atom, kept:].any() and np.all(atoms[atom, kept:] == -1)


@both
@pytest.mark.parametrize(
    ("others", "radii", "expected"),
    [
        pytest.param([], [], [], id="alone"),
        pytest.param([[0, 0, 0]], [1.9], [], id="the same centre"),
        pytest.param([[0, 6.2, 0]], [1.7], [], id="tangent"),
        pytest.param([[0, 0.5, 0]], [1.0], [], id="engulfed"),
        pytest.param([[0, 0.5, 0]], [2.5], [[1, 0, 0, 2, 2.5]], id="engulfing"),
        pytest.param([[0, 0, -4], [0, 0, 2]], [1, 1], [[1, 0, 0, 0.5, 1], [-1, 0, 0, 0.25, 1]], id="all in line"),
        pytest.param(
            [[0, 0, -2], [0, 0, 1], [4, 0, 0]],
            [1, 1, 1],
            [[1, 0, 0, 1, 1], [-1, 0, 0, 0.5, 1], [0, 1, 0, 0.25, 1]],
            id="two in line",
        ),
        pytest.param([[2, 0, 0], [0, 2, 0]], [1, 2], [[1, 0, 0, 0.5, 2], [0, 1, 0, 0.5, 1]], id="a tie"),
        pytest.param(
            [[1, 0, 0], [0, 2, 0], [0, 0, 4]],
            [1, 1, 1],
            [[1, 0, 0, 1, 1], [0, 1, 0, 0.5, 1], [0, 0, -1, 0.25, 1]],
            id="offsets run from the neighbour to the atom",
        ),
    ],
)
def test_worked_cases(descriptors, others, radii, expected):
    rows = descriptors([[0, 0, 0], *others], [1.7, *radii], 1.4, 4)[0]
    assert_same(rows, expected + [[0] * 5] * (4 - len(expected)))


@pytest.mark.parametrize(
    "kind",
    [ordinary.clusters, ordinary.unusual_radii, ordinary.grazing, ordinary.nearly_engulfed, *degenerate.DEGENERATE],
    ids=lambda kind: kind.name,
)
def test_tuned_equals_plain_on_the_inputs_of_sasa(kind):
    for args in kind.draw(np.random.default_rng(0), Domain()):
        assert_same(tuned(*args), plain(*args))


def test_tuned_equals_plain_on_a_protein_on_any_threads():
    assert_same(tuned(*PROTEIN), plain(*PROTEIN), off_by=1e-12)
    large = (*assembly(bundled_proteins(), 2100), 1.4)
    np.testing.assert_array_equal(tuned(*large, threads=2), tuned(*large, threads=1))


def test_more_neighbours_than_the_first_workspace_holds():
    xyz = grid_sites(13**3, 0.2) + np.random.default_rng(0).normal(0, 0.01, (13**3, 3))
    rows, _, counts = environments(xyz, np.full(len(xyz), 1.7), 1.4, most=4)
    assert np.all(counts == len(xyz) - 1)
    assert_same(1 / rows[77, :, 3], np.sort(np.linalg.norm(xyz - xyz[77], axis=1))[1:5])


@both
def test_bad_input_is_named(descriptors):
    with pytest.raises(ValueError, match=r"xyz\[0, 1\] is nan"):
        descriptors([[0, np.nan, 0]], [1.7], 1.4)
    with pytest.raises(ValueError, match="most is 0"):
        descriptors([[0, 0, 0]], [1.7], 1.4, 0)
