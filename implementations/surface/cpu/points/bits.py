"""A vector of int32 as a set, with one bit for each point of a *block*: 32 *patches* of as many points as lanes."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from molgauge.implementations.vectors import SINGLES, Lowering, VectorType, as_bits, call, suffix

PATCHES = 32
BLOCK = PATCHES * SINGLES
PATCH = np.uint16 if SINGLES == 16 else np.uint8  # the bits of one


@intrinsic
def size_of(typing: Any, bits: Any) -> Lowering:
    """Return how many bits are set."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        kind = ir.VectorType(ir.IntType(64), SINGLES // 2)
        counts = call(builder, f"llvm.ctpop.{suffix(kind)}", kind, builder.bitcast(values[0], kind))
        return call(builder, f"llvm.vector.reduce.add.{suffix(kind)}", kind.element, counts)

    return types.int64(bits), emit


@intrinsic
def occupied_patches(typing: Any, bits: Any) -> Lowering:
    """Return an integer with a bit for each patch in which any is set."""

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        kind = ir.VectorType(ir.IntType(SINGLES), PATCHES)
        return as_bits(builder, builder.icmp_unsigned("!=", builder.bitcast(values[0], kind), kind(None)))

    return types.int64(bits), emit


@intrinsic
def as_mask(typing: Any, patch: Any) -> Lowering:
    """Return a patch's bits as a mask."""
    kind = ir.VectorType(ir.IntType(1), SINGLES)
    return VectorType(types.boolean, SINGLES)(patch), lambda _, builder, __, values: builder.bitcast(*values, kind)


@intrinsic
def shifted(typing: Any, start: Any, index: Any) -> Lowering:
    """Return a pointer to `start[index]`."""
    return start(start, types.int64), lambda _, builder, __, values: builder.gep(values[0], [values[1]])
