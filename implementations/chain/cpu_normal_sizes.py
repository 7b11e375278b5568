"""R² and Rg² of the very chains that the reference draws from a generator, without their coordinates."""

import math

import numpy as np
from numpy.random import Generator

from molgauge.implementations.chain.normals import fill_normals
from molgauge.implementations.chain.walk import START, extended, squared_sizes
from molgauge.implementations.compiling import kernel
from molgauge.implementations.memory import pointer
from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import validated_chains

BONDS_PER_CALL = 2**14  # so that the normals are still in cache when they are read


def sample_squared_sizes(segments: int, count: int, rng: Generator) -> tuple[Floats, Floats]:
    """Return R² and Rg² for each of `count` new chains with bonds of length 1."""
    segments, _, count = validated_chains(segments, 1.0, count)
    batch = min(BONDS_PER_CALL // (segments + 1), count) + 1
    sizes, normals, scales = np.empty((count, 2)), np.empty(batch * segments * 3), np.empty(segments)
    for first in range(0, count, batch):
        out = sizes[first : first + batch]
        fill_normals(rng, normals[: len(out) * segments * 3])
        _measure(normals, scales, out)
    return sizes[:, 0], sizes[:, 1]


@kernel
def _measure(normals: Floats, scales: Floats, sizes: Floats) -> None:
    segments, scale = len(scales), pointer(scales, 0)
    for chain in range(len(sizes)):
        bonds, walk = pointer(normals, 3 * segments * chain), START
        for k in range(segments):  # apart from the walk, so that the roots vectorise
            scale[k] = 1 / math.sqrt(bonds[3 * k] ** 2 + bonds[3 * k + 1] ** 2 + bonds[3 * k + 2] ** 2)
        for k in range(segments):
            walk = extended(walk, scale[k] * bonds[3 * k], scale[k] * bonds[3 * k + 1], scale[k] * bonds[3 * k + 2])
        sizes[chain, 0], sizes[chain, 1] = squared_sizes(walk, segments)
