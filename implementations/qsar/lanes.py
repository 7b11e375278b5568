"""What the regression kernels add to the vectors: a fused product, masked moves, sums, and padded rows."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from molgauge.implementations.compiling import step
from molgauge.implementations.memory import Pointer, load, store
from molgauge.implementations.vectors import (
    DOUBLES,
    INT,
    Lowering,
    Vector,
    call,
    full_width,
    lane_numbers,
    shuffle,
    spread,
    suffix,
)
from molgauge.reference.arrays import Floats

LINE = 8  # float64 in a cache line


@intrinsic
def fused(typing: Any, a: Any, b: Any, c: Any) -> Lowering:
    """Return a · b + c, rounded once, for three numbers or three vectors."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = values[0].type
        return call(builder, f"llvm.fma.{'f64' if a == types.float64 else suffix(kind)}", kind, *values)

    return a(a, a, a), emit


@intrinsic
def load_where(typing: Any, start: Any, index: Any, mask: Any) -> Lowering:
    """Return the vector at `start[index]`, with zeros in the lanes outside the mask, whose memory is not touched."""
    vector = full_width(start.dtype)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = context.get_value_type(vector)
        place = builder.bitcast(builder.gep(values[0], [values[1]]), kind.as_pointer())
        return call(builder, f"llvm.masked.load.{suffix(kind)}.p0", kind, place, INT(8), values[2], kind(None))

    return vector(start, types.int64, mask), emit


@intrinsic
def store_where(typing: Any, start: Any, index: Any, vector: Any, mask: Any) -> Lowering:
    """Write the lanes within the mask at `start[index]`, each in its own place."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        kind = values[2].type
        place = builder.bitcast(builder.gep(values[0], [values[1]]), kind.as_pointer())
        call(builder, f"llvm.masked.store.{suffix(kind)}.p0", ir.VoidType(), values[2], place, INT(8), values[3])

    return types.none(start, types.int64, vector, mask), emit


@step
def first_lanes(count: int) -> Vector:
    """Return the mask of the first `count` lanes, which may be more than there are."""
    return lane_numbers(np.int64) < count


@intrinsic
def total(typing: Any, vector: Any) -> Lowering:
    """Return the sum of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (lanes,) = values
        while half := lanes.type.count // 2:
            lanes = builder.fadd(*(shuffle(builder, lanes, lanes, range(start, start + half)) for start in (0, half)))
        return builder.extract_element(lanes, INT(0))

    return vector.dtype(vector), emit


@step
def dot(a: Pointer, b: Pointer, count: int) -> float:
    """Multiply two rows that are padded with zeros."""
    sums = spread(0.0)
    for k in range(0, count, DOUBLES):
        sums = fused(load(a, k), load(b, k), sums)
    return total(sums)


@step
def add_multiple(row: Pointer, factor: float, other: Pointer, count: int) -> None:
    factors: Vector = spread(factor)
    for k in range(0, count, DOUBLES):
        store(row, k, fused(factors, load(other, k), load(row, k)))


def padded(count: int) -> int:
    return -(-count // LINE) * LINE


def aligned(rows: int, width: int) -> Floats:
    """Return zeros, in rows that begin on cache lines if `width` is padded."""
    memory = np.zeros(rows * width + LINE)
    start = -memory.ctypes.data // 8 % LINE
    return memory[start : start + rows * width].reshape(rows, width)
