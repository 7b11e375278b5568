"""The columns that fit best by least squares, by an exact search: see the package `subsets`."""

import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.qsar.subsets.driver import Search
from molgauge.reference.arrays import Indices
from molgauge.reference.qsar import design

MOST_SECONDS = 3_600.0


def best_subset(x: ArrayLike, y: ArrayLike, size: int, most_seconds: float = MOST_SECONDS) -> Indices:
    """Return the `size` columns of `x[n, m]` that leave the least residual sum of squares of `y[n]`, in rising order.

    A search that would take a fast core longer than `most_seconds` raises `ValueError`, usually within a second.

    >>> best_subset([[1, 1, 0], [2, 4, 1], [3, 9, 0], [4, 16, 1], [5, 25, 1]], [1, 7, 9, 19, 28], 2).tolist()
    [1, 2]
    """
    return next(iter(_search(x, y, size, size, most_seconds)), np.empty(0, np.intp))


def best_subsets(x: ArrayLike, y: ArrayLike, largest: int, most_seconds: float = MOST_SECONDS) -> list[Indices]:
    """Return the best subset of each size from 1 to `largest`, in little more time than the largest takes."""
    return _search(x, y, 1, largest, most_seconds)


def _search(x: ArrayLike, y: ArrayLike, smallest: int, largest: int, most_seconds: float) -> list[Indices]:
    x, y = design.validated_table(x, y)
    largest = design.validated_size(largest, x)
    if not most_seconds > 0:
        raise ValueError(f"most_seconds is {most_seconds}; it must be above 0")
    return Search(x, y, int(smallest), largest).subsets(most_seconds) if largest else []
