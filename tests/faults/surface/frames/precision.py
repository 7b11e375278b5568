"""Faults that make some frames slightly wrong."""

import numpy as np

from tests.sound.surface.bases import points
from tests.sound.surface.frames.bases import EXACT, POINTS, Looped
from tests.subjects import on, subject

HALF_THE_POINTS = Looped(points(480))


@on(EXACT)
def moves_in_float32(base, frames, radii, probe):
    """Stores each frame as its difference from the first, in single precision."""
    return base(frames[:1] + (frames - frames[:1]).astype(np.float32), radii, probe)


@subject(float32=True)
def through_an_xtc_file(frames, radii, probe):
    """Rounds coordinates to 0.01 Å."""
    return EXACT(frames.round(2), radii, probe)


@on(EXACT)
def running_total(base, frames, radii, probe):
    """Adds up the changes in area from frame to frame, in single precision."""
    areas = base(frames, radii, probe)
    return np.vstack([areas[:1], areas[:1] + np.cumsum(np.diff(areas, axis=0), axis=0, dtype=np.float32)])


@on(POINTS)
def later_frames_with_fewer_points(base, frames, radii, probe):
    """Halves the points after the eighth frame."""
    return np.vstack([base(frames[:8], radii, probe), HALF_THE_POINTS(frames[8:], radii, probe)])


@on(POINTS)
def later_frames_biased(base, frames, radii, probe):
    """Gives 0.5% too little to partly covered atoms after the third frame."""
    areas = base(frames, radii, probe)
    areas[3:] *= np.where(areas[3:] < 0.9999 * 4 * np.pi * (radii + probe) ** 2, 0.995, 1)
    return areas


@subject(tolerance=0.1)
def smoothed_over_time(frames, radii, probe):
    """Gives every frame the mean over all of them."""
    areas = EXACT(frames, radii, probe)
    return np.broadcast_to(areas.mean(axis=0), areas.shape)
