"""A survey of each different frame of a trajectory."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from molgauge.catalog.surface.survey import survey
from molgauge.declare.arguments import Args
from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.surface.arguments import validated_frames

MOST_FOR_REFERENCE = 4_000  # atoms, in all the different frames together
# Beyond that the tuned kernel stands in. The reference confirms it closely in a few frames, and sparsely in the rest.
CLOSE_FRAMES, CLOSE_SAMPLE, SPARSE_SAMPLE = 4, 2_000, 1_000  # the samples are atoms in all


class Surveys(NamedTuple):
    distinct: list[Args]  # for each different frame, the arguments of `sasa` and their survey
    which: Indices  # for each frame, its place in that list


def surveys(frames: Floats, radii: Floats, probe: float) -> Surveys:
    frames, radii, probe = validated_frames(frames, radii, probe)
    return _surveys(frames.tobytes(), len(frames), radii.tobytes(), probe)


def true_areas(frames: Floats, radii: Floats, probe: float) -> Floats:
    distinct, which = surveys(frames, radii, probe)
    return np.array([survey(*args).areas for args in distinct]).reshape(len(distinct), len(radii))[which]


def is_degenerate(frames: Floats, radii: Floats, probe: float) -> bool:
    return not len(frames) or any(survey(*args).degenerate for args in surveys(frames, radii, probe).distinct)


@lru_cache(maxsize=64)
def _surveys(centres: bytes, count: int, sizes: bytes, probe: float) -> Surveys:
    radii, places = np.frombuffer(sizes), dict[bytes, int]()
    frames = np.frombuffer(centres).reshape(count, len(radii), 3)
    which = np.array([places.setdefault(xyz.tobytes(), len(places)) for xyz in frames], dtype=np.intp)
    distinct = [(frames[first], radii, probe) for first in np.unique(which, return_index=True)[1]]
    samples = _samples(len(distinct), len(radii))
    return Surveys([(*args, survey(*args, sample=size)) for args, size in zip(distinct, samples, strict=True)], which)


def _samples(count: int, atoms: int) -> list[int]:
    """Return how many atoms of each frame to put to the reference, or 0 for all."""
    if count * atoms <= MOST_FOR_REFERENCE:
        return [0] * count
    close = set(np.linspace(0, count - 1, CLOSE_FRAMES).round())
    return [CLOSE_SAMPLE // len(close) if frame in close else max(SPARSE_SAMPLE // count, 1) for frame in range(count)]
