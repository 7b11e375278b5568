"""The normal equations of [1, x, y], formed and solved in about 30 digits.

They square the condition number, so Filip's 5e9 leaves 11 digits. Three things make this quicker than QR in float64:

- A column that stays within a factor of 2 is shifted by its end, which is exact. No other is far from its mean.
- A sum of products starts from 4 |a| |b|, so that it stays within a factor of 2. Each step's change is then an exact
  difference, and one more fused product gives what the step lost: four operations in all.
- Elimination overwrites the lower triangle with the multiples of the earlier columns that each column has lost. So y's
  row ends as the coefficients, and every other row as the dependence that it would be, were its pivot zero.
"""

import math
from typing import NamedTuple

from molgauge.implementations.branchless import choose
from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.double_double import Pair, add, exact_sum, multiply
from molgauge.implementations.memory import Pointer, load, pointer, store
from molgauge.implementations.qsar.columns import BLOCK, find_ranges, varies
from molgauge.implementations.qsar.lanes import first_lanes, fused, load_where
from molgauge.implementations.vectors import DOUBLES, Vector, spread
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar.design import LARGEST_VALUE, ROUNDING

SOLVED, INVALID = -1, -2  # in place of the column that depends on the earlier ones
SPARE_ROWS = BLOCK + 4  # of the workspace


class Work(NamedTuple):
    high: Pointer  # [width, width]: the matrix
    low: Pointer  # what its rounding left out
    shifts: Pointer
    lengths: Pointer
    block: Pointer  # some rows of [1, x, y]
    width: int


@kernel
def solve(x: Floats, y: Floats, intercept: bool, memory: Floats, coef: Floats) -> tuple[int, float, float, float]:
    """Return the outcome, the intercept, and the explained and residual sums of squares.

    `memory[2 · width + SPARE_ROWS, width]` is zeros, with whole vectors for m + 2 columns. It begins with the matrix.
    """
    width, last = memory.shape[1], x.shape[1] + 1
    spare = 2 * width * width
    work = Work(
        pointer(memory, 0),
        pointer(memory, width * width),
        pointer(memory, spare),
        pointer(memory, spare + width),
        pointer(memory, spare + 2 * width),
        width,
    )
    if not _find_shifts(work, x, y, intercept, pointer(memory, spare + 4 * width)):
        return INVALID, 0.0, 0.0, 0.0
    for start in range(0, len(y), BLOCK):
        rows = min(BLOCK, len(y) - start)
        _fill_block(work, pointer(x, start * (last - 1)), pointer(y, start), rows, last, intercept)
        _add_products(work, rows, last)
    for j in range(1, last):
        shift = work.shifts[j]
        work.lengths[j] = math.sqrt(work.high[j * width + j] + shift * (2 * work.high[j] + len(y) * shift))
    explained = 0.0
    for pivot in range(0 if intercept else 1, last):
        row = pivot * width
        if pivot:
            if _is_dependent(work, pivot):
                return pivot - 1, 0.0, 0.0, 0.0
            explained += work.high[row + last] / work.high[row + pivot] * work.high[row + last]
        _eliminate(work, pivot, last)
    row = last * width
    constant = add((work.shifts[last], 0.0), (-work.high[row], -work.low[row])) if intercept else (0.0, 0.0)
    for j in range(1, last):
        coef[j - 1] = 0.0 - work.high[row + j]
        constant = add(constant, multiply(_entry(work, row + j), (work.shifts[j], 0.0)))
    return SOLVED, constant[0] + 0.0, explained, max(work.high[row + last], 0.0)


@step
def _entry(work: Work, place: int) -> Pair:
    return work.high[place], work.low[place]


@step
def _find_shifts(work: Work, x: Floats, y: Floats, intercept: bool, highs: Pointer) -> bool:
    """Say whether the values are numbers, and vary."""
    rows, columns = x.shape
    sound, low, high = find_ranges(pointer(x, 0), rows, columns, work.block, highs), y[0], y[0]
    for value in y:
        low, high, sound = min(low, value), max(high, value), sound & (abs(value) <= LARGEST_VALUE)
    work.block[columns], highs[columns] = low, high
    for j in range(columns + 1):
        low, high = work.block[j], highs[j]
        sound &= varies(low, high, intercept)
        work.shifts[j + 1] = low if intercept and (high <= 2 * low or low >= 2 * high) else 0.0
    return sound


@step
def _fill_block(work: Work, x: Pointer, y: Pointer, rows: int, last: int, intercept: bool) -> None:
    """Copy some rows, less the shifts, and find the length of each of their columns."""
    for b in range(0, last + 1, DOUBLES):
        is_x, is_one = first_lanes(last - b) & ~first_lanes(1 - b), first_lanes(1 - b)
        is_y, shifts = first_lanes(last + 1 - b) & ~first_lanes(last - b), load(work.shifts, b)
        shifts, squares = choose(is_one, spread(-1.0 * intercept), shifts), spread(0.0)
        for row in range(rows):
            values = choose(is_y, y[row], load_where(x, row * (last - 1) + b - 1, is_x)) - shifts
            store(work.block, row * work.width + b, values)
            squares = fused(values, values, squares)
        store(work.lengths, b, math.sqrt(squares))


@step
def _accumulated(sums: Pair, factor: float, values: Vector) -> Pair:
    high = fused(spread(factor), values, sums[0])
    return high, sums[1] + fused(spread(factor), values, sums[0] - high)


@step
def _add_products(work: Work, rows: int, last: int) -> None:
    """Add the block's products to the upper triangle, four rows of it at a time."""
    block, lengths, zero = work.block, work.lengths, spread(0.0)
    for b in range(0, last + 1, DOUBLES):
        bound = 4.0 * load(lengths, b)
        for a in range(0, min(b + DOUBLES, last + 1), 4):
            p, q = (bound * lengths[a], zero), (bound * lengths[a + 1], zero)
            r, s = (bound * lengths[a + 2], zero), (bound * lengths[a + 3], zero)
            for row in range(0, rows * work.width, work.width):
                values = load(block, row + b)
                p, q = _accumulated(p, block[row + a], values), _accumulated(q, block[row + a + 1], values)
                r, s = _accumulated(r, block[row + a + 2], values), _accumulated(s, block[row + a + 3], values)
            for k, (high, low) in enumerate((p, q, r, s)):
                _add_to(work, (a + k) * work.width + b, (high - bound * lengths[a + k], low))


@step
def _add_to(work: Work, place: int, values: Pair) -> None:
    high, low = add((load(work.high, place), load(work.low, place)), values)
    store(work.high, place, high)
    store(work.low, place, low)


@step
def _is_dependent(work: Work, pivot: int) -> bool:
    terms = work.lengths[pivot]
    for j in range(1, pivot):
        terms += abs(work.high[pivot * work.width + j]) * work.lengths[j]
    return not work.high[pivot * work.width + pivot] > (ROUNDING * terms) ** 2


@step
def _eliminate(work: Work, pivot: int, last: int) -> None:
    row = pivot * work.width
    divisor = _entry(work, row + pivot)
    rough = -1 / divisor[0]
    inverse = rough, rough * (fused(rough, divisor[0], 1.0) + rough * divisor[1])  # negated, after one Newton step
    for j in range(pivot + 1, last + 1):
        high, low = multiply(_entry(work, row + j), inverse)
        high, low = exact_sum(high, low)
        for b in range(0, last + 1, DOUBLES):
            if b < pivot or b + DOUBLES > j:
                values = load(work.high, row + b)
                product = high * values
                error = fused(spread(high), values, -product) + (low * values + high * load(work.low, row + b))
                _add_to(work, j * work.width + b, (product, error))
        work.high[j * work.width + pivot], work.low[j * work.width + pivot] = high, low
