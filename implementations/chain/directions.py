"""Random unit vectors, each a pure function of a seed and of its own number.

The bits are those of Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw. No state passes from
one vector to the next, so loops over them vectorise, and any division among threads gives the same result.

By Archimedes' theorem, a point is uniform on the sphere if its height is uniform on (−1, 1) and its longitude on the
circle. The longitude is an angle within π/4 of an axis, where a short series gives the sine; two bits pick the axis.
"""

import math

import numpy as np
from numpy.random import Generator

from molgauge.implementations.compiling import step
from molgauge.implementations.memory import Pointer

Seed = tuple[int, int, int, int]  # words of 32 bits: Philox's key, and the upper half of its counter
Words = tuple[np.uint64, np.uint64, np.uint64, np.uint64]  # 32 bits in each

BLOCK = 256  # vectors that are drawn together
X, Y, Z, BLOCK_SIZE = range(0, 4 * BLOCK, BLOCK)  # where each coordinate begins in a block, and where the block ends

LOW, HALF = np.uint64(0xFFFFFFFF), np.uint64(32)
MULTIPLIERS = np.uint64(0xD2511F53), np.uint64(0xCD9E8D57)
KEY_STEPS = np.uint64(0x9E3779B9), np.uint64(0xBB67AE85)
SINE = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(7, 0, -1))  # the next term is under 5e-17 at π/4


def draw_seed(rng: Generator) -> Seed:
    """Take 128 bits from a generator."""
    a, b, c, d = (int(uniform * 2**32) for uniform in rng.random(4).tolist())
    return a, b, c, d


@step
def philox(seed: Seed, number: int) -> Words:
    """Return 128 random bits."""
    k0, k1, c, d = np.uint64(seed[0]), np.uint64(seed[1]), np.uint64(seed[2]), np.uint64(seed[3])
    a, b = np.uint64(number), np.uint64(number) >> HALF
    for _ in range(10):
        p, q = MULTIPLIERS[0] * (a & LOW), MULTIPLIERS[1] * (c & LOW)
        a, b, c, d = (q >> HALF) ^ b ^ k0, q, (p >> HALF) ^ d ^ k1, p  # the upper halves are never read
        k0, k1 = k0 + KEY_STEPS[0], k1 + KEY_STEPS[1]
    return a & LOW, b & LOW, c & LOW, d & LOW


@step
def draw_block(seed: Seed, first: int, length: float, block: Pointer) -> None:
    """Fill a block with the vectors from number `first` on, scaled to a length."""
    # As one loop, each vector's long chain of dependent operations would leave most of the CPU idle.
    for k in range(BLOCK):
        a, b, c, d = philox(seed, first + k)
        block[X + k], block[Y + k], block[Z + k] = _symmetric(c, d), float(d & np.uint64(3)), _symmetric(a, b)
    for k in range(BLOCK):
        block[X + k] = _sine(math.pi / 4 * block[X + k])
    for k in range(BLOCK):
        x, y, z = _on_sphere(block[X + k], block[Y + k], block[Z + k])
        block[X + k], block[Y + k], block[Z + k] = length * x, length * y, length * z


@step
def _on_sphere(sine: float, axis: float, z: float) -> tuple[float, float, float]:
    """Return the point at height z whose longitude has this sine, measured from axis 0, 1, 2 or 3: ±x and ±y."""
    ring = (1 - z) * (1 + z)
    across = math.sqrt(ring) * sine
    along = math.sqrt(ring - across * across)  # no cancellation, as the angle is small; and the length comes out as 1
    along = -along if (axis == 1) | (axis == 3) else along
    return (along, across, z) if axis < 2 else (across, along, z)


@step
def _symmetric(high: np.uint64, low: np.uint64) -> float:
    """Return one of 2⁵³ evenly spaced numbers in (−1, 1), from the upper bits of two words."""
    return float(np.int64(high << HALF | low) >> 10 | 1) * 2.0**-53


@step
def _sine(angle: float) -> float:
    square, series = angle * angle, 0.0
    for coefficient in SINE:
        series = (series + coefficient) * square
    return angle + angle * series
