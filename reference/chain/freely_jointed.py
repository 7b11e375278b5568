"""The freely jointed chain: N independent bonds of length b, each uniform on the sphere, which join N + 1 beads."""

import numpy as np
from numpy.random import Generator

from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import validated_chains


def chains(segments: int, length: float, count: int, rng: Generator) -> Floats:
    """Return the beads of `count` chains that start at the origin, as `[count, segments + 1, 3]`.

    >>> chains(64, 1.5, 250, np.random.default_rng(0)).shape
    (250, 65, 3)
    """
    segments, length, count = validated_chains(segments, length, count)
    bonds = rng.standard_normal((count, segments, 3))  # three independent normals favour no direction
    bonds *= length / np.linalg.norm(bonds, axis=2, keepdims=True)
    beads = np.zeros((count, segments + 1, 3))
    np.cumsum(bonds, axis=1, out=beads[:, 1:])
    return beads


def squared_sizes(beads: Floats) -> tuple[Floats, Floats]:
    """Return R², the squared distance from end to end, and Rg² for each chain of equal beads `[count, n, 3]`.

    >>> squared_sizes(np.array([[[0, 0, 0], [3, 4, 0]]]))
    (array([25]), array([6.25]))
    """
    ends = beads[:, -1] - beads[:, 0]
    offsets = beads - beads.mean(axis=1, keepdims=True)
    return (ends**2).sum(axis=1), (offsets**2).sum(axis=2).mean(axis=1)


def sample_squared_sizes(segments: int, count: int, rng: Generator) -> tuple[Floats, Floats]:
    """Return R² and Rg² for each of `count` new chains with bonds of length 1."""
    return squared_sizes(chains(segments, 1.0, count, rng))


def mean_r2(segments: int, length: float = 1.0) -> float:
    """Return the exact ⟨R²⟩ = N b²."""
    segments, length, _ = validated_chains(segments, length, 0)
    return segments * length**2


def mean_rg2(segments: int, length: float = 1.0) -> float:
    """Return the exact ⟨Rg²⟩ = b² N (N + 2) / (6 (N + 1)).

    >>> mean_rg2(1)
    0.25
    """
    segments, length, _ = validated_chains(segments, length, 0)
    return length**2 * segments * (segments + 2) / (6 * (segments + 1))
