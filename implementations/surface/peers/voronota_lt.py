"""Voronota-LT: exact areas from a radical tessellation, in float64. Its Python package is built without threads."""

from collections.abc import Callable
from functools import partial

import numpy as np
import voronotalt
from numpy.typing import ArrayLike

from molgauge.implementations.staged import Staged
from molgauge.reference.arrays import Floats

Tessellate = Callable[[], voronotalt.RadicalTessellation]
REFUSALS = ("No balls to compute", "No contacts constructed")


def prepare(xyz: ArrayLike, radii: ArrayLike, probe: float) -> Tessellate:
    spheres = zip(np.asarray(xyz).tolist(), np.asarray(radii).tolist(), strict=True)
    balls = voronotalt.VectorBall([voronotalt.Ball(*centre, radius) for centre, radius in spheres])
    return partial(voronotalt.RadicalTessellation, balls, float(probe))


def compute(tessellate: Tessellate) -> voronotalt.RadicalTessellation:
    try:
        return tessellate()
    except RuntimeError as error:
        # It declines on purpose when no two atoms share a face. The contract's word for that is ValueError.
        if str(error).startswith(REFUSALS):
            raise ValueError(str(error)) from error
        raise


def collect(tessellation: voronotalt.RadicalTessellation) -> Floats:
    # The cells are valid only while the tessellation lives. An atom without a cell (`included` false) has area 0.
    return np.array([cell.sas_area for cell in tessellation.cells], dtype=np.float64)


areas = Staged(prepare, compute, collect)
