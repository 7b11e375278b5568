"""Compiles the kernels for an H100, which needs NVIDIA's compilers but no GPU.

`record` runs in the simulator, and notes each kernel's argument types. `compiled` runs without it, and builds each one
as a launch would: to PTX, and on to machine code, where the assembler reports its registers and spills.
"""

import importlib
import pickle
import re
import sys
import types
from unittest import mock

import numba
import numpy as np

from molgauge.implementations.surface import cuda as kernels
from molgauge.implementations.surface.cuda import batches, points, sieve
from tests.implementations.surface.cuda.simulated import unwrapped

# isort: split
from numba import cuda  # after the kernels, which make it work with NumPy 2.5

H100 = (9, 0)


def record():
    from numba.cuda.simulator.kernel import FakeCUDAKernel

    def launch(kernel, *arguments):
        launched[kernel.__module__, kernel.__name__, tuple(numba.typeof(unwrapped(each)) for each in arguments)] = None
        run(kernel, *arguments)

    launched, run = {}, FakeCUDAKernel.__call__
    xyz, radii = np.eye(3), np.ones(3)
    with mock.patch.object(FakeCUDAKernel, "__call__", launch), mock.patch.object(batches, "WIDTH", 1):
        kernels.areas(xyz, radii, 1.4)
        kernels.gradient(xyz, radii, 1.4, radii)
        kernels.frame_point_areas([xyz, xyz], radii, 1.4)
        kernels.areas(cuda.to_device(np.ones((3, 6), np.float32))[:, ::2], radii, 1.4)
    return list(launched)


def compiled(launched):
    from cuda.core import Linker, LinkerOptions, ObjectCode
    from numba.cuda import dispatcher
    from numba.cuda.cudadrv import devices

    found = {"kernels": [], "float32 steps": {}}
    context = types.SimpleNamespace(device=types.SimpleNamespace(compute_capability=H100))
    with (
        mock.patch.object(dispatcher, "get_current_device", lambda: context.device),
        mock.patch.object(devices, "get_context", lambda: context),
    ):
        for module, name, signature in launched:
            function = getattr(importlib.import_module(module), name)
            library = dispatcher._Kernel(function.py_func, signature, **function.targetoptions).library
            options = LinkerOptions(arch="sm_90", link_time_optimization=True, verbose=True, ptxas_options="-v")
            linker = Linker(ObjectCode.from_ltoir(library.get_ltoir(H100)), options=options)
            linker.link("cubin")
            found["kernels"].append({"name": name, "ptx": library.get_asm_str(H100), **usage(linker.get_info_log())})
        for function, signature in float32_steps():
            found["float32 steps"][function.__name__] = cuda.compile_ptx(function, signature, device=True, cc=H100)[0]
    return found


def usage(log):
    numbers = {
        "registers": r"Used (\d+) registers",
        "stack": r"(\d+) bytes stack",
        "spills": r"(\d+) bytes spill stores",
    }
    numbers["shared"] = r"(\d+) bytes smem"
    return {key: max(map(int, re.findall(text, log)), default=None) for key, text in numbers.items()}


def float32_steps():
    single, whole, caps = numba.float32, numba.int64, numba.float32[:, :, ::1]
    lists, triple = numba.int32[:, ::1], numba.types.UniTuple(numba.float32, 3)
    return [
        (sieve.drop_nested, (caps, whole, lists, whole, whole, triple, single, single)),
        (sieve.is_hidden, (caps, whole, whole, whole)),
        (points.count_exposed, (numba.typeof(points.patches_of(100)), caps, whole, whole)),
    ]


if __name__ == "__main__":
    pickle.dump(compiled(pickle.load(sys.stdin.buffer)) if sys.argv[1] == "compile" else record(), sys.stdout.buffer)
