"""The very normals of NumPy's default generator, bit for bit, and faster.

NumPy turns PCG64's words into normals by Marsaglia and Tsang's ziggurat. Here the generator's state stays in registers
instead of behind a function pointer, and the sign, which no CPU can predict, comes from a table instead of a branch.
"""

import math
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numba.np.random import _constants as ziggurat
from numpy.random import PCG64, Generator
from numpy.typing import NDArray

from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.vectors import Lowering, call
from molgauge.reference.arrays import Floats

Wide = tuple[np.uint64, np.uint64]  # 128 bits: the upper word, then the lower

MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645
# By a word's lowest nine bits: eight choose the layer, and one the sign.
WIDTHS = np.concatenate([ziggurat.wi_double, -ziggurat.wi_double])
INNER, HEIGHTS = ziggurat.ki_double.astype(np.int64), ziggurat.fi_double
TAIL, INVERSE_TAIL = ziggurat.ziggurat_nor_r, ziggurat.ziggurat_nor_inv_r


def fill_normals(rng: Generator, out: Floats) -> None:
    """Do what `rng.standard_normal(out=out)` does to the generator and to a contiguous array `out[n]`."""
    if type(rng.bit_generator) is PCG64 and matches_numpy():
        _fill_from(rng.bit_generator, out)
    else:
        rng.standard_normal(out=out)


@cache
def matches_numpy() -> bool:
    """Return whether this NumPy draws the normals that `_fill` does. It does not promise to keep its algorithm."""
    ours = np.empty(50_000)  # enough to reach the tail a dozen times
    _fill_from(PCG64(0), ours)
    return np.array_equal(ours, Generator(PCG64(0)).standard_normal(len(ours)))


def _fill_from(bits: PCG64, out: Floats) -> None:
    with bits.lock:
        state = bits.state
        words = np.array([*divmod(state["state"]["state"], 2**64), *divmod(state["state"]["inc"], 2**64)], np.uint64)
        _fill(words, out)
        state["state"]["state"] = int(words[0]) << 64 | int(words[1])
        bits.state = state


@kernel
def _fill(words: NDArray[np.uint64], out: Floats) -> None:
    state, increment, done = (words[0], words[1]), (words[2], words[3]), 0
    while done < len(out):
        state, word = _next_word(state, increment)
        layer, place = word & 0xFF, word >> 9 & (2**52 - 1)
        x = out[done] = place * WIDTHS[word & 0x1FF]
        if place < INNER[layer]:  # 98.5% of the time
            done += 1
        elif layer:
            state, uniform = _next_uniform(state, increment)
            done += (HEIGHTS[layer - 1] - HEIGHTS[layer]) * uniform + HEIGHTS[layer] < math.exp(-0.5 * x * x)
        else:
            state, x = _tail(state, increment)
            out[done] = -x if place >> 8 & 1 else x
            done += 1
    words[0], words[1] = state


@step
def _tail(state: Wide, increment: Wide) -> tuple[Wide, float]:
    while True:
        state, first = _next_uniform(state, increment)
        state, second = _next_uniform(state, increment)
        x, y = -INVERSE_TAIL * math.log1p(-first), -math.log1p(-second)
        if y + y > x * x:
            return state, TAIL + x


@step
def _next_uniform(state: Wide, increment: Wide) -> tuple[Wide, float]:
    state, word = _next_word(state, increment)
    return state, (word >> 11 & (2**53 - 1)) * 2.0**-53


@intrinsic
def _next_word(typing: Any, state: Any, increment: Any) -> Lowering:
    """Return PCG64's next state, and its output as an int64. numba has no integers of 128 bits, but LLVM does."""
    wide, word = ir.IntType(128), ir.IntType(64)

    def joined(builder: ir.IRBuilder, pair: ir.Value) -> ir.Value:
        high, low = (builder.zext(builder.extract_value(pair, k), wide) for k in (0, 1))
        return builder.or_(builder.shl(high, wide(64)), low)

    def emit(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        new = builder.add(builder.mul(joined(builder, values[0]), wide(MULTIPLIER)), joined(builder, values[1]))
        high, low = builder.trunc(builder.lshr(new, wide(64)), word), builder.trunc(new, word)
        mixed = builder.xor(high, low)
        output = call(builder, "llvm.fshr.i64", word, mixed, mixed, builder.lshr(high, word(58)))
        pair = context.make_tuple(builder, state, [high, low])
        return context.make_tuple(builder, signature.return_type, [pair, output])

    return types.Tuple([state, types.int64])(state, increment), emit
