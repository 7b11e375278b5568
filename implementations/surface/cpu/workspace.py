"""One thread's scratch memory: tables stored by column, each with room for `capacity` rows."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from molgauge.implementations.compiling import step
from molgauge.implementations.memory import Pointer, load, pointer, store, view
from molgauge.implementations.surface.cpu.geometry import Cap
from molgauge.implementations.vectors import SINGLES

Memory: TypeAlias = NDArray[np.float32]  # [columns, rows]; a float64 column takes two
LINE = 16  # float32 in a cache line
PADDING = 2 * SINGLES  # rows that whole vectors may touch beyond the end of a table
COLUMNS = 30 + 3 * SINGLES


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


class Intervals(NamedTuple):
    """Pairs of keys on a vector of circles. Each column has room for a whole vector for each cap."""

    start: Pointer
    end: Pointer
    circle: Pointer  # int64: the circle's lane


class Workspace(NamedTuple):
    candidates: Candidates
    caps: RoughCaps  # every neighbour's, and later those whose circles are hidden
    outer: RoughCaps  # those that lie inside no other
    chosen: Pointer  # int32: a list that one step hands to the next
    exact: Cap  # in float64 columns, the caps whose circles may show
    intervals: Intervals
    contrasts: Pointer  # float64: one for each of the exact caps, if a gradient is wanted


def allocate(capacity: int) -> Memory:
    """Return memory for a workspace, aligned to cache lines."""
    rows = ((capacity + PADDING) // LINE + 1 | 1) * LINE  # an odd number of lines keeps the columns in different sets
    memory = np.empty(COLUMNS * rows + LINE, np.float32)
    start = -memory.ctypes.data // memory.itemsize % LINE
    return memory[start : start + COLUMNS * rows].reshape(COLUMNS, rows)


@step
def capacity_of(memory: Memory) -> int:
    return memory.shape[1] - PADDING


@step
def workspace_in(m: Memory) -> Workspace:
    """Lay the tables out in memory from `allocate`."""
    return Workspace(
        Candidates(singles(m, 0), singles(m, 1), singles(m, 2), singles(m, 3), integers(m, 4)),
        RoughCaps(singles(m, 5), singles(m, 6), singles(m, 7), singles(m, 8), singles(m, 9), integers(m, 10)),
        RoughCaps(singles(m, 11), singles(m, 12), singles(m, 13), singles(m, 14), singles(m, 15), integers(m, 16)),
        integers(m, 17),
        Cap(doubles(m, 18), doubles(m, 20), doubles(m, 22), doubles(m, 24), doubles(m, 26)),
        Intervals(doubles(m, 28), doubles(m, 28 + SINGLES), view(doubles(m, 28 + 2 * SINGLES), np.int64)),
        doubles(m, 28 + 3 * SINGLES),
    )


@step
def singles(memory: Memory, column: int) -> Pointer:
    return pointer(memory, column * memory.shape[1])


@step
def integers(memory: Memory, column: int) -> Pointer:
    return view(singles(memory, column), np.int32)


@step
def doubles(memory: Memory, column: int) -> Pointer:
    return view(singles(memory, column), np.float64)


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
