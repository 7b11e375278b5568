"""zsasa: Shrake and Rupley's points, in whichever of three modes is fastest for the size.

Its `bitmask="filter"` gives the same areas as its plain test, in less time for each atom, but first builds a table on
one thread. `bitmask="table"` is approximate, and is never used.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
import zsasa
from numpy.typing import ArrayLike

from molgauge.implementations.staged import Staged
from molgauge.implementations.surface.peers.threads import thread_count
from molgauge.reference.arrays import Floats

Result: TypeAlias = zsasa.SasaResult | zsasa.BatchSasaResult
FILTER_PAYS_FROM = 4300  # atoms for each thread; measured, and much the same at 100 and 960 points
FILTER_MOST_POINTS = 1024


def prepare(
    xyz: ArrayLike, radii: ArrayLike, probe: float, points: int = 960, filtered: bool | None = None
) -> Callable[[], Result]:
    """`filtered` overrides the choice by size, for timing both modes."""
    threads = thread_count()
    settings = {"probe_radius": probe, "n_points": points, "n_threads": threads}
    centres, sizes = (np.ascontiguousarray(values, dtype=np.float64) for values in (xyz, radii))
    if _filter_pays(len(centres), threads, points) if filtered is None else filtered:
        return partial(zsasa.calculate_sasa, centres, sizes, bitmask="filter", **settings)
    if threads > 1:
        return partial(zsasa.calculate_sasa, centres, sizes, **settings)
    # Only the batch call offers float32, which speeds the plain test, and it gives each frame just one thread.
    frames = centres[None].astype(np.float32)
    return partial(zsasa.calculate_sasa_batch, frames, sizes.astype(np.float32), precision="f32", **settings)


def prepare_frames(frames: ArrayLike, radii: ArrayLike, probe: float, points: int = 960) -> Callable[[], Result]:
    """One table serves all the frames, and each frame gets one thread."""
    centres, sizes = (np.ascontiguousarray(values, dtype=np.float32) for values in (frames, radii))
    threads = thread_count()
    bitmask = "filter" if _filter_pays(len(centres) * len(sizes), min(threads, len(centres)), points) else None
    settings = {"probe_radius": probe, "n_points": points, "n_threads": threads, "bitmask": bitmask}
    return partial(zsasa.calculate_sasa_batch, centres, sizes, precision="f32", **settings)


def _filter_pays(atoms: int, threads: int, points: int) -> bool:
    return atoms >= FILTER_PAYS_FROM * threads and points <= FILTER_MOST_POINTS


def collect(result: Result) -> Floats:
    return np.ravel(result.atom_areas).astype(np.float64)


def collect_frames(result: zsasa.BatchSasaResult) -> Floats:
    return result.atom_areas.astype(np.float64)


areas = Staged(prepare, operator.call, collect)
frame_areas = Staged(prepare_frames, operator.call, collect_frames)
