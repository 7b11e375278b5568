"""Implementations for trajectories, with the habits that the contract allows."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tests.sound.surface import empirical
from tests.sound.surface.frames.bases import (
    CELLS_32,
    EXACT,
    FEW_POINTS,
    POINTS_32,
    SLICES,
    farthest_move,
    stacked,
    with_kept_pairs,
)
from tests.sound.surface.point_sets import rotations
from tests.subjects import on, subject


@on(CELLS_32, POINTS_32, SLICES)
def plain_loop(base, frames, radii, probe):
    """Takes one frame after another."""
    return base(frames, radii, probe)


@on(EXACT)
def threads_backwards(base, frames, radii, probe):
    """Shares runs of frames among threads, the last first, and returns lists."""
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda run: base(run, radii, probe), np.array_split(frames[::-1], 3)))
    areas = np.vstack(runs)[::-1]
    return areas.tolist() if len(areas) else areas


@on(EXACT)
def refuses_nothing_to_do(base, frames, radii, probe):
    """Refuses no frames, and no atoms."""
    if frames.size == 0:
        raise ValueError("there is nothing to measure")
    return base(frames, radii, probe)


@on(EXACT)
def skips_repeats(base, frames, radii, probe):
    """Copies the areas of a frame that equals the one before, and returns a transposed array."""
    new = np.r_[True, np.any(frames[1:] != frames[:-1], axis=(1, 2))][: len(frames)]
    return np.asfortranarray(base(frames[new], radii, probe)[np.cumsum(new) - 1])


@subject(float32=True)
def stored_in_float32(frames, radii, probe):
    """Takes and returns single precision, as trajectory files do."""
    return EXACT(frames.astype(np.float32), radii.astype(np.float32), float(np.float32(probe))).astype(np.float32)


@on(FEW_POINTS)
def verlet_list(base, frames, radii, probe):
    """Keeps a list of neighbours with a skin of 1 Å, until an atom has moved by half of that."""
    return with_kept_pairs(base, frames, radii, probe, 1.0, lambda frame, xyz, then: farthest_move(xyz, then) > 0.5)


@on(FEW_POINTS)
def turned_for_each_frame(base, frames, radii, probe):
    """Turns its points by a rotation that depends on the frame's index."""
    turns = rotations(len(frames), seed=4)
    return base(sum(frames[:, :, [axis]] * turns[:, None, axis] for axis in range(3)), radii, probe)


@subject(tolerance=15.0)
def statistical(frames, radii, probe):
    """Treats the caps as independent, and so errs alike in frames that are alike."""
    return stacked((empirical.statistical(xyz, radii, probe) for xyz in frames), frames)
