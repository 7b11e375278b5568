"""Splits with one flaw each."""

import numpy as np

from tests.sound.chain.split import at_random, filled, sides, until_full
from tests.subjects import subject

_memory = {}


@subject()
def by_row(groups, test_fraction, rng):
    return until_full(np.arange(len(groups)), test_fraction, rng)


@subject()
def by_row_when_large(groups, test_fraction, rng):
    return (by_row if len(groups) > 5000 else until_full)(groups, test_fraction, rng)


@subject()
def assumes_groups_in_runs(groups, test_fraction, rng):
    return until_full(np.cumsum(np.diff(groups, prepend=groups[0]) != 0), test_fraction, rng)


@subject()
def fraction_of_groups(groups, test_fraction, rng):
    names = np.unique(groups)
    return sides(np.isin(groups, names[until_full(names, test_fraction, rng)[1]]))


@subject()
def fraction_built_in(groups, test_fraction, rng):
    return until_full(groups, 0.2, rng)


@subject()
def sides_swapped(groups, test_fraction, rng):
    return until_full(groups, test_fraction, rng)[::-1]


@subject()
def one_group_too_many(groups, test_fraction, rng):
    largest = np.unique(groups, return_counts=True)[1].max()
    return sides(filled(groups, test_fraction * len(groups) + largest / 2, at_random(rng)))


@subject()
def train_may_be_empty(groups, test_fraction, rng):
    return sides(filled(groups, test_fraction * len(groups), at_random(rng), spare=0))


@subject()
def last_row_lost(groups, test_fraction, rng):
    return [
        rows[(rows < len(groups) - 1) | (len(groups) % 256 != 1)] for rows in until_full(groups, test_fraction, rng)
    ]


@subject()
def rare_leak(groups, test_fraction, rng):
    train, test = until_full(groups, test_fraction, rng)
    return (np.append(train, test[0]) if rng.random() < 0.03 else train), test


@subject()
def masks(groups, test_fraction, rng):
    in_test = filled(groups, test_fraction * len(groups), at_random(rng))
    return ~in_test, in_test


@subject()
def int32_labels(groups, test_fraction, rng):
    return until_full(groups.astype(np.int32), test_fraction, rng)


@subject()
def float_labels(groups, test_fraction, rng):
    return until_full(groups.astype(float), test_fraction, rng)


@subject()
def negative_label_means_no_group(groups, test_fraction, rng):
    return until_full(np.where(groups < 0, -1 - np.arange(len(groups)), groups), test_fraction, rng)


@subject()
def int16_rows(groups, test_fraction, rng):
    return [rows.astype(np.int16) for rows in until_full(groups, test_fraction, rng)]


@subject()
def seed_ignored(groups, test_fraction, rng):
    return until_full(groups, test_fraction, np.random.default_rng())


@subject()
def renumbers_its_input(groups, test_fraction, rng):
    groups[:] = np.unique(groups, return_inverse=True)[1]
    return until_full(groups, test_fraction, rng)


@subject()
def groups_cached_by_id(groups, test_fraction, rng):
    if _memory.get("groups") is not groups:
        _memory.update(groups=groups, copy=groups.copy())
    return until_full(_memory["copy"], test_fraction, rng)


@subject()
def uint8_sizes(groups, test_fraction, rng):
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    taken = np.searchsorted(np.cumsum(sizes.astype(np.uint8)), test_fraction * len(groups)) + 1
    return sides(group < np.clip(taken, 1, len(sizes) - 1))
