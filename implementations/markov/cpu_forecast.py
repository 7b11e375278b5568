"""The reference's forecast, tuned for CPUs, in time that follows the history and the steps.

A forecast that joins the data adds a count to the successor that was already the likeliest, so it changes no later
choice. Each state's best successor is therefore settled while the history is counted, and the forecast only follows
them. States and their pairs are kept in two hash tables, so their range and their sign cost nothing.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.compiling import kernel, step
from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.chain.arguments import LARGEST_LENGTH
from molgauge.reference.markov.arguments import QUANTUM, require_bounded, shaped_history

EMPTY = -(2**62)  # no state is so low
GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which spreads near keys apart


def forecast(history: ArrayLike, steps: int) -> Floats:
    """Return the `[steps, c]` frames that follow `history[t, c]`, in Å."""
    frames, steps = shaped_history(history, steps)
    bits = (2 * len(frames)).bit_length()  # the tables stay under half full
    ahead = np.empty((steps, frames.shape[1]))
    if not _forecast(frames, np.empty((5, 1 << bits), np.int64), bits, ahead):
        require_bounded(frames)
    return ahead


@kernel
def _forecast(frames: Floats, tables: Indices, bits: int, ahead: Floats) -> bool:
    """Return whether every value is within bounds."""
    states, best = tables[0], tables[1]
    for column in range(frames.shape[1]):
        now = _learn(frames[:, column], tables, bits)
        if now < 0:
            return False
        travelled = 0.0
        for k in range(len(ahead)):
            now = best[now]
            travelled += states[now]
            ahead[k, column] = frames[-1, column] + QUANTUM * travelled
    return True


@step
def _learn(values: Floats, tables: Indices, bits: int) -> int:
    """Find each state's best successor. Return the slot of the last state, or −1 for a value out of bounds."""
    states, best, best_count, pairs, counts = tables[0], tables[1], tables[2], tables[3], tables[4]
    for slot in range(len(states)):
        states[slot], best[slot], best_count[slot], pairs[slot], counts[slot] = EMPTY, slot, 0, EMPTY, 0
    now = -1
    for k in range(1, len(values)):
        if not (abs(values[k - 1]) <= LARGEST_LENGTH and abs(values[k]) <= LARGEST_LENGTH):
            return -1
        moved = (values[k] - values[k - 1]) / QUANTUM
        following = _slot(states, int(math.copysign(math.floor(abs(moved) + 0.5), moved)), bits)
        if now >= 0:
            pair = _slot(pairs, now << bits | following, bits)
            counts[pair] += 1
            rival, holder = states[following] - states[now], states[best[now]] - states[now]
            if (-counts[pair], abs(rival), rival) < (-best_count[now], abs(holder), holder):
                best[now], best_count[now] = following, counts[pair]
        now = following
    return now


@step
def _slot(keys: Indices, key: int, bits: int) -> int:
    """Return where a key is, and put it there if it is new."""
    slot = np.int64(np.uint64(key) * GOLDEN >> np.uint64(64 - bits))
    while keys[slot] != key and keys[slot] != EMPTY:
        slot = (slot + 1) & (len(keys) - 1)
    keys[slot] = key
    return int(slot)
