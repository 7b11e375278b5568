"""A forecast that repeats the last displacement. Replace it with your own."""

import numpy as np


def forecast(history: np.ndarray, steps: int) -> np.ndarray:
    """Return the `[steps, c]` frames that follow `history[t, c]`, in Å."""
    if len(history) < 21 or steps < 0 or not np.isfinite(history).all():
        raise ValueError("a forecast needs 21 finite frames or more, and steps from 0 up")
    return history[-1] + np.arange(1, steps + 1)[:, None] * (history[-1] - history[-2])
