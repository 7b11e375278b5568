"""A random split into training and test rows that keeps each group on one side. Replace it with your own."""

import numpy as np


def split(groups: np.ndarray, test_fraction: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices of the training rows and of the test rows, given each row's label in `groups[n]`."""
    _, group_of_row, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if len(sizes) < 2 or not 0 < test_fraction < 1:
        raise ValueError("a split needs two groups or more, and a fraction between 0 and 1")
    order = rng.permutation(len(sizes))
    # Take groups until the test side is full, but leave one for training.
    enough = np.searchsorted(np.cumsum(sizes[order]), test_fraction * len(groups)) + 1
    in_test = np.isin(group_of_row, order[: min(enough, len(sizes) - 1)])
    return np.flatnonzero(~in_test), np.flatnonzero(in_test)
