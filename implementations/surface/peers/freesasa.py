"""FreeSASA: Lee and Richards' slices, in float64. Its Python package is built without threads."""

import operator
from collections.abc import Callable
from functools import partial

import freesasa
import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.staged import Staged
from molgauge.reference.arrays import Floats


def prepare(xyz: ArrayLike, radii: ArrayLike, probe: float, slices: int = 20) -> Callable[[], freesasa.Result]:
    parameters = freesasa.Parameters({"algorithm": freesasa.LeeRichards, "n-slices": slices, "probe-radius": probe})
    # FreeSASA copies its input one item at a time, which is quickest from lists.
    return partial(freesasa.calcCoord, np.ravel(xyz).tolist(), np.ravel(radii).tolist(), parameters)


def collect(result: freesasa.Result) -> Floats:
    return np.array([result.atomArea(atom) for atom in range(result.nAtoms())], dtype=np.float64)


areas = Staged(prepare, operator.call, collect)
