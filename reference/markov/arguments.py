"""What counts as valid input in the Markov family. Each check raises a ValueError that names the cause."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import LARGEST_LENGTH, whole_number

MOST_STATES = 20_000  # whose matrix takes 3.2 GB
MOST_FORECAST_VALUES = 400_000_000  # likewise
FEWEST_FRAMES = 21  # 20 steps to learn from
QUANTUM = 1e-5  # Å: the width of a state


def shaped_states(states: ArrayLike, n_states: int, lag: int) -> tuple[NDArray[Any], int, int]:
    """Return `states[t]` as integers, and the two numbers as ints, without looking at the states' values."""
    path = np.asarray(states)
    if path.ndim != 1:
        raise ValueError(f"states must have shape (t,), not {path.shape}")
    if path.dtype.kind not in "iu":
        if path.size:
            raise ValueError(f"states must be integers, not {path.dtype}")
        path = path.astype(np.int64)
    if (count := whole_number("n_states", n_states, 1)) > MOST_STATES:
        raise ValueError(f"n_states is {count:,}; a dense matrix may have at most {MOST_STATES:,}")
    return path, count, whole_number("lag", lag, 1)


def require_known_states(states: NDArray[Any], n_states: int) -> None:
    if (strays := np.flatnonzero((states < 0) | (states >= n_states))).size:
        raise ValueError(f"states[{strays[0]}] is {states[strays[0]]}; it must be from 0 to {n_states - 1}")


def shaped_history(history: ArrayLike, steps: int, fewest: int = FEWEST_FRAMES) -> tuple[Floats, int]:
    """Return `history[t, c]` as C-ordered float64, and `steps` as an int, without looking at the history's values."""
    frames = np.asarray(history, np.float64, "C")
    if frames.ndim != 2 or len(frames) < fewest:
        raise ValueError(f"history must have shape (t, c), with {fewest} frames or more, not {frames.shape}")
    if (count := whole_number("steps", steps)) * frames.shape[1] > MOST_FORECAST_VALUES:
        raise ValueError(f"{count:,} steps of {frames.shape[1]:,} columns are over {MOST_FORECAST_VALUES:,} values")
    return frames, count


def require_bounded(frames: Floats, name: str = "history") -> None:
    if not (bounded := np.abs(frames) <= LARGEST_LENGTH).all():
        frame, column = np.argwhere(~bounded)[0]
        raise ValueError(f"{name}[{frame}, {column}] is {frames[frame, column]}; it must be within ±{LARGEST_LENGTH:g}")
