"""Vectors and their loads and stores, against NumPy."""

import math

import numba
import numpy as np
import pytest

from molgauge.implementations.branchless import choose
from molgauge.implementations.memory import gather_columns, load, load_columns, pointer, store, store_chosen
from molgauge.implementations.vectors import (
    DOUBLES,
    SINGLES,
    count_true,
    lane_numbers,
    pick,
    rotate_left,
    rough_inverse_sqrt,
    spread,
)


def test_arithmetic_rounds_as_numpys_does():
    @numba.njit
    def compute(a, b, out):
        x, y, start = load(pointer(a, 0), 0), load(pointer(b, 0), 0), pointer(out, 0)
        store(start, 0, x * y - 1 / y)
        store(start, DOUBLES, math.copysign(math.sqrt(abs(x)), -y))
        store(start, 2 * DOUBLES, choose((x < y) & ~(x < 0), 2.0, max(x, y)))
        store(start, 3 * DOUBLES, min(spread(math.nan), y))

    (a, b), out = np.random.default_rng(0).normal(size=(2, DOUBLES)), np.empty((4, DOUBLES))
    compute(a, b, out)
    expected = a * b - 1 / b, np.copysign(np.sqrt(abs(a)), -b), np.where((a < b) & (a >= 0), 2, np.maximum(a, b)), b
    np.testing.assert_array_equal(out, expected)


def test_shifts_beyond_the_width_give_zero_and_rotations_wrap():
    @numba.njit
    def compute(places, out):
        store(pointer(out, 0), 0, 3 << load(pointer(places, 0), 0))
        store(pointer(out, 0), SINGLES, rotate_left(spread(np.int32(3)), load(pointer(places, 0), 0)))

    out = np.empty((2, SINGLES), np.int32)
    compute(np.resize(np.int32([0, 4, 31, 32, 33, -1]), SINGLES), out)
    assert out[:, :6].view(np.uint32).tolist() == [[3, 48, 2**31, 0, 0, 0], [3, 48, 2**31 + 1, 3, 6, 2**31 + 1]]


def test_rough_inverse_sqrt_keeps_to_its_bound():
    @numba.njit
    def compute(values):
        for k in range(0, len(values), SINGLES):
            store(pointer(values, k), 0, rough_inverse_sqrt(load(pointer(values, k), 0)))

    values = np.geomspace(1e-30, 1e30, 2**16, dtype=np.float32)
    expected = values.astype(float) ** -0.5
    compute(values)
    np.testing.assert_allclose(values, expected, rtol=4e-4)


@pytest.mark.parametrize(("dtype", "lanes"), [(np.float32, SINGLES), (np.float64, DOUBLES)])
def test_store_chosen_keeps_the_order(dtype, lanes):
    @numba.njit
    def keep_positive(values, out):
        count = 0
        for k in range(0, len(values), lanes):
            vector = load(pointer(values, 0), k)
            store_chosen(pointer(out, 0), count, vector, vector > 0)
            count += count_true(vector > 0)
        return count

    values = np.random.default_rng(1).normal(size=2**15).astype(dtype)
    out = np.empty_like(values)
    np.testing.assert_array_equal(out[: keep_positive(values, out)], values[values > 0])


def test_columns_and_picks():
    @numba.njit
    def compute(table, rows, out):
        following, listed = load_columns(pointer(table, 0), 3), gather_columns(pointer(table, 0), pointer(rows, 0), 1)
        backwards = pick(following, -1 - lane_numbers(np.int64))
        for k in range(4):
            store(pointer(out[0, k], 0), 0, following[k])
            store(pointer(out[1, k], 0), 0, listed[k])
            store(pointer(out[2, k], 0), 0, backwards[k])

    rng = np.random.default_rng(2)
    table, rows, out = (
        rng.normal(size=(20, 4)),
        rng.integers(20, size=DOUBLES + 1, dtype=np.int32),
        np.empty((3, 4, DOUBLES)),
    )
    compute(table, rows, out)
    following = table[3 : 3 + DOUBLES]
    np.testing.assert_array_equal(out, [following.T, table[rows[1:]].T, following[::-1].T])
