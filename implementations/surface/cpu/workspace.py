"""One thread's scratch memory: tables stored by column, each with room for `capacity` rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from molgauge.implementations.compiling import step
from molgauge.implementations.memory import Pointer, load, pointer, store, view
from molgauge.implementations.surface.cpu.geometry import Cap
from molgauge.implementations.vectors import DOUBLES, SINGLES

LINE = 64  # bytes in a cache line
PADDING = 2 * SINGLES  # rows that whole vectors may touch beyond the end of a table
WORDS = 34 + 4 * DOUBLES  # 32-bit words in one row of all the tables together


class Candidates(NamedTuple):
    """Spheres near a leaf, in float32, measured from its centre."""

    x: Pointer
    y: Pointer
    z: Pointer
    radius: Pointer
    sphere: Pointer  # int32: the place in the tree


class RoughCaps(NamedTuple):
    """Caps in float32."""

    x: Pointer
    y: Pointer
    z: Pointer
    cosine: Pointer
    sine: Pointer
    sphere: Pointer  # int32: the place in the tree


class Workspace(NamedTuple):
    candidates: Candidates
    caps: RoughCaps  # every neighbour's
    outer: RoughCaps  # those that lie inside no other
    hidden: RoughCaps  # of those, the ones whose circle is surely hidden
    visible: Pointer  # int32: the spheres of the rest
    exact: Cap  # their caps, as float64 columns
    starts: Pointer  # float64: for each of those caps, a vector of the keys at which it begins to cover other circles
    ends: Pointer


def allocate(capacity: int) -> NDArray[np.float32]:
    """Return memory for a workspace, aligned to cache lines."""
    words = LINE // 4
    rows = (-(-(capacity + PADDING) // words) | 1) * words  # an odd number of lines keeps columns in different sets
    memory = np.empty(WORDS * rows + words, np.float32)
    start = -memory.ctypes.data % LINE // 4
    return memory[start : start + WORDS * rows].reshape(WORDS, rows)


@step
def capacity_of(memory: NDArray[np.float32]) -> int:
    return memory.shape[1] - PADDING


@step
def workspace_in(memory: NDArray[np.float32]) -> Workspace:
    """Lay the tables out in memory from `allocate`."""
    m = memory
    return Workspace(
        Candidates(_singles(m, 0), _singles(m, 1), _singles(m, 2), _singles(m, 3), _integers(m, 4)),
        _rough_caps(m, 5),
        _rough_caps(m, 11),
        _rough_caps(m, 17),
        _integers(m, 23),
        Cap(_doubles(m, 24), _doubles(m, 26), _doubles(m, 28), _doubles(m, 30), _doubles(m, 32)),
        _doubles(m, 34),
        _doubles(m, 34 + 2 * DOUBLES),
    )


@step
def _rough_caps(m: NDArray[np.float32], k: int) -> RoughCaps:
    x, y, z = _singles(m, k), _singles(m, k + 1), _singles(m, k + 2)
    return RoughCaps(x, y, z, _singles(m, k + 3), _singles(m, k + 4), _integers(m, k + 5))


@step
def _singles(memory: NDArray[np.float32], column: int) -> Pointer:
    return pointer(memory, column * memory.shape[1])


@step
def _integers(memory: NDArray[np.float32], column: int) -> Pointer:
    return view(_singles(memory, column), np.int32)


@step
def _doubles(memory: NDArray[np.float32], column: int) -> Pointer:
    return view(_singles(memory, column), np.float64)


@step
def cap_at(caps: Cap, k: int) -> Cap:
    return Cap(caps.x[k], caps.y[k], caps.z[k], caps.cosine[k], caps.sine_squared[k])


@step
def load_caps(caps: Cap, k: int) -> Cap:
    return Cap(load(caps.x, k), load(caps.y, k), load(caps.z, k), load(caps.cosine, k), load(caps.sine_squared, k))


@step
def store_caps(caps: Cap, k: int, new: Cap) -> None:
    store(caps.x, k, new.x)
    store(caps.y, k, new.y)
    store(caps.z, k, new.z)
    store(caps.cosine, k, new.cosine)
    store(caps.sine_squared, k, new.sine_squared)
