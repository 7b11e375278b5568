"""MDTraj: Shrake and Rupley's points, in float32 and nanometres. Each frame runs on one thread."""

import operator
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace

import mdtraj
import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.implementations.staged import Staged
from molgauge.reference.arrays import Floats

Call = Callable[[], NDArray[np.float32]]
NANOMETRE = 10.0  # Å


def prepare(xyz: ArrayLike, radii: ArrayLike, probe: float, points: int = 960) -> Call:
    return prepare_frames(np.asarray(xyz)[None], radii, probe, points)


def prepare_frames(frames: ArrayLike, radii: ArrayLike, probe: float, points: int = 960) -> Call:
    # MDTraj looks radii up by element symbol, so each distinct radius gets a made-up element.
    symbols = [f"radius {radius}" for radius in np.asarray(radii).tolist()]
    topology = mdtraj.Topology()
    residue = topology.add_residue("UNK", topology.add_chain())
    for symbol in symbols:
        topology.add_atom("X", SimpleNamespace(symbol=symbol), residue)
    return partial(
        mdtraj.shrake_rupley,
        mdtraj.Trajectory(np.divide(frames, NANOMETRE), topology),
        probe_radius=float(probe) / NANOMETRE,
        n_sphere_points=points,
        change_radii=dict(zip(symbols, np.divide(radii, NANOMETRE).tolist(), strict=True)),
    )


def collect(result: NDArray[np.float32]) -> Floats:
    return collect_frames(result)[0]


def collect_frames(result: NDArray[np.float32]) -> Floats:
    return result.astype(np.float64) * NANOMETRE**2


areas = Staged(prepare, operator.call, collect)
frame_areas = Staged(prepare_frames, operator.call, collect_frames)
