"""A Markov chain's transition matrix, from sliding counts. Replace it with your own."""

import numpy as np


def transition_matrix(states: np.ndarray, n_states: int, lag: int) -> np.ndarray:
    """Return the chance of state j, `lag` steps after state i, for `states[t]` from 0 to n_states − 1."""
    if lag < 1 or ((states < 0) | (states >= n_states)).any():
        raise ValueError("the lag must be 1 or more, and the states from 0 to n_states - 1")
    counts = np.bincount(states[:-lag] * n_states + states[lag:], minlength=n_states**2).reshape(n_states, n_states)
    counts += np.diag(counts.sum(axis=1) == 0)  # a state that is never left stays put
    return counts / counts.sum(axis=1, keepdims=True)
