"""R² and Rg² of the very chains that the reference draws from a generator, without their coordinates."""

import math

import numpy as np
from numpy.random import Generator

from molgauge.implementations.compiling import kernel
from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import validated_chains


def sample_squared_sizes(segments: int, count: int, rng: Generator) -> tuple[Floats, Floats]:
    """Return R² and Rg² for each of `count` new chains with bonds of length 1."""
    segments, _, count = validated_chains(segments, 1.0, count)
    out = np.empty((2, count))
    _measure(rng.standard_normal((count, segments, 3)), out)
    return out[0], out[1]


@kernel
def _measure(normals: Floats, out: Floats) -> None:
    beads = normals.shape[1] + 1
    for chain in range(len(normals)):
        x = y = z = sx = sy = sz = squares = 0.0
        for k in range(beads - 1):
            a, b, c = normals[chain, k, 0], normals[chain, k, 1], normals[chain, k, 2]
            scale = 1 / math.sqrt(a * a + b * b + c * c)
            x, y, z = x + a * scale, y + b * scale, z + c * scale
            sx, sy, sz, squares = sx + x, sy + y, sz + z, squares + (x * x + y * y + z * z)
        out[0, chain] = x * x + y * y + z * z
        out[1, chain] = (squares - (sx * sx + sy * sy + sz * sz) / beads) / beads
