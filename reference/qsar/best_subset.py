"""The columns that fit best by least squares, with an intercept, found by trying every subset."""

import math
from itertools import combinations, islice

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.qsar import design

MOST_SUBSETS = 5_000_000  # about a minute
BATCH = 2_000


def best_subset(x: ArrayLike, y: ArrayLike, size: int) -> Indices:
    """Return the `size` columns of `x[n, m]` that leave the least residual sum of squares of `y[n]`, in rising order.

    >>> best_subset([[1, 1, 0], [2, 4, 1], [3, 9, 0], [4, 16, 1], [5, 25, 1]], [1, 7, 9, 19, 28], 2).tolist()
    [1, 2]
    """
    x, y = design.validated_table(x, y)
    size = design.validated_size(size, x)
    if (count := math.comb(x.shape[1], size)) > MOST_SUBSETS:
        raise ValueError(f"the reference tries at most {MOST_SUBSETS:,} subsets, not {count:,}; use `cpu`")
    table, subsets, winners = reduced(x, y), combinations(range(x.shape[1]), size), []
    while batch := list(islice(subsets, BATCH)):
        winners.append(best_of(table, np.array(batch, np.intp)))
    return best_of(table, np.array(winners))


def best_subsets(x: ArrayLike, y: ArrayLike, largest: int) -> list[Indices]:
    """Return the best subset of each size from 1 to `largest`."""
    largest = design.validated_size(largest, design.validated_table(x, y)[0])
    return [best_subset(x, y, size) for size in range(1, largest + 1)]


def reduced(x: Floats, y: Floats) -> Floats:
    """Return the centred columns, each over its length before centring, and then y, turned to fill the fewest rows."""
    return design.triangle_of(np.column_stack([design.centred(x) / np.linalg.norm(x, axis=0), design.centred(y)]))


def residual_sums(table: Floats, subsets: Indices) -> tuple[Floats, Indices]:
    """Return the residual sum of squares and the rank of each row of `subsets[count, size]`, in a `reduced` table."""
    axes, lengths, _ = np.linalg.svd(table.T[subsets].swapaxes(1, 2), full_matrices=False)
    real = lengths > design.ROUNDING
    fits = axes @ (table[:, -1] @ axes * real)[:, :, None]
    return ((table[:, -1] - fits[:, :, 0]) ** 2).sum(axis=1), real.sum(axis=1)


def best_of(table: Floats, subsets: Indices) -> Indices:
    """Return the subset that fits best. One with dependent columns can only tie, so it comes after the others."""
    sums, ranks = residual_sums(table, subsets)
    return subsets[np.lexsort([sums, -ranks])[0]]
