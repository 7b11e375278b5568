"""Searches for the best subset with one flaw each."""

import numpy as np

from tests.sound.qsar.linear.best_subset import best_of, by_qr, every, in_float32, residual_sums
from tests.subjects import subject

_memory = {}


def _grown(x, y, chosen):
    return list(best_of(x, y, np.array([[*chosen, j] for j in range(x.shape[1]) if j not in chosen])))


@subject()
def forward(x, y, size):
    return _grown(x, y, forward(x, y, size - 1)) if size else []


@subject()
def forward_with_exchanges(x, y, size):
    chosen = forward(x, y, size)
    for _ in range(5 * size):
        chosen = _grown(x, y, chosen[1:])
    return chosen


@subject()
def screened_to_forty_columns(x, y, size):
    kept = np.argsort(residual_sums(x, y, every(x.shape[1], 1)))[:40]
    return kept[by_qr(x[:, kept], y, size)]


@subject()
def greedy_past_ten(x, y, size):
    return (forward if size > 10 else by_qr)(x, y, size)


@subject()
def columns_in_64_bits(x, y, size):
    return by_qr(x[:, :64], y, size)


@subject()
def indices_in_8_bits(x, y, size):
    return by_qr(x, y, size).astype(np.uint8)


@subject()
def last_subset_skipped(x, y, size):
    subsets = every(x.shape[1], size)
    return best_of(x, y, subsets[: max(len(subsets) - 1, 1)])


@subject()
def no_intercept(x, y, size):
    return best_of(x, y, every(x.shape[1], size), centre=False)


@subject()
def counted_from_one(x, y, size):
    return by_qr(x, y, size) + 1


@subject()
def fewer_if_perfect(x, y, size):
    found = by_qr(x, y, 1)
    return np.repeat(found, size) if residual_sums(x, y, found[None])[0] < 1e-20 else by_qr(x, y, size)


@subject()
def float32_inside(x, y, size):
    return in_float32(x, y, size)


@subject()
def pruned_with_a_tolerance(x, y, size):
    subsets = every(x.shape[1], size)
    sums = residual_sums(x, y, subsets)
    return subsets[np.argmax(sums <= sums.min() * (1 + 1e-6))]


@subject()
def collinear_columns_dropped(x, y, size):
    kept = np.flatnonzero(np.triu(np.abs(np.corrcoef(np.c_[x, y].T)), 1)[:, :-1].max(axis=0) < 1 - 1e-8)
    return kept[by_qr(x[:, kept], y, size)] if len(kept) >= size else by_qr(x, y, size)


@subject()
def no_more_columns_than_rows(x, y, size):
    return by_qr(x[:, : len(y) - 1], y, size)


@subject()
def tail_of_a_block_dropped(x, y, size):
    rows = len(y) // 256 * 256 or len(y)
    return by_qr(x[:rows], y[:rows], size)


@subject()
def centres_in_place(x, y, size):
    x -= x.mean(axis=0)
    return by_qr(x, y, size)


@subject()
def cached_by_descriptors(x, y, size):
    return _memory.setdefault((x.tobytes(), size), by_qr(x, y, size))
