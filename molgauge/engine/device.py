"""Inside a worker: calls a function that works on a GPU, as if it worked on NumPy arrays.

Every law then applies as it stands. Each array has a mirror on the device with the same layout, and the mirror is
copied back after the call; a result stays on the device until the law reads it.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from numbers import Number
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from molgauge.declare.arguments import Args, with_arrays
from molgauge.declare.results import Parts, realised

NO_STREAM = -1


class DeviceFault(Exception):
    """A kernel went wrong, after which the process can no longer use the GPU. The message goes on from "it"."""


class Gpu:
    def __init__(self) -> None:
        # JAX would take most of the memory, and leave none to the other workers.
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        self._cuda = _cuda()
        self._cuda.synchronize()

    def mirrored(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return the function for NumPy arrays. Given the same array again, it is given the same device array."""
        mirrors: dict[int, _Mirror] = {}

        def sent(array: np.ndarray) -> Any:
            if id(array) not in mirrors:
                mirrors[id(array)] = _Mirror(array)
            return mirrors[id(array)].send()

        def call(*args: Any) -> Any:
            there = with_arrays(sent, args)
            self._cuda.synchronize()
            result = self._finished(function, there, lambda part: part)
            with_arrays(lambda array: mirrors[id(array)].fetch(), args)
            return result

        return call

    def time(self, function: Callable[..., Any], args: Args) -> tuple[float, float, Parts]:
        """Return the seconds for a call, those for moving its arrays there and its result back, and that result."""
        sending = time.perf_counter()
        there = with_arrays(lambda array: _Mirror(array).send(), args)
        self._cuda.synchronize()
        start = time.perf_counter()
        result = self._finished(function, there, realised)
        end = time.perf_counter()
        answer = realised(result)
        return end - start, start - sending + time.perf_counter() - end, answer

    def _finished(self, function: Callable[..., Any], args: Args, on_host: Callable[[Any], Any]) -> Any:
        """Call the function, and wait for the whole device, since it may have left work on any stream."""
        with self._watching_for_faults():
            result = _located(function(*args), on_host)
            self._cuda.synchronize()
        return result

    @contextmanager
    def _watching_for_faults(self) -> Iterator[None]:
        """Each library has its own exception for a fault. What tells one is that every later call fails too."""
        try:
            yield
        except Exception as error:
            try:
                self._cuda.synchronize()
            except Exception as fault:
                raise DeviceFault(f"caused a CUDA fault: {' '.join(str(fault).split())[:400]}") from error
            raise


@cache
def _cuda() -> Any:
    vars(np).setdefault("row_stack", np.vstack)  # which numba-cuda needs, and NumPy 2.5 dropped
    from numba import cuda  # which takes a second, so only a worker that needs it pays

    return cuda


class _Mirror:
    """A NumPy array, and a device array that is laid out in the same way."""

    def __init__(self, array: np.ndarray) -> None:
        last = sum((length - 1) * stride for length, stride in zip(array.shape, array.strides, strict=True))
        self._array = array  # so that its id is not used again
        # Even an empty array gets an address, since DLPack would say that one with none is on the host.
        length = last // array.itemsize + 1
        self._span = as_strided(array, (length,), (array.itemsize,)) if array.size else np.zeros(1, array.dtype)
        self._memory = _cuda().device_array(len(self._span), array.dtype)
        self._view = _view(self._memory, array)

    def send(self) -> Any:
        self._memory.copy_to_device(self._span)
        return self._view

    def fetch(self) -> None:
        self._span[:] = self._memory.copy_to_host()


def _view(memory: Any, like: np.ndarray) -> Any:
    if not hasattr(memory, "gpu_data"):  # the simulator's arrays wrap NumPy's, whose DLPack they pass on
        return type(memory)(as_strided(memory._ary, like.shape, like.strides))
    view = _exportable()(like.shape, like.strides, like.dtype, gpu_data=memory.gpu_data)
    view.memory = memory
    return view


@cache
def _exportable() -> type:
    """Return numba's device array with DLPack added."""
    from cuda.core.utils import StridedMemoryView
    from numba.cuda.cudadrv.devicearray import DeviceNDArray

    def exported(array: Any) -> Any:
        # The harness has waited for the device, so there is no stream to wait for.
        interface = array.__cuda_array_interface__ | {"data": array.memory.__cuda_array_interface__["data"]}
        described = SimpleNamespace(__cuda_array_interface__=interface, owner=array)
        return StridedMemoryView.from_cuda_array_interface(described, NO_STREAM)

    protocol = {
        "__dlpack__": lambda array, **terms: exported(array).__dlpack__(**terms),
        "__dlpack_device__": lambda array: exported(array).__dlpack_device__(),
    }
    return type("DeviceArray", (DeviceNDArray,), protocol)


class _OnDevice:
    """A result that is copied from the device each time that it is read."""

    def __init__(self, array: Any) -> None:
        self._array = array

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        array = self._array
        if hasattr(array, "get"):  # CuPy's, which alone may run backwards in memory
            return np.asarray(array.get(), dtype)
        view = array if hasattr(array, "__cuda_ndarray__") else _cuda().as_cuda_array(array)
        values = view.copy_to_host()
        _cuda().synchronize()  # an array that is bound to a stream is copied on it
        return np.asarray(values, dtype)


def _located(result: Any, on_host: Callable[[Any], Any]) -> Any:
    """Mark the parts of a result that are on the device, and apply `on_host` to the rest."""
    if isinstance(result, list | tuple) and not all(isinstance(part, Number) for part in result):
        return [_located(part, on_host) for part in result]
    if hasattr(result, "detach"):
        result = result.detach()
    if hasattr(result, "block_until_ready"):  # JAX may not yet have given the work to the device
        result.block_until_ready()
    there = hasattr(result, "__cuda_ndarray__") or hasattr(result, "__cuda_array_interface__")
    return _OnDevice(result) if there else on_host(result)
