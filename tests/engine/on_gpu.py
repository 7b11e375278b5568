"""The harness on a real GPU, with each library that is installed. `scripts/measure_gpu.py` runs this file."""

import importlib.util

import numpy as np
import pytest

import molgauge
from molgauge import Implementation
from molgauge.engine.candidate import Candidate
from molgauge.engine.device import Gpu
from molgauge.engine.worker import Mishap
from tests.toy import toy

NUMBA = """
    import math
    from numba import cuda

    @cuda.jit
    def fill(xyz, factor, result):
        k = cuda.grid(1)
        if k < len(xyz):
            result[k + 2**40 * (factor == 3)] = factor * math.sqrt(xyz[k, 0] ** 2 + xyz[k, 1] ** 2 + xyz[k, 2] ** 2)

    def f(xyz, factor):
        result = cuda.device_array(len(xyz))
        fill[len(xyz) // 64 + 1, 64](xyz, factor, result)
        return result
"""
KERNELS = {
    "numba": NUMBA,
    "torch": """
        import torch

        side = torch.cuda.Stream()

        def f(xyz, factor):
            with torch.cuda.stream(side):
                torch.cuda._sleep(10**8 if factor == 2 else 0)  # cycles
                return factor * torch.from_dlpack(xyz).norm(dim=1)
    """,
    "cupy": """
        import cupy

        def f(xyz, factor):
            return factor * cupy.sqrt((cupy.from_dlpack(xyz) ** 2).sum(axis=1))
    """,
    "jax": """
        import jax

        jax.config.update("jax_enable_x64", True)

        def f(xyz, factor):
            return factor * jax.numpy.linalg.norm(jax.numpy.from_dlpack(xyz), axis=1)
    """,
}


def written_in(project, library):
    if not importlib.util.find_spec(library):
        pytest.skip(f"needs {library}")
    project.write("kernel.py", KERNELS[library])
    waive = {"memory-layout": "JAX takes no array with gaps"} if library == "jax" else {}
    return Implementation(library, "kernel.py:f", device="cuda", waive=waive)


@pytest.mark.parametrize("library", KERNELS)
def test_sound_kernel_passes(project, library):
    record = molgauge.check("toy", written_in(project, library), seed=0)
    assert record.passed, molgauge.summary(record)


@pytest.mark.parametrize(
    "array", [np.ones((4, 3)), np.ones((4, 3), order="F"), np.ones((4, 6))[:, ::2], np.ones((0, 3))]
)
def test_dlpack_describes_the_same_layout_on_the_gpu(array):
    from cuda.core.utils import StridedMemoryView

    views = []
    Gpu().mirrored(lambda there: views.append(StridedMemoryView.from_dlpack(there, 1)))(array)
    assert (views[0].is_device_accessible, views[0].shape, views[0].dtype) == (True, array.shape, array.dtype)
    assert not array.size or tuple(8 * step for step in views[0].strides) == array.strides


def test_work_left_on_another_stream_is_timed(project):
    xyz, _ = toy.example()
    with Candidate(toy, written_in(project, "torch"), 30) as candidate:
        _, timed = candidate.timed([(xyz, 2.0)] * 2)
    assert timed.seconds > 0.02  # no GPU runs at 5 GHz
    assert timed.result == pytest.approx(toy.reference(xyz, 2.0))


def test_worker_is_replaced_after_a_fault(project):
    xyz, _ = toy.example()
    with Candidate(toy, written_in(project, "numba"), 30) as candidate:
        with pytest.raises(Mishap, match="caused a CUDA fault"):
            candidate(xyz, 3.0)
        assert candidate(xyz, 1.0) == pytest.approx(toy.reference(xyz, 1.0))


def test_released_memory_goes_back_to_the_driver_at_once():
    from molgauge.implementations.surface.cuda import areas, launching, release_memory

    for _ in range(2):  # numba's queue could be empty once by chance
        areas([[0, 0, 0]], [1.7], 1.4)
        release_memory()
        assert len(launching.cuda.current_context().memory_manager.deallocations) == 0


def test_our_kernel_takes_a_tensor_and_torch_takes_its_result():
    torch = pytest.importorskip("torch")
    xyz = torch.tensor([[0, 0, 0], [1.5, 0, 0]], device="cuda")
    areas = torch.as_tensor(molgauge.get("sasa", "cuda")(xyz, [1.7, 1.7], 1.4), device="cuda")
    assert areas.sum().item() == pytest.approx(149.979633)
