"""Making and launching kernels, and the device memory that they work in."""

import os
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numba import config, cuda
from numba.extending import register_jitable

from molgauge.implementations.compiling import cache_folder
from molgauge.implementations.surface import cpu

Array: TypeAlias = Any  # on the device

WARP = 32  # the threads in a block, for a kernel with shared memory: small blocks waste least of it
BLOCK = 128  # for the others

_kept = threading.local()


def kernel(function: Callable[..., None]) -> Any:
    """Make a kernel, cached in the user's folder under a hash of all the source that it can draw on."""
    usual, folder = config.CACHE_DIR, _cache()
    config.CACHE_DIR = folder  # which numba reads now, and not when it compiles
    try:
        return cuda.jit(cache=bool(folder))(function)
    finally:
        config.CACHE_DIR = usual


@cache
def _cache() -> str:
    """Return a folder that can be written, or nothing."""
    with suppress(OSError, RuntimeError):  # the latter if the user has no home folder
        folder = cache_folder(Path(__file__)) / cache_folder(Path(cpu.__file__)).name
        folder.mkdir(parents=True, exist_ok=True)
        return str(folder) * os.access(folder, os.W_OK)
    return ""


def require_gpu() -> None:
    if getattr(cuda, "implementation", "") != "NVIDIA":
        raise RuntimeError('the CUDA kernels need an NVIDIA GPU and numba-cuda: pip install "numba-cuda[cu13]"')
    if not cuda.is_available():
        raise RuntimeError("the CUDA kernels need an NVIDIA GPU, and none is usable here")


def launch(compiled: Any, threads: int, *arguments: Any, block: int = BLOCK) -> None:
    """Queue a kernel on the default stream. Its last block may have threads to spare."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Grid size")  # numba's advice, that a small molecule cannot fill a GPU
        configured = compiled[-(-threads // block), block]
    configured(*arguments)


def scratch(name: str, shape: tuple[int, ...], dtype: type) -> Array:
    """Return an array with any contents. It is kept for this thread's next call, since allocating can take longer."""
    arrays, key = vars(_kept), (shape, cuda.get_current_device().uuid)
    if name not in arrays or arrays[name][0] != key:
        arrays.pop(name, None)
        arrays[name] = key, cuda.device_array(shape, dtype)
    return arrays[name][1]


def sent(name: str, values: np.ndarray) -> Array:
    array = scratch(name, values.shape, values.dtype.type)
    array.copy_to_device(values)
    return array


def release_memory() -> None:
    """Give up the device memory that this thread's last call worked in."""
    if vars(_kept):
        vars(_kept).clear()
        if not config.ENABLE_CUDASIM:  # numba would hold the last ten arrays back, to free them with later ones
            cuda.current_context().memory_manager.deallocations.clear()


@register_jitable
def whole(value: Any) -> Any:
    """Widen an integer to 64 bits, as compiled code does by itself and the simulator's NumPy numbers do not."""
    return np.int64(value)
