"""Freely jointed chains, whose bonds point in independent, uniform directions. Replace it with your own."""

import numpy as np


def chains(segments: int, length: float, count: int, rng: np.random.Generator) -> np.ndarray:
    """Return the beads of `count` chains with bonds of `length` Å, as `[count, segments + 1, 3]`."""
    if not (segments >= 0 and count >= 0 and 0 <= length < np.inf):
        raise ValueError("segments, length and count must be finite, and not negative")
    directions = rng.standard_normal((count, segments, 3))  # three independent normals favour no direction
    directions /= np.linalg.norm(directions, axis=2, keepdims=True)
    starts = np.zeros((count, 1, 3))
    return np.concatenate([starts, np.cumsum(length * directions, axis=1)], axis=1)
