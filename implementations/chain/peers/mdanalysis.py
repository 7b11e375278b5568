"""MDAnalysis: float32 coordinates, summed in float64."""

import operator
from collections.abc import Callable

import MDAnalysis
import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.staged import Staged


def prepare(xyz: ArrayLike, masses: ArrayLike) -> Callable[[], float]:
    weights = np.array(masses, dtype=np.float64)
    universe = MDAnalysis.Universe.empty(len(weights), trajectory=True)
    universe.add_TopologyAttr("masses", weights)
    universe.atoms.positions = xyz
    return universe.atoms.radius_of_gyration


radius_of_gyration = Staged(prepare, operator.call, float)
