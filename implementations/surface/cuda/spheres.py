"""From a caller's arrays, on the host or the device and in any layout, to one checked table of spheres."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import cuda
from numba.extending import register_jitable
from numpy.typing import ArrayLike

from molgauge.implementations.surface.cuda.launching import Array, kernel, launch, scratch, sent
from molgauge.reference.surface.arguments import LARGEST_LENGTH, LARGEST_WEIGHT

RADIUS = 3  # a column, after x, y and z
SMALLEST_BOUND = LARGEST_LENGTH * 2.0**-41  # Å. With finer cells, a coordinate could not say which one it is in
LEVELS = 44  # halvings from the largest radius with its probe to that bound, and one to spare
INVALID, LARGEST, FIRST_LEVEL = 0, 1, 2  # places in the survey
CUDA_IN_DLPACK = 2


class Spheres(NamedTuple):
    table: Array  # [atoms, 4]: x, y, z, and the radius with the probe
    structures: Array  # int32 [atoms]: which frame or molecule each is in
    bounds: Array  # [layers], falling. A sphere belongs to the last layer whose bound is not below its radius


def is_on_device(array: Any) -> bool:
    return hasattr(array, "__cuda_ndarray__") or hasattr(array, "__cuda_array_interface__")


def viewed(name: str, array: Any) -> Array:
    """Return numba's view of a device array, or anything else in float64 on the host."""
    if not is_on_device(array):
        return np.asarray(array, dtype=np.float64, order="C")
    if hasattr(array, "__cuda_ndarray__"):
        view = array
    else:
        kind, number = array.__dlpack_device__() if hasattr(array, "__dlpack_device__") else (None, None)
        if kind == CUDA_IN_DLPACK and number != (current := cuda.get_current_device().id):
            raise ValueError(f"{name} is on GPU {number}, but the current GPU is {current}")
        view = cuda.as_cuda_array(array)
    if view.dtype not in (np.float64, np.float32):
        raise ValueError(f"{name} is {view.dtype}; on the device it must be float64 or float32")
    return view


def on_host(array: Array) -> np.ndarray:
    if not is_on_device(array):
        return array
    values = array.copy_to_host()
    cuda.synchronize()  # an array that is bound to a stream is copied on it
    return values


def starts_of(sizes: ArrayLike, atoms: int) -> np.ndarray:
    """Return where each structure begins, or raise a ValueError that names the cause."""
    counts = np.asarray(sizes)
    if counts.ndim != 1 or (counts.size and (counts.dtype.kind not in "iu" or counts.min() < 0)):
        raise ValueError("sizes must be a list of whole numbers from 0 up: the atoms in each structure")
    if counts.sum() != atoms:
        raise ValueError(f"sizes add up to {counts.sum()}, but xyz has {atoms} atoms")
    return (np.cumsum(counts) - counts).astype(np.int64)


def pack(
    xyz: Array, radii: Array, probe: float, weights: Array | None, starts: np.ndarray, reject: Callable[[], Any]
) -> tuple[Spheres, Array]:
    """Return the spheres, and a copy of any weights. If a value is out of range, call `reject`, which must raise."""
    atoms = xyz.size // 3
    table, structures = scratch("table", (atoms, 4), np.float64), scratch("structures", (atoms,), np.int32)
    survey = sent("survey", np.zeros(FIRST_LEVEL + LEVELS))
    xyz, radii = _resident("xyz", xyz), _resident("radii", radii)
    launch(_pack, atoms, xyz, radii, probe, sent("starts", starts), table, structures, survey)
    launch(_find_levels, len(radii), table, len(radii), survey)
    packed = None if weights is None else scratch("packed weights", (atoms,), np.float64)
    if weights is not None:
        launch(_pack_weights, atoms, _resident("weights", weights), packed, survey)
    found = survey.copy_to_host()
    if found[INVALID]:
        reject()
        raise ValueError("the input changed during the call")
    bounds = found[LARGEST] * 0.5 ** np.flatnonzero(found[FIRST_LEVEL:])
    return Spheres(table, structures, sent("bounds", bounds)), packed


def _resident(name: str, array: Array) -> Array:
    return array if is_on_device(array) else sent(name, array)


@cuda.jit  # not cached: it has a version for each layout, and two processes can muddle numba's index of them
def _pack(
    xyz: Array, radii: Array, probe: float, starts: Array, table: Array, structures: Array, survey: Array
) -> None:
    atom = cuda.grid(1)
    if atom >= len(table):
        return
    frame, row = divmod(atom, len(radii))
    radius = np.float64(radii[row])
    valid = 0.0 <= radius <= LARGEST_LENGTH
    for axis in range(3):
        if xyz.ndim == 2:  # noqa: SIM108 - numba prunes a statement by its array's type
            value = np.float64(xyz[row, axis])
        else:
            value = np.float64(xyz[frame, row, axis])
        table[atom, axis] = value
        valid &= abs(value) <= LARGEST_LENGTH
    table[atom, RADIUS] = radius + probe
    structures[atom] = _last_not_above(starts, atom)
    if not valid:
        cuda.atomic.max(survey, INVALID, 1.0)
    elif frame == 0:
        cuda.atomic.max(survey, LARGEST, radius + probe)


@register_jitable
def _last_not_above(rising: Array, value: int) -> int:
    low, high = 0, len(rising)
    while high - low > 1:
        middle = (low + high) >> 1
        if rising[middle] <= value:
            low = middle
        else:
            high = middle
    return low


@kernel
def _find_levels(table: Array, count: int, survey: Array) -> None:
    """Mark, for each radius, how often the largest can be halved and still bound it."""
    atom = cuda.grid(1)
    if atom >= count:
        return
    level, bound = 0, survey[LARGEST]
    while table[atom, RADIUS] <= 0.5 * bound and bound > SMALLEST_BOUND:
        level, bound = level + 1, 0.5 * bound
    cuda.atomic.max(survey, FIRST_LEVEL + level, 1.0)


@cuda.jit
def _pack_weights(weights: Array, packed: Array, survey: Array) -> None:
    atom = cuda.grid(1)
    if atom >= len(packed):
        return
    packed[atom] = weights[atom]
    if not abs(packed[atom]) <= LARGEST_WEIGHT:
        cuda.atomic.max(survey, INVALID, 1.0)
