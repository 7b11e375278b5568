"""RustSASA: Shrake and Rupley's points, in float32, through its one call that takes coordinates and radii."""

import operator
from collections.abc import Callable
from functools import partial

import numpy as np
import rust_sasa_python
from numpy.typing import ArrayLike

from molgauge.implementations.staged import Staged
from molgauge.implementations.surface.peers.threads import thread_count
from molgauge.reference.arrays import Floats


def prepare(xyz: ArrayLike, radii: ArrayLike, probe: float, points: int = 960) -> Callable[[], list[float]]:
    spheres = zip(np.asarray(xyz).tolist(), np.asarray(radii).tolist(), strict=True)
    atoms = [(tuple(centre), radius, index) for index, (centre, radius) in enumerate(spheres)]
    return partial(rust_sasa_python.calculate_sasa_internal, atoms, probe, points, thread_count())


def collect(result: list[float]) -> Floats:
    return np.array(result, dtype=np.float64)


areas = Staged(prepare, operator.call, collect)
