"""Changes to a trajectory whose effect on the true areas is known."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from molgauge.catalog.surface import transforms
from molgauge.catalog.surface.frames.trajectories import of_one_frame
from molgauge.declare.arguments import Args, Seed
from molgauge.declare.inputs import Domain
from molgauge.declare.symmetry import Changed, Transform
from molgauge.reference.arrays import Floats


def in_every_frame(transform: Transform) -> Transform:
    """Return the transform that makes the same change, one of those of `sasa`, to each frame."""

    def apply(rng: Generator, domain: Domain, frames: Floats, radii: Floats, probe: float) -> Changed:
        seed, within = Seed.drawn(rng).value, of_one_frame(domain)
        each = [transform.apply(np.random.default_rng(seed), within, xyz, radii, probe) for xyz in frames]
        (_, *rest), setting, carry = each[0]
        moved = np.array([changed.args[0] for changed in each])
        return Changed((moved, *rest), setting, lambda areas: np.array([carry(row) for row in areas]))

    return replace(transform, apply=apply)


def _chosen(order: np.ndarray, setting: str, frames: Floats, *rest: object) -> Changed:
    return Changed((frames[order], *rest), setting, lambda areas: areas[order])


def _reordered(rng: Generator, domain: Domain, frames: Floats, *rest: object) -> Changed:
    """Shuffle the frames so that another comes first."""
    order = rng.permutation(len(frames))
    return _chosen(order if order[0] else order[::-1], "with the frames in another order", frames, *rest)


def _repeated(rng: Generator, domain: Domain, frames: Floats, *rest: object) -> Changed:
    order = np.repeat(np.arange(len(frames)), rng.integers(2, 5, len(frames)))
    return _chosen(order, "with each frame repeated", frames, *rest)


frame_order = Transform("frame-order", "Reordering the frames only reorders their areas.", _reordered)
frame_number = Transform("frame-number", "Repeating frames only repeats their areas.", _repeated)


def variations(
    rng: Generator, domain: Domain, frames: Floats, radii: Floats, probe: float
) -> Iterator[tuple[str, Args]]:
    """Yield inputs that a careless cache would take for this one: most differ only in the middle frame."""
    middle = len(frames) // 2
    for change, (xyz, *rest) in transforms.variations(rng, of_one_frame(domain), frames[middle], radii, probe):
        changed = frames.copy()
        changed[middle] = xyz
        yield change + f" in frame {middle}" * (not np.array_equal(xyz, frames[middle])), (changed, *rest)
    yield "each frame one place later", (np.roll(frames, 1, axis=0), radii, probe)


_disguised = in_every_frame(Transform("disguise", "", transforms.disguise))


def disguise(rng: Generator, domain: Domain, frames: Floats, radii: Floats, probe: float) -> Changed:
    """Move all the frames alike, and play them forwards or backwards, which keeps each near the one before."""
    step = int(rng.choice([1, -1]))
    args, setting, back = _disguised.apply(rng, domain, frames[::step], radii, probe)
    return Changed(args, setting, lambda areas: back(areas)[::step])
