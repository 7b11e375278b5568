"""Regressors that learn from the training rows alone, of several kinds."""

import numpy as np

from tests.subjects import subject


def scaled(x_train, x_test, by=None):
    by = x_train if by is None else by
    mean, deviation = by.mean(axis=0), by.std(axis=0)
    return [(x - mean) / np.where(deviation > 0, deviation, 1).astype(x.dtype) for x in (x_train, x_test)]


def unscaled_ridge(x_train, y_train, x_test):
    mean = x_train.mean(axis=0)
    x = x_train - mean
    coef = np.linalg.solve(x.T @ x + np.eye(len(mean), dtype=x.dtype), x.T @ (y_train - y_train.mean()))
    return (x_test - mean) @ coef + y_train.mean()


def squared_distances(a, b):
    return sum((a[:, None, j] - b[:, j]) ** 2 for j in range(a.shape[1]))


@subject()
def ridge(x_train, y_train, x_test):
    train, test = scaled(x_train, x_test)
    return unscaled_ridge(train, y_train, test)


@subject(float32=True)
def single_precision(x_train, y_train, x_test):
    train, test = (x.astype(np.float32) for x in scaled(x_train, x_test))
    return unscaled_ridge(train, y_train.astype(np.float32), test)


@subject()
def mean_as_a_list(x_train, y_train, x_test):
    return [float(y_train.mean())] * len(x_test)


@subject()
def nearest_neighbour(x_train, y_train, x_test):
    return y_train[squared_distances(*scaled(x_train, x_test)[::-1]).argmin(axis=1)]


@subject()
def kernel_ridge(x_train, y_train, x_test):
    train, test = scaled(x_train, x_test)
    weights = np.linalg.solve(np.exp(-squared_distances(train, train) / 8) + 1e-3 * np.eye(len(train)), y_train)
    return np.exp(-squared_distances(test, train) / 8) @ weights


@subject()
def seeded_bagging_in_chunks(x_train, y_train, x_test):
    samples = np.random.default_rng(1).integers(len(x_train), size=(3, len(x_train)))
    chunks = np.array_split(x_test, 1 + len(x_test) // 4096)
    return np.concatenate([sum(ridge(x_train[rows], y_train[rows], chunk) for rows in samples) / 3 for chunk in chunks])


@subject()
def refuses_a_singular_design(x_train, y_train, x_test):
    train, test = scaled(x_train, x_test)
    coef, _, rank, _ = np.linalg.lstsq(train, y_train - y_train.mean(), rcond=1e-10)
    if rank < train.shape[1]:
        raise ValueError("the columns are dependent")
    return test @ coef + y_train.mean()


@subject()
def gaussian_process(x_train, y_train, x_test):
    """Its weights are huge and cancel, so the batch changes its round-off."""
    (train, test), y = scaled(x_train[:200], x_test), y_train[:200]
    kernel = np.exp(-squared_distances(train, train) / (2 * train.shape[1])) + 1e-6 * np.eye(len(y))
    return (
        np.exp(-squared_distances(test, train) / (2 * train.shape[1])) @ np.linalg.solve(kernel, y - y.mean())
        + y.mean()
    )
