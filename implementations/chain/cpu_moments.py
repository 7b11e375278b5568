"""The moments of R² and Rg² over the chains of `cpu_chains`, in memory that does not grow with their number.

The chains are cut into a bounded number of parts, in a way that does not depend on the threads. Each part keeps running
moments by Welford's update, and the parts are pooled in order.
"""

from collections.abc import Iterator

import numpy as np

from molgauge.implementations.chain.directions import BLOCK, BLOCK_SIZE, Seed, X, Y, Z, draw_block
from molgauge.implementations.chain.walk import START, extended, squared_sizes
from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import pointer
from molgauge.implementations.threads import share, thread_count
from molgauge.reference.arrays import Floats

PARTS = 128  # at most
BEADS_PER_PART = 2**18  # fewer do not repay starting a thread

Running = tuple[float, float]  # a mean, and the sum of squares about it


def means_and_variances(seed: Seed, segments: int, count: int, threads: int | None = None) -> tuple[Floats, Floats]:
    """Return the means and the sample variances of R² and Rg², over two or more chains with bonds of length 1."""
    size = max(BEADS_PER_PART // (segments + 1), -(-count // PARTS))
    parts = -(-count // size)
    counts, moments = np.zeros((PARTS, 1)), np.zeros((PARTS, 2, 2))

    def work(tasks: Iterator[int]) -> None:
        scratch = np.empty(BLOCK_SIZE)
        for part in tasks:
            counts[part] = chains = min(size, count - part * size)
            moments[part] = _measure(seed, part * size * segments, segments, chains, scratch)

    share(work, range(parts), min(thread_count(threads), parts))
    means, squares = moments[..., 0], moments[..., 1]
    mean = (counts / count * means).sum(axis=0)
    return mean, (squares + counts * (means - mean) ** 2).sum(axis=0) / (count - 1)


@kernel
def _measure(seed: Seed, number: int, segments: int, count: int, scratch: Floats) -> tuple[Running, Running]:
    """Return the moments of R² and of Rg² over some chains, whose first bond has this number."""
    bonds, used = pointer(scratch, 0), BLOCK
    of_r2 = of_rg2 = 0.0, 0.0
    for chain in range(count):
        walk, left = START, segments
        while left:
            if used == BLOCK:
                draw_block(seed, number, 1.0, bonds)
                number, used = number + BLOCK, 0
            run = min(left, BLOCK - used)
            for k in range(used, used + run):
                walk = extended(walk, bonds[X + k], bonds[Y + k], bonds[Z + k])
            used, left = used + run, left - run
        (r2, rg2), weight = squared_sizes(walk, segments), 1 / (chain + 1)
        of_r2, of_rg2 = _updated(of_r2, r2, weight), _updated(of_rg2, rg2, weight)
    return of_r2, of_rg2


@step
def _updated(moments: Running, value: float, weight: float) -> Running:
    """Return the moments with one more value, which has this share of the new mean."""
    mean, squares = moments
    moved = mean + weight * (value - mean)
    return moved, squares + (value - mean) * (value - moved)
