"""Transition matrices with one flaw each."""

import numpy as np

from tests.sound.markov.transition_matrix import by_bincount, counted, shares, sliding
from tests.subjects import subject

_memory = {}


@subject()
def lag_built_in(states, n_states, lag):
    return by_bincount(states, n_states, 1)


@subject()
def lag_in_one_byte(states, n_states, lag):
    return by_bincount(states, n_states, lag % 256 or 1)


@subject()
def counts_do_not_slide(states, n_states, lag):
    return by_bincount(states[::lag], n_states, 1)


@subject()
def power_of_lag_one(states, n_states, lag):
    return np.linalg.matrix_power(by_bincount(states, n_states, 1), lag)


@subject()
def made_reversible(states, n_states, lag):
    counts = sliding(states, n_states, lag)
    return shares(counts + counts.T)


@subject()
def wraps_round(states, n_states, lag):
    return shares(counted(states, np.roll(states, -lag), n_states))


@subject()
def never_left_goes_anywhere(states, n_states, lag):
    counts = sliding(states, n_states, lag)
    return shares(counts + (counts.sum(axis=1, keepdims=True) == 0))


@subject()
def never_left_is_nan(states, n_states, lag):
    counts = sliding(states, n_states, lag)
    with np.errstate(invalid="ignore"):
        return counts / counts.sum(axis=1, keepdims=True)


@subject()
def ends_at_the_highest_state(states, n_states, lag):
    return by_bincount(states, states.max(initial=0) + 1, lag)


@subject()
def pair_in_sixteen_bits(states, n_states, lag):
    pairs = (states[:-lag] * n_states + states[lag:]).astype(np.uint16)
    return shares(np.bincount(pairs, minlength=n_states**2).reshape(n_states, n_states))


@subject()
def counts_in_sixteen_bits(states, n_states, lag):
    return shares(sliding(states, n_states, lag) % 2**16)


@subject()
def lone_tail_lost(states, n_states, lag):
    return by_bincount(states[: len(states) - ((len(states) - lag) % 1024 == 1 and len(states) > 1024)], n_states, lag)


@subject()
def pairs_across_chunks_lost(states, n_states, lag):
    chunks = np.split(states, range(2**20, len(states), 2**20))
    return shares(sum(sliding(chunk, n_states, lag) for chunk in chunks))


@subject()
def rare_transitions_pruned(states, n_states, lag):
    counts = sliding(states, n_states, lag)
    return shares(counts * (counts > 1e-5 * counts.sum(axis=1, keepdims=True)))


@subject()
def single_precision_inside(states, n_states, lag):
    return shares(sliding(states, n_states, lag), np.float32).astype(np.float64)


@subject()
def hidden_prior(states, n_states, lag):
    counts = sliding(states, n_states, lag)
    return shares(counts + 1e-10 * counts.any(axis=1, keepdims=True))


@subject(float32=True)
def divides_by_visits(states, n_states, lag):
    counts = sliding(states, n_states, lag)
    return counts / np.maximum(np.bincount(states, minlength=n_states), 1)[:, None] + np.diag(~counts.any(axis=1))


@subject()
def sorts_its_input(states, n_states, lag):
    matrix = by_bincount(states, n_states, lag)
    states.sort()
    return matrix


@subject()
def reuses_its_result(states, n_states, lag):
    matrix = _memory.setdefault(n_states, np.empty((n_states, n_states)))
    matrix[:] = by_bincount(states, n_states, lag)
    return matrix


@subject()
def cached_by_id(states, n_states, lag):
    if _memory.get("states") is not states:
        _memory.update(states=states, copy=states.copy())
    return by_bincount(_memory["copy"], n_states, lag)


@subject()
def ignores_strides(states, n_states, lag):
    return by_bincount(np.lib.stride_tricks.as_strided(states, strides=(states.itemsize,)), n_states, lag)


@subject()
def loses_a_count_in_a_race(states, n_states, lag):
    _memory["calls"] = calls = _memory.get("calls", 0) + (len(states) > 100_000)
    return by_bincount(states[int(len(states) > 100_000 and calls % 23 == 0) :], n_states, lag)
