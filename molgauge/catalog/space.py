"""Points in space, from which any family builds its inputs."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from molgauge.declare.inputs import Domain
from molgauge.reference.arrays import Floats


def reach(domain: Domain) -> float:
    """How far from the origin an atom may be put, in Å."""
    farthest = 3e3 if domain.realistic_only else 1e4 if domain.float32 else 1e6
    return min(farthest, *np.abs(domain.bounds("xyz")))


def placed(domain: Domain, xyz: ArrayLike) -> Floats:
    """Return the points, moved if the implementation's limits on xyz ask for it."""
    centres = np.array(xyz, dtype=np.float64).reshape(-1, 3)
    low, high = domain.bounds("xyz")
    if centres.size and not low <= centres.min() <= centres.max() <= high:
        centres += (low + high) / 2 - (centres.min(axis=0) + centres.max(axis=0)) / 2
    return centres


def directions(rng: Generator, count: int) -> Floats:
    vectors = rng.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def in_ball(rng: Generator, count: int, radius: float) -> Floats:
    return directions(rng, count) * radius * np.cbrt(rng.random((count, 1)))


def rotation_matrix(rng: Generator) -> Floats:
    return Rotation.from_quat(rng.normal(size=4)).as_matrix()


def turned(rng: Generator, xyz: Floats) -> Floats:
    """Rotate at random about the centroid."""
    centre = xyz.sum(axis=0) / max(len(xyz), 1)
    matrix = rotation_matrix(rng)
    # A matrix product may round two equal rows differently, and so part twins by a hair.
    return centre + sum((xyz - centre)[:, [axis]] * matrix[:, axis] for axis in range(3))


def grid_sites(count: int, spacing: float) -> Floats:
    side = int(np.ceil(np.cbrt(count)))
    return spacing * np.column_stack(np.unravel_index(np.arange(count), (side, side, side))).astype(np.float64)
