"""The area of each residue of a Cα trace, by a regression on how many Cα lie near it, and how much to one side.

No formula is exact, since a trace does not say where the side chains are. `scripts/fit_residue_regression.py` fits the
numbers to exact areas.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree
from scipy.special import expit

from molgauge.reference.arrays import Floats
from molgauge.reference.surface.arguments import validated_trace

RADII = (6.5, 9.0, 13.0)  # Å
# For each radius, the slope of the count of neighbours, and of the length of the sum of their offsets.
SLOPES = np.array([-0.0714, 0.0685, -0.1394, 0.2313, -0.0346, 0.0104])
# For each type, in the order ARNDCQEGHILKMFPSTWYV: its largest area in Å², and its intercept.
LARGEST = np.array([205, 210, 206, 205, 300, 208, 197, 206, 237, 300, 300, 186, 300, 300, 215, 175, 171, 300, 297, 300])
INTERCEPTS = np.ravel(
    [
        [0.54, 2.13, 1.22, 1.16, -0.01, 1.58, 1.69, 0.06, 1.21, 0.47],
        [0.57, 2.26, 0.72, 0.71, 0.85, 0.98, 1.29, 0.96, 1.01, 0.36],
    ]
)


def areas(ca_xyz: ArrayLike, residue_types: ArrayLike) -> Floats:
    """Return each residue's area in Å², for Cα centres `ca_xyz[n, 3]` in Å and `residue_types[n]` from 0 to 19."""
    xyz, types = validated_trace(ca_xyz, residue_types)
    return regression(surroundings(xyz), types, SLOPES, LARGEST, INTERCEPTS)


def surroundings(xyz: Floats) -> Floats:
    tree, found = KDTree(xyz), np.empty((len(xyz), len(RADII), 2))
    for residue, centre in enumerate(xyz):
        offsets = xyz[tree.query_ball_point(centre, max(RADII))] - centre
        within = np.linalg.norm(offsets, axis=1) < np.c_[list(RADII)]
        found[residue] = np.c_[within.sum(axis=1) - 1, np.linalg.norm(within @ offsets, axis=1) / RADII]
    return found.reshape(len(xyz), 2 * len(RADII))


def regression(
    features: Floats, types: NDArray[np.int64], slopes: Floats, largest: Floats, intercepts: Floats
) -> Floats:
    return largest[types] * expit(intercepts[types] + features @ slopes)
