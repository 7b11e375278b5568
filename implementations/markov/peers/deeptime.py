"""deeptime's sliding counts. Only `count` is timed: on 32-bit states, as it likes them, and without normalising."""

import numpy as np
from deeptime.markov import TransitionCountEstimator
from numpy.typing import ArrayLike

from molgauge.implementations.staged import Staged
from molgauge.reference.arrays import Floats
from molgauge.reference.markov.transition_matrix import normalised


def prepare(states: ArrayLike, n_states: int, lag: int) -> tuple[np.ndarray, int, int]:
    return np.array(states, np.int32), n_states, lag


def compute(prepared: tuple[np.ndarray, int, int]) -> tuple[Floats, int]:
    states, n_states, lag = prepared
    return TransitionCountEstimator.count("sliding", [states], lag), n_states


def collect(counted: tuple[Floats, int]) -> Floats:
    counts, n_states = counted  # it ends at the highest state that it met
    return normalised(np.pad(counts, (0, n_states - len(counts))))


transition_matrix = Staged(prepare, compute, collect)
