"""Faults that show only at some number of frames."""

import numpy as np

from tests.sound.surface.frames.bases import EXACT, FEW_POINTS
from tests.subjects import on


@on(EXACT, block=4)
@on(FEW_POINTS, block=64)
def tail_unwritten(base, frames, radii, probe, block):
    """Leaves out the frames after the last full block of {block}."""
    areas = base(frames, radii, probe)
    areas[len(areas) // block * block or len(areas) :] = 0
    return areas


@on(EXACT, block=32)
def full_block_loses_last(base, frames, radii, probe, block):
    """Repeats the frame before the last when the frames fill blocks of {block} exactly."""
    areas = base(frames, radii, probe)
    if len(areas) and len(areas) % block == 0:
        areas[-1] = areas[-2]
    return areas


@on(EXACT, FEW_POINTS, chunk=64)
@on(EXACT, chunk=100)
@on(EXACT, chunk=256)
@on(EXACT, chunk=1024)
def first_chunk_again(base, frames, radii, probe, chunk):
    """Reads the first {chunk} frames again for every later chunk."""
    return base(frames[np.arange(len(frames)) % chunk], radii, probe)


@on(EXACT)
def threads_out_of_order(base, frames, radii, probe):
    """Deals 16 frames or more to two threads in turn, and joins their results end to end."""
    areas = base(frames, radii, probe)
    return np.vstack([areas[::2], areas[1::2]]) if len(areas) >= 16 else areas


@on(EXACT)
def uint16_offset(base, frames, radii, probe):
    """Holds the offset of a frame in sixteen bits, if each frame is small enough for that."""
    areas = base(frames, radii, probe)
    return areas if len(radii) >= 2**16 else areas.ravel()[np.arange(areas.size).astype(np.uint16)].reshape(areas.shape)


@on(EXACT)
def long_in_float32(base, frames, radii, probe):
    """Stores more than 64 frames in single precision."""
    return base(frames.astype(np.float32) if len(frames) > 64 else frames, radii, probe)


@on(EXACT)
def long_with_water_probe(base, frames, radii, probe):
    """Has the probe built into its path for more than 64 frames."""
    return base(frames, radii, 1.4 if len(frames) > 64 else probe)


@on(EXACT)
def axes_guessed(base, frames, radii, probe):
    """Takes the first axis for the atoms' whenever it is as long as the radii."""
    return base(frames.swapaxes(0, 1) if len(frames) == len(radii) else frames, radii, probe)


@on(EXACT)
def squeezed(base, frames, radii, probe):
    """Returns shape (n,) for one frame."""
    areas = base(frames, radii, probe)
    return areas[0] if len(areas) == 1 else areas


@on(EXACT)
def index_error_without_frames(base, frames, radii, probe):
    """Raises IndexError, which is no refusal, for no frames."""
    return base(frames, radii[: len(frames[0])], probe)


@on(EXACT)
def refuses_long(base, frames, radii, probe):
    """Refuses ordinary input of more than 64 frames."""
    if len(frames) > 64:
        raise ValueError("too many frames")
    return base(frames, radii, probe)
