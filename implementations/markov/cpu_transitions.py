"""The transition matrix, tuned for CPUs: one pass over the states, which also checks them, and no copy of them.

Counts are 32 bits wide wherever that is enough, so that twice as many stay in the cache. They lie at the end of the
result's own memory, which is then filled from its start: no probability reaches a count that is still needed.

A chain that stays where it is adds to one count again and again, and each addition must wait for the last. So the four
quarters of the path are counted side by side.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import pointer
from molgauge.reference.arrays import Floats
from molgauge.reference.markov.arguments import require_known_states, shaped_states


def transition_matrix(states: ArrayLike, n_states: int, lag: int) -> Floats:
    """Return `[n_states, n_states]` for `states[t]`, from 0 to n_states − 1. A state that is never left stays put.

    >>> transition_matrix([0, 1, 0, 1, 2], 3, 1).tolist()
    [[0.0, 1.0, 0.0], [0.5, 0.0, 0.5], [0.0, 0.0, 1.0]]
    """
    given, n_states, lag = shaped_states(states, n_states, lag)
    path = np.ascontiguousarray(given, np.int32 if given.dtype == np.int32 else np.int64)
    matrix = np.zeros((n_states, n_states))
    counts = matrix.ravel().view(np.uint32 if len(path) < 2**32 else np.uint64)[-matrix.size :]
    if not _count(path, n_states, min(lag, len(path)), counts):
        require_known_states(given, n_states)
    _normalise(counts, matrix)
    return matrix


@kernel
def _count(states: NDArray[Any], n_states: int, lag: int, counts: NDArray[Any]) -> bool:
    """Return whether every state is in range. Taken as unsigned, a negative one is too large."""
    n, pairs = np.uint64(n_states), len(states) - lag
    before, after, quarter = pointer(states, 0), pointer(states, lag), pairs // 4
    for k in range(quarter):
        for part in range(4):
            if not _counted(before[k + part * quarter], after[k + part * quarter], n, counts):
                return False
    for k in range(4 * quarter, pairs):
        if not _counted(before[k], after[k], n, counts):
            return False
    unpaired = 0
    for k in range(pairs, lag):  # a lag of over half the length leaves these in no pair
        unpaired += int(np.uint64(states[k]) >= n)
    return unpaired == 0


@step
def _counted(state: int, following: int, n: np.uint64, counts: NDArray[Any]) -> bool:
    i, j = np.uint64(state), np.uint64(following)
    if i >= n or j >= n:
        return False
    counts[i * n + j] += 1
    return True


@kernel
def _normalise(counts: NDArray[Any], matrix: Floats) -> None:
    n = len(matrix)
    for i in range(n):
        row, shares, total = counts[i * n : (i + 1) * n], matrix[i], 0
        for j in range(n):
            total += np.int64(row[j])  # type: ignore[assignment]
        for j in range(n):
            shares[j] = row[j] / max(total, 1)
        if total == 0:
            shares[i] = 1.0
