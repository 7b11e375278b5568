"""Solvent-accessible surface area in each frame of a trajectory."""

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.surface import exact
from molgauge.reference.surface.arguments import validated_frames


def areas(frames: ArrayLike, radii: ArrayLike, probe: float) -> Floats:
    """Return the areas `[f, n]` in Å², for centres `frames[f, n, 3]`, `radii[n]` and a probe radius in Å.

    >>> areas([[[0, 0, 0], [1.5, 0, 0]], [[0, 0, 0], [9, 0, 0]]], [1.7, 1.7], 1.4).round(2).tolist()
    [[74.99, 74.99], [120.76, 120.76]]
    """
    centres, sizes, probe = validated_frames(frames, radii, probe)
    return np.array([exact.areas(xyz, sizes, probe) for xyz in centres]).reshape(centres.shape[:2])
