"""Right ways to find a radius of gyration."""

import numpy as np
from scipy.spatial.distance import cdist

from tests.subjects import subject


@subject()
def two_pass(xyz, masses):
    centre = np.average(xyz, axis=0, weights=masses)
    return np.sqrt(np.average(np.sum((xyz - centre) ** 2, axis=1), weights=masses))


@subject()
def running_sums(xyz, masses):
    """Adds one atom at a time, as a loop in C does."""
    total = np.cumsum(masses)[-1]
    centre = np.cumsum(masses[:, None] * xyz, axis=0)[-1] / total
    return float(np.sqrt(np.cumsum(masses * np.sum((xyz - centre) ** 2, axis=1))[-1] / total))


@subject(float32=True)
def running_sums_in_float32(xyz, masses):
    return running_sums(xyz.astype(np.float32), masses.astype(np.float32))


@subject()
def one_pass_about_the_first_atom(xyz, masses):
    offsets, shares = xyz - xyz[0], masses / masses.sum()
    return np.sqrt(max(shares @ np.sum(offsets**2, axis=1) - np.sum((shares @ offsets) ** 2), 0))


@subject()
def gyration_tensor(xyz, masses):
    return np.sqrt(np.linalg.eigvalsh(np.cov(xyz.T, aweights=masses, ddof=0)).sum())


@subject()
def over_pairs(xyz, masses):
    """Refuses what it cannot afford."""
    if len(xyz) > 10_000:
        raise ValueError("too many pairs")
    rows = [masses[i : i + 500] @ cdist(xyz[i : i + 500], xyz, "sqeuclidean") @ masses for i in range(0, len(xyz), 500)]
    return np.sqrt(sum(rows) / 2) / masses.sum()


@subject(float32=True)
def numpy_in_float32(xyz, masses):
    """NumPy sums a vector in pairs, but a matrix one row at a time."""
    return two_pass(xyz.astype(np.float32), masses.astype(np.float32))
