"""The transition matrix: Pᵢⱼ = Nᵢⱼ / Σⱼ Nᵢⱼ, where Nᵢⱼ counts the times that state j comes `lag` steps after i."""

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.markov.arguments import require_known_states, shaped_states


def transition_matrix(states: ArrayLike, n_states: int, lag: int) -> Floats:
    """Return `[n_states, n_states]` for `states[t]`, from 0 to n_states − 1. A state that is never left stays put.

    >>> transition_matrix([0, 1, 0, 1, 2], 3, 1).tolist()
    [[0.0, 1.0, 0.0], [0.5, 0.0, 0.5], [0.0, 0.0, 1.0]]
    """
    path, n_states, lag = shaped_states(states, n_states, lag)
    require_known_states(path, n_states)
    pairs = np.ravel_multi_index((path[:-lag], path[lag:]), (n_states, n_states))
    return normalised(np.bincount(pairs, minlength=n_states**2).reshape(n_states, n_states).astype(np.float64))


def normalised(counts: Floats) -> Floats:
    """Turn counts into probabilities, in place."""
    never_left = np.flatnonzero(~counts.any(axis=1))
    counts[never_left, never_left] = 1
    counts /= counts.sum(axis=1, keepdims=True)
    return counts
