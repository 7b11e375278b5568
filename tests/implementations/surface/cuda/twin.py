"""The CUDA kernels, compiled for the CPU, so that the whole check can run on them with no GPU.

The simulator interprets Python, and can afford only tiny inputs. But no thread of these kernels waits for another, so
running them one after another is a legal schedule. This does so, in a new random order for every launch, with numba's
types and with bounds checked. Shared memory and new device arrays begin as garbage. The host's side of each call still
goes through the simulator.

Importing it installs it, in a process with NUMBA_ENABLE_CUDASIM=1 and NUMBA_BOUNDSCHECK=1.
"""

import sys
import types

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic

from molgauge.implementations.surface import cuda as kernels
from molgauge.implementations.surface.cuda import *  # noqa: F403 - so that `twin:areas` can be a target
from tests.implementations.surface.cuda.simulated import unwrapped

# isort: split
from numba import cuda  # after the kernels, which make it work with NumPy 2.5

rng = np.random.default_rng(0)
THREAD = np.zeros(1, np.int64)
SHARED = np.empty(48 * 1024, np.uint8)  # the most that a block can declare


@intrinsic
def pointer_to(typing, address):
    return numba.types.voidptr(address), lambda context, builder, _, args: builder.inttoptr(args[0], cgutils.voidptr_t)


THREAD_AT, SHARED_AT = THREAD.ctypes.data, SHARED.ctypes.data


@numba.njit
def thread_number():
    return numba.carray(pointer_to(THREAD_AT), 1, np.int64)


@numba.njit
def grid(dimensions):
    return thread_number()[0]


@numba.njit
def shared_array(shape, dtype):
    array = numba.carray(pointer_to(SHARED_AT), shape, dtype)
    array[:, :, grid(1) % shape[2]] = np.nan
    return array


@numba.njit
def atomic_add(array, index, value):
    array[index] += value
    return array[index] - value


@numba.njit
def atomic_max(array, index, value):
    array[index] = max(array[index], value)


def module(name, **contents):
    made = types.ModuleType(name)
    vars(made).update(contents)
    return made


def garbage(shape, dtype=np.float64):
    return cuda.to_device(np.full(shape, np.nan if np.dtype(dtype).kind == "f" else 2**30, dtype))


class Kernel:
    def __init__(self, function):
        # A GPU fuses products into sums, so this does too, wherever the source allows it.
        one = numba.njit(error_model="numpy", fastmath={"contract"})(function)

        @numba.njit
        def run(order, arguments):
            for thread in order:
                thread_number()[0] = thread
                one(*arguments)

        self._run = run

    def __getitem__(self, configuration):
        blocks, threads = configuration
        assert 0 < blocks < 2**31 and 0 < threads <= 1024
        return lambda *arguments: self._run(rng.permutation(blocks * threads), tuple(map(unwrapped, arguments)))


def install():
    stand_in = module(
        "stand_in",
        __getattr__=lambda name: getattr(cuda, name),
        device_array=garbage,
        grid=grid,
        shared=module("shared", array=shared_array),
        atomic=module("atomic", add=atomic_add, max=atomic_max),
    )
    twins = {}
    for name, part in list(sys.modules.items()):
        if name.startswith(kernels.__name__):
            for key, value in list(vars(part).items()):
                if value is cuda:
                    setattr(part, key, stand_in)
                elif hasattr(value, "py_func"):
                    setattr(part, key, twins.setdefault(value.py_func, Kernel(value.py_func)))


install()
