"""Exhaustive searches."""

from itertools import combinations

import numpy as np

from tests.subjects import subject


def every(columns, size):
    return np.array(list(combinations(range(columns), size)))


def residual_sums(x, y, subsets, centre=True):
    table = np.c_[x, y] - centre * np.c_[x, y].mean(axis=0)
    table = np.linalg.qr(table / np.linalg.norm(table, axis=0), mode="r")
    triangles = np.linalg.qr(table.T[np.c_[subsets, np.full(len(subsets), -1)]].swapaxes(1, 2), mode="r")
    diagonals = np.abs(np.diagonal(triangles, axis1=1, axis2=2))
    is_dependent = diagonals[:, :-1].min(axis=1) < 100 * np.finfo(table.dtype).eps
    return np.where(is_dependent, np.inf, diagonals[:, -1] ** 2)


def best_of(x, y, subsets, **settings):
    return subsets[np.argmin(residual_sums(x, y, subsets, **settings))]


@subject()
def by_qr(x, y, size):
    return best_of(x, y, every(x.shape[1], size))


@subject()
def by_correlations_last_first(x, y, size):
    correlations, subsets = np.corrcoef(np.c_[x, y].T), every(x.shape[1], size)[::-1]
    blocks, with_y = correlations[subsets[:, :, None], subsets[:, None]], correlations[subsets, -1]
    if np.linalg.eigvalsh(blocks).min() < 1e-14:
        raise ValueError("some columns are dependent")
    gains = np.sum(np.linalg.solve(blocks, with_y[:, :, None])[:, :, 0] * with_y, axis=1)
    return subsets[np.argmax(gains)][::-1].tolist()


@subject(float32=True)
def in_float32(x, y, size):
    return by_qr(x.astype(np.float32), y.astype(np.float32), size)
