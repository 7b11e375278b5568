"""Biotite: Shrake and Rupley's points, in float32, on one thread."""

import operator
from collections.abc import Callable
from functools import partial

import biotite.structure
import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.implementations.staged import Staged
from molgauge.reference.arrays import Floats


def prepare(xyz: ArrayLike, radii: ArrayLike, probe: float, points: int = 960) -> Callable[[], NDArray[np.float32]]:
    centres = np.array(xyz, dtype=np.float32, order="C")
    atoms = biotite.structure.AtomArray(len(centres))
    atoms.coord = centres
    return partial(
        biotite.structure.sasa,
        atoms,
        probe_radius=probe,
        ignore_ions=False,  # nameless atoms could be taken for ions, and dropped
        point_number=points,
        vdw_radii=np.array(radii, dtype=np.float32),
    )


def collect(result: NDArray[np.float32]) -> Floats:
    return result.astype(np.float64)


areas = Staged(prepare, operator.call, collect)
