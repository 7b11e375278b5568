"""Forecasts that are shown each true frame. They can be scored, but the frames that they forecast are not saved.

Each takes `history[t, c]` and a `Truth`, and returns its forecast of each of the truth's frames. The Markov forecasts
see a frame before they settle on their forecast of it; the other two see it only afterwards.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.markov.arguments import require_bounded
from molgauge.tools.markov.autoregression import fitted
from molgauge.tools.markov.blind import vetted
from molgauge.tools.markov.chain import Chain
from molgauge.tools.markov.choices import DEFAULTS, Choices
from molgauge.tools.markov.states import Clusters, Grid, chains_in, is_within

PROPOSALS = 2


class Truth:
    """The true `frames[steps, c]` after a history. It counts how many of them were looked at."""

    def __init__(self, frames: ArrayLike) -> None:
        self._frames, self.consulted = np.asarray(frames, np.float64), 0
        if self._frames.ndim != 2:
            raise ValueError(f"the true frames must have shape (steps, c), not {self._frames.shape}")
        require_bounded(self._frames, "truth")
        self.shape = self._frames.shape

    def frames(self, columns: slice = slice(None)) -> Iterator[list[float]]:
        for count, frame in enumerate(self._frames[:, columns].tolist(), 1):
            if count > self.consulted:
                self.consulted = count
            yield frame


def improved(history: ArrayLike, truth: Truth, choices: Choices = DEFAULTS) -> Floats:
    """The paper's improved algorithm.

    The likeliest state is proposed, and if the true frame refutes it, the second likeliest. One that is right joins the
    data. If neither is, the true step does, and the first proposal stands as the forecast.
    """
    return _backtracking(_vetted(history, truth), truth, choices, Grid, updates=True)


def clustered(history: ArrayLike, truth: Truth, choices: Choices = DEFAULTS) -> Floats:
    """The same, on clustered states."""
    return _backtracking(_vetted(history, truth), truth, choices, Clusters, updates=True)


def plain(history: ArrayLike, truth: Truth, choices: Choices = DEFAULTS) -> Floats:
    """The same proposals and corrections as `improved`, but P is never updated. It shows what updating adds."""
    return _backtracking(_vetted(history, truth), truth, choices, Grid, updates=False)


def last_displacement(history: ArrayLike, truth: Truth, choices: Choices = DEFAULTS) -> Floats:
    frames = _vetted(history, truth)
    return _one_step_ahead(frames, truth, np.ones((1, frames.shape[1])))


def autoregressive(history: ArrayLike, truth: Truth, choices: Choices = DEFAULTS) -> Floats:
    frames = _vetted(history, truth)
    return _one_step_ahead(frames, truth, fitted(np.diff(frames, axis=0), choices.order))


def _vetted(history: ArrayLike, truth: Truth) -> Floats:
    frames, _ = vetted(history, truth.shape[0])
    if frames.shape[1] != truth.shape[1]:
        raise ValueError(f"the history has {frames.shape[1]} columns, and the true frames {truth.shape[1]}")
    return frames


def _backtracking(frames: Floats, truth: Truth, choices: Choices, kind: type[Grid], updates: bool) -> Floats:
    forecasts, quantum, limit = np.empty(truth.shape), choices.quantum, choices.limit / choices.quantum
    for columns, displacements in chains_in(frames, choices):
        states = kind(displacements, choices)
        chain, start, ahead = Chain(states.learned, choices), frames[-1, columns].tolist(), []
        for true in truth.frames(columns):
            step = [(to - at) / quantum for at, to in zip(start, true, strict=True)]
            first = accepted = None
            for proposal in islice(chain.ranked(chain.upcoming()), PROPOSALS):
                first = first or proposal
                if is_within(proposal, step, limit):
                    accepted = proposal
                    break
            ahead.append([at + quantum * move for at, move in zip(start, accepted or first or (), strict=True)])
            start = ahead[-1] if accepted and choices.judge == "position" else true
            if updates:
                chain.learn(accepted or states.state_of(step))
            else:
                chain.present = accepted or states.state_of(step)
        forecasts[:, columns] = np.reshape(ahead, (len(ahead), len(start)))
    return forecasts


def _one_step_ahead(frames: Floats, truth: Truth, coefficients: Floats) -> Floats:
    recent, forecasts = frames[-len(coefficients) - 1 :], np.empty(truth.shape)
    for k, true in enumerate(truth.frames()):
        forecasts[k] = recent[-1] + (coefficients * (recent[1:] - recent[:-1])).sum(axis=0)
        recent = np.concatenate([recent[1:], [true]])
    return forecasts
