"""The transition matrix, tuned for CPUs: one pass over the states, which also checks them, and no copy of them.

Counts are 32 bits wide wherever that is enough, so that twice as many stay in the cache. They lie at the end of the
result's own memory, which is then filled from its start: no probability reaches a count that is still needed.

A run of pairs is first checked and turned into places among the counts, which the compiler does in vectors. That leaves
one addition a pair. A chain that stays where it is adds to one count again and again, and each addition must wait
for the last; so runs from the four quarters of the path are counted side by side.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import Pointer, pointer
from molgauge.reference.arrays import Floats
from molgauge.reference.markov.arguments import require_known_states, shaped_states

RUN = 64  # pairs: few enough that memory keeps streaming while they are counted


def transition_matrix(states: ArrayLike, n_states: int, lag: int) -> Floats:
    """Return `[n_states, n_states]` for `states[t]`, from 0 to n_states − 1. A state that is never left stays put.

    >>> transition_matrix([0, 1, 0, 1, 2], 3, 1).tolist()
    [[0.0, 1.0, 0.0], [0.5, 0.0, 0.5], [0.0, 0.0, 1.0]]
    """
    given, n_states, lag = shaped_states(states, n_states, lag)
    path = np.ascontiguousarray(given, np.int32 if given.dtype == np.int32 else np.int64)
    matrix = np.zeros((n_states, n_states))
    counts = matrix.ravel().view(np.uint32 if len(path) < 2**32 else np.uint64)[-matrix.size :]
    if not _count(path, n_states, min(lag, len(path)), counts, np.empty(4 * RUN, np.uint32)):
        require_known_states(given, n_states)
    _normalise(counts, matrix)
    return matrix


@kernel
def _count(states: NDArray[Any], n: int, lag: int, counts: NDArray[Any], scratch: NDArray[Any]) -> bool:
    """Return whether every state is in range."""
    pairs, places = len(states) - lag, pointer(scratch, 0)
    quarter = pairs // (4 * RUN) * RUN
    for first in range(0, quarter, RUN):
        for part in range(4):
            start = first + part * quarter
            if not _placed(pointer(states, start), pointer(states, start + lag), RUN, n, pointer(scratch, part * RUN)):
                return False
        for k in range(RUN):
            for part in range(4):
                counts[places[part * RUN + k]] += 1
    rest = pairs - 4 * quarter
    if not _placed(pointer(states, 4 * quarter), pointer(states, 4 * quarter + lag), rest, n, places):
        return False
    for k in range(rest):
        counts[places[k]] += 1
    strays = 0
    for k in range(pairs, lag):  # a lag of over half the length leaves these in no pair
        strays += not 0 <= states[k] < n
    return strays == 0


@step
def _placed(before: Pointer, after: Pointer, count: int, n: int, places: Pointer) -> bool:
    """Write each pair's place, and return whether its states are in range. If not, a term has its sign bit set."""
    signs = 0
    for k in range(count):
        i, j = before[k], after[k]
        signs |= i | j | (n - 1 - i) | (n - 1 - j)
        places[k] = i * n + j
    return signs >= 0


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
