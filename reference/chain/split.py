"""A random split of rows for training and testing that keeps each group on one side."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Indices
from molgauge.reference.chain.arguments import validated_groups


def split(groups: ArrayLike, test_fraction: float, rng: Generator) -> tuple[Indices, Indices]:
    """Return the rising indices of the training rows and of the test rows, given each row's label in `groups[n]`.

    The groups are shuffled, and cut where the test side comes nearest to its fraction of the rows. Neither side is
    empty, and the test side is within one largest group of the size asked for.

    >>> [len(side) for side in split([7, 7, 8, 8, 9, 9], 0.3, np.random.default_rng(0))]
    [4, 2]
    """
    labels, test_fraction = validated_groups(groups, test_fraction)
    _, group_of_row, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    order = rng.permutation(len(sizes))
    rows_before_cut = np.cumsum(sizes[order])[:-1]
    cut = 1 + np.abs(rows_before_cut - test_fraction * len(labels)).argmin()
    tested = np.isin(group_of_row, order[:cut])
    return np.flatnonzero(~tested), np.flatnonzero(tested)
