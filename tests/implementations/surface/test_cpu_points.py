"""The tuned count of points gives what the plain one gives, point for point."""

import os
import platform
import subprocess
import sys

import numpy as np
import pytest

import molgauge
from molgauge.catalog.space import directions, in_ball
from molgauge.catalog.surface import degenerate, ordinary
from molgauge.catalog.surface.molecules import assembly
from molgauge.declare.inputs import Domain
from molgauge.formats.proteins import bundled_proteins
from molgauge.implementations.surface.cpu.points import areas, table
from molgauge.reference.surface import shrake_rupley

PROTEIN = (*assembly(bundled_proteins(), 250), 1.4)


def assert_same_points(xyz, radii, probe, points):
    expected = shrake_rupley.areas(xyz, radii, probe, points)
    np.testing.assert_allclose(areas(xyz, radii, probe, points), expected, rtol=1e-14, atol=0)


@pytest.mark.parametrize("points", [1, 2, 31, 32, 33, 100, 255, 256, 257, 512, 513, 960, 1025, 5000])
def test_any_number_of_points(points):
    assert_same_points(*PROTEIN, points)


def test_very_many_points_get_a_small_table():
    xyz, radii, probe = PROTEIN
    assert_same_points(xyz[:12], radii[:12], probe, 100_000)
    assert table.table_of(100_000).steps < table.STEPS
    assert table.table_of(100_000).rows.nbytes <= table.MOST_BYTES


@pytest.mark.parametrize("kind", [*ordinary.SMALL, ordinary.crowded, *degenerate.DEGENERATE], ids=lambda k: k.name)
def test_inputs_of_the_check(kind):
    for args in kind.draw(np.random.default_rng(0), Domain()):
        if len(args[1]) < 1000:
            assert_same_points(*args, 600)


@pytest.mark.parametrize("depth", [1e-12, 1e-9, 1e-7, 1e-6, 1e-5])
def test_points_too_near_an_edge_for_float32(depth):
    rng, spiral = np.random.default_rng(0), shrake_rupley.golden_spiral(960)
    for sign, point in zip([1, -1] * 10, 3.1 * spiral[rng.integers(960, size=20)], strict=True):
        other = point + (2.9 + sign * depth) * directions(rng, 1)[0]
        assert_same_points([[0, 0, 0], other], [1.7, 1.5], 1.4, 960)


@pytest.mark.parametrize("scale", [1e-100, 1e-30, 1e-6, 1e7])
def test_any_scale(scale):
    xyz, radii, probe = PROTEIN
    assert_same_points(scale * xyz[:100], scale * radii[:100], scale * probe, 100)


def test_more_neighbours_than_the_first_workspace_holds():
    rng = np.random.default_rng(0)
    xyz = np.vstack([np.zeros(3), 40 * directions(rng, 2500), 41 * in_ball(rng, 20, 1.0)])
    assert_same_points(xyz, np.append(39.0, np.full(2520, 0.5)), 0.3, 100)


@pytest.mark.parametrize("threads", [2, 64])
def test_threads_change_no_bit(threads):
    args = np.random.default_rng(0).uniform(-30, 30, (8000, 3)), np.full(8000, 1.6), 1.4, 100
    np.testing.assert_array_equal(areas(*args, threads), areas(*args, 1))


def test_get_takes_points_and_defaults_to_960():
    function = molgauge.get("sasa", "cpu-points")
    np.testing.assert_allclose(function(*PROTEIN), shrake_rupley.areas(*PROTEIN, 960), rtol=1e-14)
    np.testing.assert_allclose(function(*PROTEIN, points=64), shrake_rupley.areas(*PROTEIN, 64), rtol=1e-14)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[0, np.nan, 0]], [1], 1.4), r"xyz\[0, 1\] is nan"),
        (([[0, 0, 0]], [-1], 1.4), r"radii\[0\] is -1"),
        (([[0, 0, 0]], [1], 1.4, 0), "points is 0"),
        (([[0, 0, 0]], [1], 1.4, 2.5), "points is 2.5"),
        (([], [], 1.4, np.nan), "points is nan"),
        (([[0, 0, 0]], [1], 1.4, 960, 0), "threads is 0"),
    ],
)
def test_invalid_input(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        areas(*arguments)


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="names x86 CPUs")
@pytest.mark.parametrize(("cpu", "features"), [("haswell", "+avx,+avx2,+fma"), ("generic", "")])
def test_narrower_vectors(cpu, features):
    environment = {**os.environ, "NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": features}
    subprocess.run([sys.executable, "-m", "pytest", "-q", __file__], env=environment, check=True)
