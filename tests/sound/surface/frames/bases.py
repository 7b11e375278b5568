"""The right implementations of `sasa`, made to take trajectories."""

from dataclasses import dataclass

import numpy as np

from tests.sound.surface import bases


@dataclass(frozen=True)
class Looped:
    """Calls an implementation of `sasa`, `single`, on each frame."""

    single: bases.Base

    @property
    def name(self):
        return self.single.name

    @property
    def claim(self):
        return self.single.claim

    def __call__(self, frames, radii, probe):
        return stacked((self.single(xyz, radii, probe) for xyz in frames), frames)


class Tuned(Looped):
    """The package's own kernel for trajectories."""

    def __call__(self, frames, radii, probe):
        from molgauge.implementations.surface.cpu.frames import areas

        return areas(frames, radii, probe, threads=1)


def stacked(rows, frames):
    return np.reshape(list(rows), np.shape(frames)[:2])


def with_kept_pairs(base, frames, radii, probe, skin, is_stale):
    """Search `skin` Å too far, and again only when `is_stale(frame, xyz, xyz of the last search)`."""
    rows, pairs = [], None
    for frame, xyz in enumerate(frames):
        if pairs is None or is_stale(frame, xyz, pairs.xyz):
            pairs = bases.overlaps(xyz, radii, probe + skin / 2)
        now = bases.Pairs(np.ascontiguousarray(xyz), radii + probe, pairs.atom, pairs.other)
        rows.append(base.single.shaded(now[now.depths > 0]))
    return stacked(rows, frames)


def farthest_move(xyz, before):
    return np.linalg.norm(xyz - before, axis=1).max(initial=0.0)


EXACT = Tuned(bases.EXACT)
CELLS, CELLS_32 = Looped(bases.CELLS), Looped(bases.CELLS_32)
POINTS, POINTS_32, FEW_POINTS = Looped(bases.POINTS), Looped(bases.POINTS_32), Looped(bases.FEW_POINTS)
SLICES = Looped(bases.SLICES)
