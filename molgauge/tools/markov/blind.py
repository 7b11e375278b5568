"""Forecasts that see nothing after their history. Only these can stand in for true frames.

Each takes `history[t, c]` and returns the `[steps, c]` frames that follow, as the method `forecast` does.
"""

from collections.abc import Callable, Iterator
from itertools import islice, repeat

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.markov.arguments import require_bounded, shaped_history
from molgauge.tools.markov.autoregression import fitted
from molgauge.tools.markov.chain import Chain
from molgauge.tools.markov.choices import DEFAULTS, Choices
from molgauge.tools.markov.states import Clusters, Grid, State, chains_in


def plain(history: ArrayLike, steps: int, choices: Choices = DEFAULTS) -> Floats:
    """The paper's plain algorithm: step k is the likeliest state under Pᵏ, and P is never updated."""
    return _by_chains(*vetted(history, steps), choices, Grid, _k_steps_ahead)


def improved(history: ArrayLike, steps: int, choices: Choices = DEFAULTS) -> Floats:
    """The improved algorithm with nothing to correct it: every first proposal is accepted, and joins the data."""
    return _by_chains(*vetted(history, steps), choices, Grid, _accepting)


def clustered(history: ArrayLike, steps: int, choices: Choices = DEFAULTS) -> Floats:
    """The same, on clustered states."""
    return _by_chains(*vetted(history, steps), choices, Clusters, _accepting)


def last_displacement(history: ArrayLike, steps: int, choices: Choices = DEFAULTS) -> Floats:
    frames, steps = vetted(history, steps)
    return frames[-1] + np.arange(1, steps + 1)[:, None] * (frames[-1] - frames[-2])


def autoregressive(history: ArrayLike, steps: int, choices: Choices = DEFAULTS) -> Floats:
    frames, steps = vetted(history, steps)
    known = np.diff(frames, axis=0)
    coefficients = fitted(known, choices.order)
    order = len(coefficients)
    moves = np.vstack([known[-order:], np.empty((steps, frames.shape[1]))])
    for k in range(steps):
        moves[order + k] = (coefficients * moves[k : order + k]).sum(axis=0)
    return frames[-1] + np.cumsum(moves[order:], axis=0)


def vetted(history: ArrayLike, steps: int) -> tuple[Floats, int]:
    frames, steps = shaped_history(history, steps, fewest=3)
    require_bounded(frames)
    return frames, steps


def _by_chains(
    frames: Floats, steps: int, choices: Choices, states: type[Grid], walk: Callable[[Chain], Iterator[State]]
) -> Floats:
    moves = np.empty((steps, frames.shape[1]))
    for columns, displacements in chains_in(frames, choices):
        ahead = list(islice(walk(Chain(states(displacements, choices).learned, choices)), steps))
        moves[:, columns] = np.reshape(ahead, (steps, displacements.shape[1]))
    return frames[-1] + choices.quantum * np.cumsum(moves, axis=0)


def _k_steps_ahead(chain: Chain) -> Iterator[State]:
    weights = chain.upcoming()
    while (following := chain.after(weights)) != weights:
        yield next(chain.ranked(weights))
        weights = following
    yield from repeat(next(chain.ranked(weights)))


def _accepting(chain: Chain) -> Iterator[State]:
    while True:
        chain.learn(next(chain.ranked(chain.upcoming())))
        yield chain.present
