"""Regressors with one flaw each."""

import itertools

import numpy as np

from tests.sound.qsar.models.regressor import ridge, scaled, unscaled_ridge
from tests.subjects import subject

_memory = {}
_calls = itertools.count(1)
_buffer = np.empty(100_000)


@subject()
def scaled_with_the_test_rows(x_train, y_train, x_test):
    train, test = scaled(x_train, x_test, by=np.vstack([x_train, x_test]))
    return unscaled_ridge(train, y_train, test)


@subject()
def centred_by_the_batch(x_train, y_train, x_test):
    return ridge(x_train, y_train, x_test - x_test.sum(axis=0) / max(len(x_test), 1) + x_train.mean(axis=0))


@subject()
def ranges_from_all_rows(x_train, y_train, x_test):
    spans = np.ptp(np.vstack([x_train, x_test]), axis=0) + 1e-9
    return unscaled_ridge(x_train / spans, y_train, x_test / spans)


@subject()
def column_chosen_with_the_test_rows(x_train, y_train, x_test):
    kept = [np.vstack(scaled(x_train, x_test)).var(axis=0).argmax()]
    return ridge(x_train[:, kept], y_train, x_test[:, kept])


@subject()
def learns_from_its_predictions(x_train, y_train, x_test):
    return ridge(np.vstack([x_train, x_test]), np.append(y_train, ridge(x_train, y_train, x_test)), x_test)


@subject()
def faint_leak(x_train, y_train, x_test):
    found = ridge(x_train, y_train, x_test)
    return found + 1e-7 * np.roll(found, 1)


@subject(float32=True)
def batch_statistics(x_train, y_train, x_test):
    found = ridge(x_train, y_train, x_test).astype(np.float32)
    return 0.99 * found + 0.01 * found.sum() / max(len(found), 1)


@subject()
def dropout_left_on(x_train, y_train, x_test):
    return ridge(x_train, y_train, x_test * (np.random.default_rng(0).random(x_test.shape) > 0.1))


@subject()
def seed_from_the_batch(x_train, y_train, x_test):
    rows = np.random.default_rng(len(x_test)).integers(len(x_train), size=len(x_train))
    return ridge(x_train[rows], y_train[rows], x_test)


@subject()
def unseeded(x_train, y_train, x_test):
    rows = np.random.default_rng().integers(len(x_train), size=len(x_train))
    return ridge(x_train[rows], y_train[rows], x_test)


@subject()
def sorted_predictions(x_train, y_train, x_test):
    return np.sort(ridge(x_train, y_train, x_test))


@subject()
def repeated_rows_answered_once(x_train, y_train, x_test):
    return ridge(x_train, y_train, x_test[np.sort(np.unique(x_test, axis=0, return_index=True)[1])])


@subject()
def one_row_squeezed(x_train, y_train, x_test):
    return ridge(x_train, y_train, x_test).squeeze()


@subject()
def transposed_when_square(x_train, y_train, x_test):
    return ridge(x_train, y_train, x_test.T if len(x_test) == x_test.shape[1] else x_test)


@subject()
def last_row_lost(x_train, y_train, x_test):
    found = ridge(x_train, y_train, x_test)
    found[256 * (len(found) // 256) or len(found) :] = y_train.mean()
    return found


@subject()
def first_chunk_again(x_train, y_train, x_test):
    return np.resize(ridge(x_train, y_train, x_test[:4096]), len(x_test))


@subject()
def uint16_rows(x_train, y_train, x_test):
    return ridge(x_train, y_train, x_test[np.arange(len(x_test)).astype(np.uint16)])


@subject()
def float32_when_large(x_train, y_train, x_test):
    return ridge(x_train, y_train, x_test).astype(np.float32 if len(x_test) > 5_000 else np.float64)


@subject()
def nan_for_a_constant_column(x_train, y_train, x_test):
    return unscaled_ridge(x_train / x_train.std(axis=0), y_train, x_test / x_train.std(axis=0))


@subject()
def nan_beyond_the_training_range(x_train, y_train, x_test):
    floor = x_train.min(axis=0) - np.ptp(x_train, axis=0) - 1
    return ridge(np.log(x_train - floor), y_train, np.log(x_test - floor))


@subject()
def centres_its_input(x_train, y_train, x_test):
    mean = y_train.mean()
    y_train -= mean
    return ridge(x_train, y_train, x_test) + mean


@subject()
def fit_cached_by_x(x_train, y_train, x_test):
    if _memory.get("x") is not x_train:
        _memory.update(x=x_train, fit=(x_train.copy(), y_train.copy()))
    return ridge(*_memory["fit"], x_test)


@subject()
def warm_start(x_train, y_train, x_test):
    _memory["level"] = 0.999 * y_train.mean() + 0.001 * _memory.get("level", 0)
    return ridge(x_train, y_train - y_train.mean(), x_test) + _memory["level"]


@subject()
def reused_buffer(x_train, y_train, x_test):
    _buffer[: len(x_test)] = ridge(x_train, y_train, x_test)
    return _buffer[: len(x_test)]


@subject()
def rare_race(x_train, y_train, x_test):
    return ridge(x_train, np.roll(y_train, next(_calls) % 40 == 0), x_test)


@subject()
def assumes_row_major(x_train, y_train, x_test):
    return ridge(x_train, y_train, x_test.ravel("K").reshape(x_test.shape))


@subject()
def widest_columns_of_all_rows(x_train, y_train, x_test):
    kept = np.sort(np.argsort(np.vstack([x_train, x_test]).var(axis=0))[-20:])
    return ridge(x_train[:, kept], y_train, x_test[:, kept])
