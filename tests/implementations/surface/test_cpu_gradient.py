"""The tuned kernel's derivatives, against the reference and central differences, and at kinks."""

from itertools import permutations

import numpy as np
import pytest

from molgauge.catalog.space import grid_sites, rotation_matrix
from molgauge.catalog.surface.sasa import sasa
from molgauge.implementations.surface.cpu import areas, derivatives, driver, gradient
from molgauge.implementations.surface.cpu.geometry import arc_gradient, cap_of, circle_of, contrast_of
from molgauge.reference.surface import gradient as reference
from tests.implementations.surface.scratch import soil

XYZ, RADII, PROBE = sasa.workloads["proteins"].build(4000)
WEIGHTS = np.random.default_rng(0).uniform(-1, 1, 4000)
STEP = 2.0**-20


def assert_close(actual, expected, within=1e-9):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=within, equal_nan=False)


@pytest.fixture(scope="module")
def expected():
    return derivatives(XYZ, RADII, PROBE, WEIGHTS, threads=1)


def test_protein_agrees_with_the_reference():
    args = XYZ[:609], RADII[:609], PROBE, WEIGHTS[:609]
    assert_close(gradient(*args), reference.gradient(*args))


def test_areas_are_those_of_the_area_kernel(expected):
    np.testing.assert_array_equal(expected.areas, areas(XYZ, RADII, PROBE))


def test_central_differences_by_every_centre_and_radius_and_the_probe():
    spheres, weights = np.column_stack([XYZ, RADII])[:80], WEIGHTS[:80]

    def total(spheres, probe=PROBE):
        return areas(spheres[:, :3], spheres[:, 3], probe)

    nudges = STEP * np.eye(spheres.size).reshape(-1, *spheres.shape)
    slopes = [(total(spheres + nudge) - total(spheres - nudge)) @ weights / (2 * STEP) for nudge in nudges]
    _, by_xyz, by_radii = derivatives(spheres[:, :3], spheres[:, 3], PROBE, weights)
    assert_close(np.column_stack([by_xyz, by_radii]).ravel(), slopes, 1e-6)
    by_probe = (total(spheres, PROBE + STEP) - total(spheres, PROBE - STEP)) @ weights / (2 * STEP)
    assert_close(by_radii.sum(), by_probe, 1e-6)


def test_derivatives_keep_eulers_identity(expected):
    """Areas are homogeneous of degree 2 in the lengths."""
    total = np.sum(expected.by_xyz * XYZ) + expected.by_radii @ (RADII + PROBE)
    assert_close(total, 2 * expected.areas @ WEIGHTS, 1e-7)


@pytest.mark.parametrize("threads", [2, 4])
def test_threads_change_no_bit(expected, threads):
    np.testing.assert_equal(derivatives(XYZ, RADII, PROBE, WEIGHTS, threads), expected)


@pytest.mark.parametrize("word", [0, 0x7FFFFFFF])  # 0; NaN, or a wild index
def test_scratch_memory_is_written_before_it_is_trusted_and_never_overrun(expected, monkeypatch, word):
    guards = soil(monkeypatch, word)
    np.testing.assert_equal(derivatives(XYZ, RADII, PROBE, WEIGHTS), expected)
    assert all((guard == word).all() for guard in guards)


def test_later_twins_are_as_if_absent():
    rows = np.random.default_rng(0).permutation(np.r_[:200, :100, :20])
    _, first = np.unique(rows, return_index=True)
    expected = np.zeros((len(rows), 3))
    expected[first] = gradient(XYZ[:200], RADII[:200], PROBE, WEIGHTS[first])
    assert_close(gradient(XYZ[rows], RADII[rows], PROBE, WEIGHTS[: len(rows)]), expected)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_sphere_between_two_through_one_circle_is_as_if_absent(order):
    along, weights = np.array([-4.0, 0.0, 4.0]), np.array([0.3, -1.0, 0.8])
    xyz, radii, order = np.outer(along, [0, 0, 1]), np.hypot(along, 3.0), list(order)
    expected = np.zeros((3, 3))
    expected[::2] = gradient(xyz[::2], radii[::2], 0.0, weights[::2])
    assert_close(gradient(xyz[order], radii[order], 0.0, weights[order]), expected[order])


@pytest.mark.parametrize("distance", [5.0, 1.0], ids=["outside", "inside"])
def test_spheres_that_just_touch_do_not_pull(distance):
    assert_close(gradient([[0, 0, 0], [distance, 0, 0]], [2, 3], 0.0, [1, 0.5]), np.zeros((2, 3)), 0)


def test_lattice_where_circles_meet_in_points():
    xyz, radii, weights = grid_sites(27, 2.0), np.full(27, 1.6), WEIGHTS[:27]
    expected = reference.gradient(xyz, radii, PROBE, weights)
    for matrix in map(rotation_matrix, np.random.default_rng(0).spawn(10)):
        assert_close(gradient(xyz @ matrix, radii, PROBE, weights), expected @ matrix, 1e-6)


@pytest.mark.parametrize("gap", [1e-8, 1e-100, 2e-150, 1e-200, 0.0])
def test_centres_as_close_as_can_be_give_finite_numbers(gap):
    found = derivatives([[0, 0, 0], [gap, 0, 0], [1, 2, 0]], [1e9, 1e9, 1e9], 0.0, [1e100, -1e100, 1])
    assert all(np.isfinite(part).all() for part in found)


def test_atoms_without_arcs():
    assert [part.shape for part in derivatives([], [], PROBE, [])] == [(0,), (0, 3), (0,)]
    found = derivatives([[0, 0, 0], [0.1, 0, 0], [9, 0, 0]], [2, 1, 0], 0.0, [3, 1, 1])
    assert_close(found.by_xyz, np.zeros((3, 3)), 0)
    assert_close(found.by_radii, [3 * 8 * np.pi * 2, 0, 0])


def test_formula_of_an_arc_runs_on_plain_numbers():
    offset, r, s, weights = (1.0, 2.0, -2.0), 3.0, 2.5, (0.7, -0.4)
    circle = circle_of(cap_of(*offset, r, s), (0.0, 0.0, 1.0))
    contrast = contrast_of(offset, r, s, *weights)
    parts = [arc_gradient(circle, *keys, weights[0], contrast)[0] for keys in ((-2.0, 0.3), (0.3, 2.0))]
    assert_close(r * np.sum(parts, axis=0), reference.gradient([[0, 0, 0], offset], [r, s], 0.0, weights)[0])


def test_any_kind_of_array_and_invalid_weights(expected):
    frozen = WEIGHTS.copy()
    frozen.setflags(write=False)
    compiled = len(driver.measure.signatures)
    for weights in (frozen, WEIGHTS.tolist(), np.repeat(WEIGHTS, 2)[::2]):
        np.testing.assert_array_equal(gradient(XYZ, RADII, PROBE, weights), expected.by_xyz)
    assert len(driver.measure.signatures) == compiled
    with pytest.raises(ValueError, match=r"weights must have shape \(4000,\)"):
        gradient(XYZ, RADII, PROBE, WEIGHTS[1:])
