"""Faults in which one frame leaks into another."""

import numpy as np

from tests.sound.surface.bases import overlaps
from tests.sound.surface.frames.bases import (
    CELLS,
    EXACT,
    FEW_POINTS,
    POINTS_32,
    farthest_move,
    stacked,
    with_kept_pairs,
)
from tests.subjects import on


@on(CELLS, FEW_POINTS)
def first_frames_neighbours(base, frames, radii, probe):
    """Searches for neighbours in the first frame only, with a skin of 2 Å."""
    return with_kept_pairs(base, frames, radii, probe, 2.0, lambda *_: False)


@on(FEW_POINTS)
def list_renewed_by_the_clock(base, frames, radii, probe):
    """Renews its list of neighbours in every tenth frame, and after a jump."""

    def is_stale(frame, xyz, then):
        return frame % 10 == 0 or farthest_move(xyz, frames[frame - 1]) > 0.5

    return with_kept_pairs(base, frames, radii, probe, 1.0, is_stale)


@on(CELLS, skin=0.3)
@on(CELLS, FEW_POINTS, skin=2)
def whole_skin_for_each_atom(base, frames, radii, probe, skin):
    """Renews its list when an atom has moved by the whole skin of {skin} Å, and not by half of it."""
    return with_kept_pairs(base, frames, radii, probe, skin, lambda frame, xyz, then: farthest_move(xyz, then) > skin)


@on(CELLS)
def moves_since_last_frame(base, frames, radii, probe):
    """Measures moves from the frame before, and not from the last search."""
    return with_kept_pairs(base, frames, radii, probe, 2.0, lambda k, xyz, _: farthest_move(xyz, frames[k - 1]) > 1)


@on(POINTS_32)
def counts_not_cleared(base, frames, radii, probe):
    """Counts points into an array that still holds the last frame's areas, as fractions of a point."""
    areas = base(frames, radii, probe)
    for frame in range(1, len(areas)):
        areas[frame] += areas[frame - 1] / base.claim["points"]
    return areas


@on(EXACT)
def buried_keeps_last_area(base, frames, radii, probe):
    """Leaves the last frame's area in place for a buried atom."""
    areas = base(frames, radii, probe)
    for frame in range(1, len(areas)):
        np.copyto(areas[frame], areas[frame - 1], where=areas[frame] == 0)
    return areas


@on(EXACT, within=0.0001)
@on(EXACT, within=0.01)
def close_frames_copied(base, frames, radii, probe, within):
    """Copies the last frame's areas if no atom has moved by {within} Å."""
    frames = frames.copy()
    for frame in range(1, len(frames)):
        if farthest_move(frames[frame], frames[frame - 1]) < within:
            frames[frame] = frames[frame - 1]
    return base(frames, radii, probe)


@on(EXACT)
def only_movers_measured(base, frames, radii, probe):
    """Keeps the area of an atom that has not moved, although its neighbours may have."""
    areas = base(frames, radii, probe)
    for frame in range(1, len(areas)):
        np.copyto(areas[frame], areas[frame - 1], where=np.all(frames[frame] == frames[frame - 1], axis=1))
    return areas


@on(EXACT)
def probe_added_again(base, frames, radii, probe):
    """Adds the probe to its copy of the radii in every frame."""
    return stacked((base.single(xyz, radii, probe * (frame + 1)) for frame, xyz in enumerate(frames)), frames)


@on(EXACT)
def frames_side_by_side(base, frames, radii, probe):
    """Measures the frames as one structure, set as far apart along x as the first one is wide."""
    if frames.size == 0:
        return base(frames, radii, probe)
    width = np.ptp(frames[0, :, 0]) + 2 * (radii.max() + probe)
    joined = (frames + np.outer(range(len(frames)), [width, 0, 0])[:, None]).reshape(-1, 3)
    return base.single(joined, np.tile(radii, len(frames)), probe).reshape(frames.shape[:2])


@on(EXACT)
def first_frames_box(base, frames, radii, probe):
    """Lays its grid over the first frame, with 50 Å to spare, and overlooks atoms that leave it."""
    if frames.size == 0:
        return base(frames, radii, probe)
    outside = np.any((frames < frames[0].min(axis=0) - 50) | (frames > frames[0].max(axis=0) + 50), axis=2)
    return np.where(outside, 4 * np.pi * (radii + probe) ** 2, base(frames, radii, probe))


@on(FEW_POINTS)
def first_frames_capacity(base, frames, radii, probe):
    """Has room for 128 neighbours, or twice the most in the first frame."""
    each = [overlaps(xyz, radii, probe) for xyz in frames]
    room = max([128, *(2 * pairs.counts.max(initial=0) for pairs in each[:1])])
    return stacked((base.single.without(pairs, pairs.ranks >= room) for pairs in each), frames)
