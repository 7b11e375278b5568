"""Operations that need a GPU instruction of their own."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import cuda
from numba.cuda import libdevice
from numba.extending import overload, register_jitable

from molgauge.implementations.double_double import Pair, exact_product


@register_jitable
def inverse_sqrt(value: Any) -> Any:
    """Return 1 / √value in float32, to a few units in the last place."""
    return np.float32(1.0) / np.float32(math.sqrt(value))


@overload(inverse_sqrt, target="cuda")
def _inverse_sqrt(value: Any) -> Callable[..., Any]:
    def approximate(value: Any) -> Any:
        return libdevice.rsqrtf(value)

    return approximate


@register_jitable
def count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & (bits - 1), count + 1
    return count


@overload(count_bits, target="cuda")
def _count_bits(bits: int) -> Callable[..., Any]:
    def count(bits: int) -> int:
        return cuda.popc(bits)

    return count


@overload(exact_product, target="cuda")
def _exact_product(a: Any, b: Any) -> Callable[..., Any]:
    """The GPU's compiler fuses products into sums, which would undo Dekker's splitting. It leaves `dmul_rn` alone."""

    def product(a: Any, b: Any) -> Pair:
        rounded = libdevice.dmul_rn(a, b)
        return rounded, cuda.fma(a, b, -rounded)

    return product
