"""A forecast by one Markov chain for each column, after Zhang Yue, Wang Xinmei and Wu Heng (2016).

A state is a displacement between frames, in whole multiples of 1e-5. The likeliest next state is taken, and joins the
data. No true frame corrects it.
"""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.markov.arguments import QUANTUM, require_bounded, shaped_history


def forecast(history: ArrayLike, steps: int) -> Floats:
    """Return the `[steps, c]` frames that follow `history[t, c]`, in Å.

    >>> forecast(-2e-5 * np.arange(21)[:, None], 2).round(9).tolist()
    [[-0.00042], [-0.00044]]
    """
    frames, steps = shaped_history(history, steps)
    require_bounded(frames)
    ahead = np.zeros((steps, frames.shape[1]))
    for column, states in enumerate(rounded(np.diff(frames, axis=0) / QUANTUM).T):
        ahead[:, column] = _continued(states.tolist(), steps)
    return frames[-1] + QUANTUM * np.cumsum(ahead, axis=0)


def rounded(values: Floats) -> Floats:
    """Round to whole numbers, with halves away from zero."""
    return np.copysign(np.floor(np.abs(values) + 0.5), values)


def _continued(states: list[float], steps: int) -> list[float]:
    counts: dict[float, Counter[float]] = defaultdict(Counter)
    for state, following in pairwise(states):
        counts[state][following] += 1
    for _ in range(steps):
        now = states[-1]
        # The commonest successor; of equals the nearest, and then the lowest. A state never left stays put.
        ranks = [(-count, abs(state - now), state) for state, count in counts[now].items()]
        states.append(min(ranks)[2] if ranks else now)
        counts[now][states[-1]] += 1
    return states[len(states) - steps :]
