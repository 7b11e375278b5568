"""Each row of a trajectory's areas is, to the bit, what that frame gives alone."""

from functools import partial

import numpy as np
import pytest

from molgauge.catalog.space import directions
from molgauge.catalog.surface.frames.trajectories import protein_trajectory
from molgauge.implementations.surface import cpu
from molgauge.implementations.surface.cpu import forest, frames, points

KERNELS = {
    "exact": (frames.areas, cpu.areas),
    "points": (partial(points.frame_areas, points=100), partial(points.areas, points=100)),
}
each_kernel = pytest.mark.parametrize(("many", "one"), KERNELS.values(), ids=KERNELS)


@each_kernel
@pytest.mark.parametrize(("count", "atoms"), [(1, 1), (300, 20), (71, 130), (3, 5100), (0, 5), (4, 0)])
def test_each_frame_as_if_alone_on_any_threads(many, one, count, atoms):
    centres, radii, probe = protein_trajectory(max(count, 1), max(atoms, 1))
    centres, radii = centres[:count, :atoms], radii[:atoms]
    expected = np.reshape([one(xyz, radii, probe) for xyz in centres], (count, atoms))
    for threads in (1, 2, 5):
        np.testing.assert_array_equal(many(centres, radii, probe, threads=threads), expected, strict=True)


@each_kernel
def test_workspace_grows_in_the_middle_of_a_run(many, one, monkeypatch):
    monkeypatch.setattr(forest, "ATOMS_PER_TASK", 10_000)
    shell = np.vstack([np.zeros(3), 40 * directions(np.random.default_rng(0), 2500)])
    centres, radii = np.array([9 * shell + 1, shell, 8 * shell]), np.append(39.0, np.full(2500, 0.2))
    np.testing.assert_array_equal(many(centres, radii, 0.9, threads=1), [one(xyz, radii, 0.9) for xyz in centres])


@each_kernel
def test_float32_file_mapped_for_reading(many, one, tmp_path):
    centres, radii, probe = protein_trajectory(4, 30)
    for dtype in (np.float32, np.float64):
        np.save(path := tmp_path / f"{dtype.__name__}.npy", centres.astype(dtype))
        mapped = np.load(path, mmap_mode="r")
        np.testing.assert_array_equal(many(mapped, radii, probe), [one(xyz, radii, probe) for xyz in mapped])


@pytest.mark.parametrize(
    ("count", "atoms", "threads", "shared", "whole"),
    [
        (100, 600, 4, [4], []),
        (3, 100, 4, [1], []),
        (1, 9000, 4, [1], [4]),
        (5, 9000, 4, [4], [1, 1, 1, 1, 4]),
        (2, 30_000, 1, [1], [1, 1]),
    ],
)
def test_threads_go_to_frames_and_then_to_the_atoms_of_those_left(monkeypatch, count, atoms, threads, shared, whole):
    pools, calls = [], []
    monkeypatch.setattr(forest, "share", lambda work, tasks, threads: (pools.append(threads), work(iter(tasks))))
    forest.measure_frames(
        np.zeros((count, atoms, 3)), threads, lambda xyz, threads: calls.append(threads), lambda run, *_: (len(run), 0)
    )
    assert (pools, calls) == (shared, whole)


@each_kernel
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[[0, 0, 0]], [[0, np.inf, 0]]], [1], 1.4), r"frames\[1, 0, 1\] is inf"),
        (([[0, 0, 0]], [1], 1.4), r"frames must have shape \(f, n, 3\)"),
        (([[[0, 0, 0]]], [1, 1], 1.4), r"radii must have shape \(1,\)"),
        ((np.empty((0, 1, 3)), [-1], 1.4), r"radii\[0\] is -1"),
        (([[[0, 0, 0]]], [1], -1), "probe is -1"),
    ],
)
def test_invalid_input(many, one, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        many(*arguments)
