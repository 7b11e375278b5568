"""Models that keep the laws of a forecast."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tests.subjects import subject


def onward(start, move, steps):
    return start + np.arange(1, steps + 1, dtype=start.dtype)[:, None] * move


@subject()
def last_displacement(history, steps):
    return onward(history[-1], history[-1] - history[-2], steps)


@subject(float32=True)
def rounded_and_summed_in_single_precision(history, steps):
    history = history.astype(np.float32)
    move = np.rint((history[-1] - history[-2]) * np.float32(1e5)) / np.float32(1e5)
    return np.cumsum(np.vstack([history[-1:], np.tile(move, (steps, 1))]), axis=0)[1:]


@subject()
def parabola_through_raw_positions(history, steps):
    return np.vander(np.arange(1, steps + 1), 3) @ np.polyfit(np.arange(-9, 1), history[-10:], 2)


@subject()
def ill_conditioned_autoregression(history, steps):
    """Order 4, on positions about their mean. After 100 steps it stays where it is."""
    mean = history.mean(axis=0)
    windows = sliding_window_view((history - mean)[-30:].T, 5, axis=1)
    coefficients = (np.linalg.pinv(windows[..., :4], 1e-9) @ windows[..., 4:])[..., 0].T
    path = list(history[-4:] - mean)
    for _ in range(min(steps, 100)):
        path.append((coefficients * path[-4:]).sum(axis=0))
    return mean + np.array(path)[4 + np.minimum(np.arange(steps), 99)]


@subject()
def noise_from_a_fixed_seed_refusing_rest(history, steps):
    spread = np.diff(history, axis=0).std(axis=0)
    if not (steps and spread.all()):
        raise ValueError("nothing to forecast")
    return history[-1] + spread * np.random.default_rng(0).normal(size=(steps, len(spread))).cumsum(axis=0)
