"""MDTraj: float32 coordinates in nanometres. It measures from the centroid, whatever the masses."""

import operator
from collections.abc import Callable
from functools import partial

import mdtraj
import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.staged import Staged
from molgauge.reference.arrays import Floats

NANOMETRE = 10.0  # Å


def prepare(xyz: ArrayLike, masses: ArrayLike) -> Callable[[], Floats]:
    trajectory = mdtraj.Trajectory(np.divide(xyz, NANOMETRE)[None], topology=None)
    return partial(mdtraj.compute_rg, trajectory, masses=np.array(masses, dtype=np.float64))


def collect(result: Floats) -> float:
    return float(result[0]) * NANOMETRE


radius_of_gyration = Staged(prepare, operator.call, collect)
