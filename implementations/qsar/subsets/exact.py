"""Fits by modified Gram–Schmidt, whose residuals are as accurate as QR's, and the best subsets that they have found."""

import math
from typing import NamedTuple

from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import Pointer, load, pointer, store
from molgauge.implementations.qsar.lanes import add_multiple, dot, total
from molgauge.implementations.vectors import DOUBLES, spread
from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.qsar.design import ROUNDING


class Table(NamedTuple):
    columns: Floats  # [m + 1, height]: each over its length before centring, and y last
    # [m + 1, height + largest size]: what is left of some columns, and then how much of each pivot was taken from them
    left: Floats
    listed: Indices  # [m + 1]: which columns those are


class Leaders(NamedTuple):
    subsets: Indices  # [size, member]
    bars: Floats  # [size]: the residual sum to beat; 0 if nothing can, or that size is not wanted
    tie: float  # residuals whose lengths differ by less are equally good


@step
def left_of(table: Table, place: int) -> Pointer:
    return pointer(table.left, place * table.left.shape[1])


@step
def square(table: Table, place: int) -> float:
    return dot(left_of(table, place), left_of(table, place), table.columns.shape[1])


@step
def is_independent(table: Table, place: int) -> bool:
    """Say whether more is left of a column than the rounding of the terms that were taken from it."""
    height = table.columns.shape[1]
    taken = pointer(table.left, place * table.left.shape[1] + height)
    return square(table, place) > ROUNDING**2 * (1 + dot(taken, taken, table.left.shape[1] - height))


@step
def eliminate(table: Table, pivot: int, count: int) -> None:
    """Take the pivot out of the rest of `count` columns, and out of y, which follows them."""
    height, along, inverse = table.columns.shape[1], left_of(table, pivot), 1 / square(table, pivot)
    along[height + pivot] = 1.0
    for place in range(pivot + 1, count + 1):
        column = left_of(table, place)
        add_multiple(column, -dot(column, along, height) * inverse, along, height + pivot + 1)


@kernel
def fit(table: Table, size: int, count: int) -> bool:
    """Fit y, and the rest of `count` listed columns, to the first `size`. Say whether those are independent."""
    height = table.columns.shape[1]
    table.listed[count] = len(table.columns) - 1
    for place in range(count + 1):
        source, column = pointer(table.columns, table.listed[place] * height), left_of(table, place)
        for k in range(0, table.left.shape[1], DOUBLES):
            store(column, k, load(source, k) if k < height else spread(0.0))
    for pivot in range(size):
        if not is_independent(table, pivot):
            return False
        eliminate(table, pivot, count)
    return True


@step
def offer(table: Table, leaders: Leaders, size: int, residual_sum: float) -> None:
    """Make the first `size` listed columns the leader, if they beat it."""
    if residual_sum < leaders.bars[size]:
        leaders.bars[size] = max(math.sqrt(residual_sum) - leaders.tie, 0.0) ** 2
        for member in range(size):
            leaders.subsets[size, member] = table.listed[member]


@kernel
def extend(table: Table, leaders: Leaders, fixed: int, size: int) -> int:
    """Add the most helpful column to the first `fixed` listed, up to `size` or the rank. Return the size reached."""
    count, height = len(table.columns) - 1, table.columns.shape[1]
    if not fit(table, fixed, count):
        return fixed
    y = left_of(table, count)
    for turn in range(fixed, size):
        best, least = -1, math.inf
        for place in range(turn, count):
            if is_independent(table, place):
                # Summed in full, since the square of y less the gain would cancel in a close fit.
                column, sums = left_of(table, place), spread(0.0)
                slope = dot(column, y, height) / square(table, place)
                for k in range(0, height, DOUBLES):
                    residuals = load(y, k) - slope * load(column, k)
                    sums += residuals * residuals
                if total(sums) < least:
                    best, least = place, total(sums)
        if best < 0:
            return turn
        table.listed[turn], table.listed[best] = table.listed[best], table.listed[turn]
        one, other = left_of(table, turn), left_of(table, best)
        for k in range(table.left.shape[1]):
            one[k], other[k] = other[k], one[k]
        eliminate(table, turn, count)
        offer(table, leaders, turn + 1, square(table, count))
    return size
