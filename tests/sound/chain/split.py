"""Right ways to split by group."""

import numpy as np

from tests.subjects import subject


def sides(in_test):
    return np.flatnonzero(~in_test), np.flatnonzero(in_test)


def filled(groups, target, order, spare=1):
    """Return which rows are taken when groups are, in this order, until there are `target` rows."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = order(sizes)
    taken = np.clip(np.searchsorted(np.cumsum(sizes[order]), target) + 1, 1, len(sizes) - spare)
    return np.isin(group, order[:taken])


def at_random(rng):
    return lambda sizes: rng.permutation(len(sizes))


@subject()
def until_full(groups, test_fraction, rng):
    return sides(filled(groups, test_fraction * len(groups), at_random(rng)))


@subject()
def largest_first_without_chance(groups, test_fraction, rng):
    return sides(filled(groups, round(test_fraction * len(groups)), lambda sizes: np.argsort(-sizes, kind="stable")))


@subject()
def train_first_as_shuffled_lists(groups, test_fraction, rng):
    test, train = sides(filled(groups, (1 - test_fraction) * len(groups), at_random(rng)))
    return [rng.permutation(train).tolist(), rng.permutation(test).tolist()]
