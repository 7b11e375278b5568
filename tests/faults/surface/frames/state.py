"""Faults in what a call keeps, changes or assumes about memory."""

import numpy as np

from tests.faults.surface.state import remembered
from tests.sound.surface.frames.bases import EXACT
from tests.subjects import on


@on(EXACT)
def centres_last_frame(base, frames, radii, probe):
    """Moves the caller's last frame to the origin."""
    areas = base(frames, radii, probe)
    frames[-1:] -= frames[-1:, :1].copy()
    return areas


@on(EXACT)
def grows_radii(base, frames, radii, probe):
    """Adds the probe to the caller's radii."""
    radii += probe
    return base(frames, radii, 0.0)


@on(EXACT)
def cached_by_id(base, frames, radii, probe, memory):
    """Knows a trajectory by the identity of its array."""
    memory["frames"], key = frames, (id(frames), frames.shape, radii.tobytes(), probe)
    return remembered(memory, key, base, frames, radii, probe).copy()


@on(EXACT)
def cached_by_end_frames(base, frames, radii, probe, memory):
    """Knows a trajectory by its shape, and its first and last frames."""
    key = frames.shape, frames[:1].tobytes(), frames[-1:].tobytes(), radii.tobytes(), probe
    return remembered(memory, key, base, frames, radii, probe).copy()


@on(EXACT)
def cache_ignores_order(base, frames, radii, probe, memory):
    """Knows a trajectory by its frames, in any order."""
    key = sorted(xyz.tobytes() for xyz in frames), radii.tobytes(), probe
    return remembered(memory, key, base, frames, radii, probe).copy()


@on(EXACT)
def cache_ignores_probe(base, frames, radii, probe, memory):
    """Keeps the radii that it has grown by the probe, for as long as they stay the same."""
    return base(frames, remembered(memory, radii.tobytes(), np.add, radii, probe), 0.0)


@on(EXACT)
def reused_output(base, frames, radii, probe, memory):
    """Returns the same buffer while the shape stays the same."""
    buffer = remembered(memory, frames.shape, np.empty, frames.shape[:2])
    buffer[:] = base(frames, radii, probe)
    return buffer


@on(EXACT, frames_from=2, period=100)
@on(EXACT, frames_from=64, period=40)
def rare_race(base, frames, radii, probe, frames_from, period, memory):
    """From {frames_from} frames on, takes one area from the next frame in one call of {period}."""
    areas = base(frames, radii, probe)
    if len(frames) >= frames_from and len(radii) > 20:
        memory["calls"] = memory.get("calls", 0) + 1
        if memory["calls"] % period == 0:
            atom = np.abs(areas[0] - areas[1]).argmax()
            areas[0, atom] = areas[1, atom]
    return areas


@on(EXACT)
def assumes_c_order(base, frames, radii, probe):
    """Reads coordinates in the order in which they lie in memory."""
    return base(frames.ravel(order="A").reshape(frames.shape), radii, probe)


@on(EXACT)
def long_assumes_c_order(base, frames, radii, probe):
    """Reads more than 64 frames in the order in which they lie in memory."""
    return base(frames.ravel(order="A").reshape(frames.shape) if len(frames) > 64 else frames, radii, probe)
