"""R² and Rg² of freely jointed chains, without their coordinates.

The chains are those of `cpu_chains`. They grow side by side, one to a lane. Each keeps its last bead r, and the sums of
r and |r|² over its n beads, for Rg² = Σ|r|² / n − |Σr / n|². The origin is the first bead, so little cancels.
"""

import numpy as np

from molgauge.implementations.chain.directions import Seed, direction
from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import Pointer, pointer
from molgauge.reference.arrays import Floats

WIDTH = 64  # chains that grow together
X, Y, Z, SUM_X, SUM_Y, SUM_Z, SQUARES, SCRATCH = range(0, 8 * WIDTH, WIDTH)  # where each row of the scratch begins


def squared_sizes(seed: Seed, segments: int, first: int, out: Floats) -> None:
    """Write R² and Rg² into `out[2, count]`, for the chains from number `first` on, with bonds of length 1."""
    _measure(seed, segments, first, out, np.empty(SCRATCH))


@kernel
def _measure(seed: Seed, segments: int, first: int, out: Floats, scratch: Floats) -> None:
    s, beads = pointer(scratch, 0), segments + 1
    for start in range(0, out.shape[1], WIDTH):
        _grow(seed, segments, first + start, s)
        for k in range(min(WIDTH, out.shape[1] - start)):
            centre = (s[SUM_X + k] ** 2 + s[SUM_Y + k] ** 2 + s[SUM_Z + k] ** 2) / beads
            out[0, start + k] = s[X + k] ** 2 + s[Y + k] ** 2 + s[Z + k] ** 2
            out[1, start + k] = (s[SQUARES + k] - centre) / beads


@step
def _grow(seed: Seed, segments: int, first: int, s: Pointer) -> None:
    for k in range(SCRATCH):
        s[k] = 0.0
    for bond in range(segments):
        for k in range(WIDTH):
            x, y, z = direction(seed, (first + k) * segments + bond)
            x, y, z = s[X + k] + x, s[Y + k] + y, s[Z + k] + z
            s[X + k], s[Y + k], s[Z + k] = x, y, z
            s[SUM_X + k] += x
            s[SUM_Y + k] += y
            s[SUM_Z + k] += z
            s[SQUARES + k] += x * x + y * y + z * z
