"""Right ways to estimate a transition matrix."""

import numpy as np

from tests.subjects import subject


def counted(before, after, n):
    return np.bincount(before.astype(np.int64) * n + after, minlength=n * n).reshape(n, n)


def sliding(states, n, lag):
    return counted(states[:-lag], states[lag:], n)


def shares(counts, dtype=np.float64):
    counts = (counts + np.diag(counts.sum(axis=1) == 0)).astype(dtype)
    return counts / counts.sum(axis=1, keepdims=True)


@subject()
def by_bincount(states, n_states, lag):
    return shares(sliding(states, n_states, lag))


@subject(float32=True)
def in_single_precision(states, n_states, lag):
    return shares(sliding(states, n_states, lag), np.float32)


@subject()
def by_reciprocals_refusing_no_transition(states, n_states, lag):
    if len(states) <= lag:
        raise ValueError("no transition")
    counts = sliding(states, n_states, lag)
    totals = counts.sum(axis=1)
    return counts * (1 / np.maximum(totals, 1))[:, None] + np.diag(totals == 0)
