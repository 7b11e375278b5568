"""Passes over the columns of a table: their ranges, whether they are valid, and autoscaling."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import Pointer, load, pointer, store
from molgauge.implementations.qsar.lanes import first_lanes, fused, load_where, padded, store_where
from molgauge.implementations.vectors import DOUBLES, any_true, spread
from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import whole_number
from molgauge.reference.qsar import design
from molgauge.reference.qsar.design import LARGEST_VALUE, ROUNDING, SMALLEST_SPREAD
from molgauge.reference.qsar.equation import Equation

BLOCK = 64  # rows


@step
def find_ranges(table: Pointer, rows: int, columns: int, lows: Pointer, highs: Pointer) -> bool:
    """Write each column's ends, and up to a vector more. Say whether `design.require_numbers` would pass."""
    sound = True
    for start in range(0, rows, BLOCK):
        for b in range(0, columns, DOUBLES):
            inside = first_lanes(columns - b)
            low, high = (load(lows, b), load(highs, b)) if start else (spread(math.inf), spread(-math.inf))
            numbers = first_lanes(DOUBLES)
            for row in range(start, min(start + BLOCK, rows)):
                values = load_where(table, row * columns + b, inside)
                low, high, numbers = min(values, low), max(values, high), numbers & (abs(values) <= LARGEST_VALUE)
            store(lows, b, low)
            store(highs, b, high)
            sound &= not any_true(~numbers)
    return sound


@step
def varies(low: float, high: float, intercept: bool) -> bool:
    """The opposite of `design.flat`."""
    size = max(-low, high)
    return (high - low if intercept else size) > max(ROUNDING * size, SMALLEST_SPREAD)


@kernel
def _centre(x: Floats, centred: Floats, sums: Floats) -> bool:
    """Write the centred columns, their means in `sums[0]` and their squared lengths in `sums[1]`, if they are valid."""
    (rows, columns), width = x.shape, sums.shape[1]
    table, means, squares, shifts = pointer(x, 0), pointer(sums, 0), pointer(sums, width), pointer(sums, 2 * width)
    sound = find_ranges(table, rows, columns, means, squares)
    for j in range(columns):
        sound &= varies(means[j], squares[j], True)
        means[j] = squares[j] = shifts[j] = 0.0
    # The mean is taken from the first row, which loses no digits to a distant origin.
    for start in range(0, rows, BLOCK):
        for b in range(0, columns, DOUBLES):
            inside, total = first_lanes(columns - b), spread(0.0)
            first = load_where(table, b, inside)
            for row in range(start, min(start + BLOCK, rows)):
                total += load_where(table, row * columns + b, inside) - first
            store(shifts, b, load(shifts, b) + total / rows)
    for start in range(0, rows, BLOCK):
        for b in range(0, columns, DOUBLES):
            inside, total = first_lanes(columns - b), spread(0.0)
            first, shift = load_where(table, b, inside), load(shifts, b)
            for row in range(start, min(start + BLOCK, rows)):
                values = load_where(table, row * columns + b, inside) - first - shift
                store_where(pointer(centred, 0), row * columns + b, values, inside)
                total = fused(values, values, total)
            store(means, b, first + shift)
            store(squares, b, load(squares, b) + total)
    return sound


class Centred(NamedTuple):
    """A valid table. `columns * scales` is autoscaled to unit length, but is never formed unless it must be."""

    x: Floats
    columns: Floats
    means: Floats
    scales: Floats
    y: Floats  # centred

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "Centred":
        columns, sums = np.empty_like(x), np.zeros((3, padded(x.shape[1])))
        if not (_centre(x, columns, sums) and np.abs(y).max() <= LARGEST_VALUE):
            design.validated_table(x, y)
        shifted = y - y[0]
        means, squares = sums[:2, : x.shape[1]]
        return cls(x, columns, means, 1 / np.sqrt(squares), shifted - shifted.sum() / len(y))

    @property
    def doubt(self) -> float:
        """A length under which the autoscaled columns' combination with unit weights might be their rounding alone."""
        offsets = self.means * self.scales
        return max(1e-8, 100 * ROUNDING * math.sqrt(len(offsets) + len(self.y) * (offsets @ offsets)))


def fitted(solve: Callable[[Centred, int], Floats], x: ArrayLike, y: ArrayLike, components: int) -> Equation:
    """Return the equation whose coefficients for the autoscaled columns `solve` finds."""
    x, y = design.shaped_table(x, y)
    table = Centred.of(x, y)
    if whole_number("components", components, 1) > min(len(x) - 1, x.shape[1]):
        design.require_rank(x, components)
    coef = solve(table, int(components)) * table.scales
    return Equation(coef, float(y[0] - table.y[0] - table.means @ coef))
