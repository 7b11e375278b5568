"""Freely jointed chains, tuned for CPUs.

The bonds of all chains are numbered in one sequence. A block of their directions is drawn in loops that vectorise,
and then added up bead by bead while it is still in the nearest cache. The result is written once.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from molgauge.implementations.chain.directions import BLOCK, BLOCK_SIZE, Seed, X, Y, Z, draw_block, draw_seed
from molgauge.implementations.compiling import kernel
from molgauge.implementations.memory import pointer
from molgauge.implementations.threads import share, thread_count
from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import validated_chains

BEADS_PER_TASK = 2**18  # fewer do not repay starting a thread


def chains(segments: int, length: float, count: int, rng: Generator, threads: int | None = None) -> Floats:
    """Return the beads of `count` chains that start at the origin, as `[count, segments + 1, 3]`.

    It takes only a seed from `rng`, so its chains are not the reference's. `threads` is the most to use: by default
    NUMBA_NUM_THREADS, or else one for each core. It never changes the result.

    >>> beads = chains(64, 1.5, 250, np.random.default_rng(0))
    >>> np.linalg.norm(beads[7, 1] - beads[7, 0]).round(12).item()
    1.5
    """
    segments, length, count = validated_chains(segments, length, count)
    threads = max(min(thread_count(threads), count, count * (segments + 1) // BEADS_PER_TASK), 1)
    seed, beads = draw_seed(rng), np.empty((count, segments + 1, 3))
    size = max(BEADS_PER_TASK // (segments + 1), 1)

    def work(tasks: Iterator[int]) -> None:
        scratch = np.empty(BLOCK_SIZE)
        for first in tasks:
            _grow(seed, first * segments, length, beads[first : first + size], scratch)

    share(work, range(0, count, size), threads)
    return beads


@kernel
def _grow(seed: Seed, number: int, length: float, beads: Floats, scratch: Floats) -> None:
    """Fill in some chains, whose first bond has this number."""
    bonds, used = pointer(scratch, 0), BLOCK
    for chain in range(len(beads)):
        out, place, left = pointer(beads, chain * beads.shape[1] * 3), 3, beads.shape[1] - 1
        x = y = z = out[0] = out[1] = out[2] = 0.0
        while left:
            if used == BLOCK:
                draw_block(seed, number, length, bonds)
                number, used = number + BLOCK, 0
            run = min(left, BLOCK - used)
            for k in range(used, used + run):
                x, y, z = x + bonds[X + k], y + bonds[Y + k], z + bonds[Z + k]
                out[place], out[place + 1], out[place + 2] = x, y, z
                place += 3
            used, left = used + run, left - run
