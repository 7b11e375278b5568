"""The kernels at full size. `scripts/measure_gpu.py` runs this file on a GPU, and `test_cuda.py` on the twin.

It begins with every test of the CPU kernel's answers.
"""

from unittest import mock

import numpy as np
import pytest

from molgauge.catalog.surface.molecules import assembly
from molgauge.formats.proteins import bundled_proteins
from molgauge.implementations.surface import cpu, cuda
from molgauge.implementations.surface.cuda import batches, driver, grid, launching
from molgauge.reference.surface.shrake_rupley import golden_spiral
from tests.implementations.surface import test_cpu
from tests.implementations.surface.test_cpu import *  # noqa: F403
from tests.implementations.surface.test_cpu import ROUND_OFF, assert_close, directions, on_a_ring

# isort: split
from numba import cuda as device  # after the kernels, which make it work with NumPy 2.5

XYZ, RADII = assembly(bundled_proteins(), 1500)
WEIGHTS = np.random.default_rng(0).normal(size=len(RADII))


@pytest.fixture(autouse=True)
def in_place_of_cpu(monkeypatch):
    monkeypatch.setattr(test_cpu, "areas", cuda.areas)


@pytest.fixture
def crowds(monkeypatch):
    monkeypatch.setattr(batches, "_crowds", spy := mock.Mock(wraps=batches._crowds))
    return spy


def counted_areas(xyz, radii, probe, points):
    """Return the least and the most that a count of points can give, if those within 1e-6 of an edge go either way."""
    grown, spiral, bounds = radii + probe, golden_spiral(points), []
    for atom, radius in enumerate(grown):
        distances = np.linalg.norm(xyz - xyz[atom], axis=1)
        near = (distances < grown + radius) & (distances > 0)
        cosines = (distances**2 + radius**2 - grown**2)[near] / (2 * radius * distances[near])
        depths = (spiral @ ((xyz - xyz[atom])[near] / distances[near, None]).T - cosines).max(axis=1, initial=-1)
        bounds.append(4 * np.pi * radius**2 * np.array([np.mean(depths < -1e-6), np.mean(depths < 1e-6)]))
    return np.transpose(bounds)


def test_proteins_fit_in_shared_memory(crowds):
    xyz, radii = assembly(bundled_proteins(), 50_000)
    assert_close(cuda.areas(xyz, radii, 1.4), cpu.areas(xyz, radii, 1.4), ROUND_OFF)
    assert not crowds.called


CROWDS = {
    "neighbours": (XYZ[:500], RADII[:500], 6.0),
    "caps": (2 * directions(np.random.default_rng(1), 120), np.full(120, 1.7), 1.4),
    "circles": (np.vstack([[0, 0, 0], 10 * golden_spiral(40)]), np.append(10, np.ones(40)), 0.0),
    "crossing circles": (on_a_ring(50, 2) + 0.01 * directions(np.random.default_rng(2), 50), np.full(50, 1.7), 1.4),
}


@pytest.mark.parametrize("args", CROWDS.values(), ids=CROWDS)
def test_atoms_that_do_not_fit(args, crowds, monkeypatch):
    monkeypatch.setattr(batches, "CROWDED_SLOTS", 5000)
    weights = WEIGHTS[: len(args[1])]
    for found, expected in zip(cuda.derivatives(*args, weights), cpu.derivatives(*args, weights), strict=True):
        assert_close(found, expected, 1e-8)
    assert crowds.called
    least, most = counted_areas(*args, 200)
    assert np.all(abs(cuda.point_areas(*args, 200) - (least + most) / 2) <= (most - least) / 2 + ROUND_OFF)


@pytest.mark.parametrize("points", [1, 2, 31, 32, 33, 100, 960, 5000])
def test_points_are_the_references(points):
    least, most = counted_areas(XYZ[:300], RADII[:300], 1.4, points)
    found = cuda.point_areas(XYZ[:300], RADII[:300], 1.4, points)
    assert np.all(abs(found - (least + most) / 2) <= (most - least) / 2 + ROUND_OFF)


@pytest.mark.parametrize("make", [test_cpu.lattice, test_cpu.whole_numbers, test_cpu.ring, test_cpu.mixed_sizes])
def test_gradient_at_kinks_is_finite(make):
    rng = np.random.default_rng(3)
    for rotation in test_cpu.ROTATIONS:
        xyz, radii = make(rng)
        assert np.isfinite(cuda.gradient(xyz @ rotation, radii, 0.0, WEIGHTS[: len(radii)])).all()


def test_copies_of_atoms_change_no_gradient():
    rows = np.append(np.arange(300), np.random.default_rng(4).integers(300, size=200))
    found = cuda.gradient(XYZ[rows], RADII[rows], 1.4, WEIGHTS[:500])
    assert_close(found, np.vstack([cpu.gradient(XYZ[:300], RADII[:300], 1.4, WEIGHTS[:300]), np.zeros((200, 3))]), 1e-9)


def test_molecules_in_one_call_ignore_each_other():
    sizes = [0, 700, 1, 0, 0, 499, 300, 0]
    xyz = np.vstack([XYZ[:size] for size in sizes])  # all in one place
    parts = [np.split(array, np.cumsum(sizes)[:-1]) for array in (xyz, RADII, WEIGHTS)]
    alone = [cpu.derivatives(centres, radii, 1.4, weights) for centres, radii, weights in zip(*parts, strict=True)]
    for found, *expected in zip(cuda.derivatives(xyz, RADII, 1.4, WEIGHTS, sizes), *alone, strict=True):
        assert_close(found, np.concatenate(expected), ROUND_OFF)
    sampled = np.concatenate([cuda.point_areas(centres, radii, 1.4) for centres, radii, _ in zip(*parts, strict=True)])
    assert np.array_equal(cuda.point_areas(xyz, RADII, 1.4, sizes=sizes), sampled)


def test_frames_in_several_slabs_and_batches(monkeypatch):
    frames = XYZ[:200] + np.random.default_rng(5).normal(0, 0.2, (7, 200, 3))
    whole = cuda.frame_areas(frames, RADII[:200], 1.4)
    assert_close(whole, [cpu.areas(frame, RADII[:200], 1.4) for frame in frames], ROUND_OFF)
    monkeypatch.setattr(driver, "SLAB", 600)
    monkeypatch.setattr(batches, "BATCH", 256)
    assert_close(cuda.frame_areas(frames, RADII[:200], 1.4), whole, ROUND_OFF)
    frames[6, 5, 1] = np.inf
    with pytest.raises(ValueError, match=r"frames\[6, 5, 1\] is inf"):
        cuda.frame_areas(frames, RADII[:200], 1.4)


@pytest.mark.parametrize("shape", [(0, 4), (4, 0), (0, 0)])
def test_no_frames_or_no_atoms(shape):
    assert cuda.frame_areas(np.zeros((*shape, 3)), np.ones(shape[1]), 1.4).shape == shape


def test_result_is_the_same_to_the_bit_on_every_call():
    first = cuda.gradient(XYZ, RADII, 1.4, WEIGHTS)
    assert all(np.array_equal(cuda.gradient(XYZ, RADII, 1.4, WEIGHTS), first) for _ in range(20))


def test_device_arrays_are_read_in_place_and_the_result_stays():
    singles = XYZ.astype(np.float32)
    xyz, radii = device.to_device(np.repeat(singles, 2, axis=1))[:, ::2], device.to_device(RADII)
    cuda.release_memory()
    found = cuda.areas(xyz, radii, 1.4)
    assert not {"xyz", "radii"} & set(vars(launching._kept))
    assert_close(found.copy_to_host(), cpu.areas(singles, RADII, 1.4), ROUND_OFF)


@pytest.mark.parametrize("where", [np.asarray, device.to_device], ids=["host", "device"])
@pytest.mark.parametrize(
    ("place", "value", "message"),
    [(0, np.nan, r"xyz\[1499, 0\]"), (0, -2e9, "xyz"), (1, -1, "radii"), (1, np.inf, "radii"), (2, np.nan, "weights")],
)
def test_invalid_value_is_named(where, place, value, message):
    arrays = [XYZ.copy(), RADII.copy(), WEIGHTS.copy()]
    arrays[place][-1] = value
    xyz, radii, weights = map(where, arrays)
    with pytest.raises(ValueError, match=message):
        cuda.gradient(xyz, radii, 1.4, weights)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"xyz": XYZ[:, :2]}, "xyz must have shape"),
        ({"xyz": XYZ[None]}, "xyz must have shape"),
        ({"radii": RADII[1:]}, "radii must have shape"),
        ({"weights": WEIGHTS[1:]}, "weights must have shape"),
        ({"probe": np.nan}, "probe is nan"),
        ({"sizes": [1000, 499]}, "sizes add up to 1499"),
        ({"sizes": [1501, -1]}, "sizes must be"),
        ({"sizes": [750.0, 750.0]}, "sizes must be"),
        ({"radii": device.to_device(np.ones(1500, int))}, "radii is int64"),
    ],
)
def test_invalid_call_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        cuda.gradient(**{"xyz": XYZ, "radii": RADII, "probe": 1.4, "weights": WEIGHTS} | change)


@pytest.mark.parametrize("spacing", [7.0, 6.2 * grid.WIDER * 2**10, 1e5, 4e7])
@pytest.mark.parametrize("axes", [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1], None])
def test_distant_atoms_fill_no_bucket(spacing, axes):
    count = min(4096, int(1e9 / spacing))
    sites = np.indices((16, 16, 16)).reshape(3, -1).T[:count] if axes is None else np.outer(np.arange(count), axes)
    assert_close(cuda.areas(spacing * sites, np.full(count, 1.7), 1.4), 4 * np.pi * 3.1**2, ROUND_OFF)
    buckets = vars(launching._kept)["buckets"][1].copy_to_host()
    assert buckets.shape[1] < 2 * count
    assert buckets[..., grid.SIZE].max() <= 16


def test_giant_widens_no_small_atoms_cell():
    xyz, radii = assembly(bundled_proteins(), 6000)
    xyz, radii = np.vstack([xyz, xyz[np.argmax(xyz[:, 0])] + [997, 0, 0]]), np.append(radii, 1000)
    assert_close(cuda.areas(xyz, radii, 1.4), cpu.areas(xyz, radii, 1.4), 1e-7)
    hosts, guests = vars(launching._kept)["buckets"][1].copy_to_host()[..., grid.SIZE]
    assert (hosts.max() < 100, guests.sum()) == (True, 6000)
