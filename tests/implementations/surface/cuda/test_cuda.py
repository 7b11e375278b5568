"""What can be known of the CUDA kernels without a GPU. Each witness needs a process of its own."""

import importlib.util
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import molgauge
from molgauge.declare.devices import DEVICES

HERE, PACKAGE = Path(__file__).parent, "tests.implementations.surface.cuda"
SIMULATED = {"NUMBA_ENABLE_CUDASIM": "1"}
SHARED_IN_MULTIPROCESSOR, RESERVED_FOR_BLOCK = 228 * 1024, 1024  # bytes, on an H100

needs_numba_cuda = pytest.mark.skipif(not importlib.util.find_spec("numba_cuda"), reason="needs the extra `cuda`")
needs_no_gpu = pytest.mark.skipif(not DEVICES["cuda"](), reason="there is a GPU")


def python(*arguments, variables=(), given=None):
    environment = os.environ | dict(variables)
    done = subprocess.run(
        [sys.executable, *arguments], cwd=HERE.parents[3], env=environment, input=given, capture_output=True
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")[-6000:]
    return done.stdout


@needs_no_gpu
@pytest.mark.parametrize("method", ["sasa", "sasa-frames", "sasa-gradient"])
def test_asking_for_cuda_with_no_gpu_says_so(method):
    with pytest.raises(molgauge.UsageError, match="cuda is in need of a CUDA GPU"):
        molgauge.get(method, "cuda")
    record = molgauge.check(method, "cuda")
    assert (record.exit_status, "CUDA GPU" in record.implementations[0]["reason"]) == (2, True)


@needs_no_gpu
def test_calling_a_kernel_with_no_gpu_says_so():
    from molgauge.implementations.surface import cuda

    with pytest.raises(RuntimeError, match="need an NVIDIA GPU"):
        cuda.areas([[0, 0, 0]], [1.7], 1.4)


@pytest.mark.slow
@needs_numba_cuda
@pytest.mark.parametrize(
    "entry", ["import molgauge.implementations.surface.cuda", "from molgauge.engine import device; device._cuda()"]
)
def test_numba_cuda_is_imported_with_a_numpy_that_lacks_row_stack(entry):
    python("-c", f"import numba.np.arrayobj, numpy; vars(numpy).pop('row_stack', None); {entry}")


def test_sieve_sets_only_bins_that_are_covered_and_nearly_all_of_those():
    from molgauge.implementations.surface.cuda.sieve import covered_bins

    angles = (np.arange(32)[:, None] + np.linspace(0, 1, 17)) * 2 * np.pi / 32
    claimed = covered = 0
    for a, b, c in np.random.default_rng(0).uniform(-1, 1, (3000, 3)).astype(np.float32):
        bits = covered_bins(a, b, c)
        chosen = (bits | bits >> 32) >> np.arange(32) & 1 == 1
        truly = np.all(a * np.cos(angles) + b * np.sin(angles) > c, axis=1)
        assert not np.any(chosen & ~truly)
        claimed, covered = claimed + chosen.sum(), covered + truly.sum()
    assert claimed > 0.9 * covered


@pytest.mark.slow
@needs_numba_cuda
def test_in_the_simulator():
    python("-m", "pytest", "-q", str(HERE / "in_simulator.py"), variables=SIMULATED)


@pytest.mark.slow
@needs_numba_cuda
def test_on_the_twin():
    files = str(HERE / "on_device.py"), str(HERE / "on_twin.py")
    only_for_a_gpu = "not thousands_of_neighbours"  # a GPU does its 2,100 crowded atoms at once
    variables = SIMULATED | {"NUMBA_BOUNDSCHECK": "1"}
    python("-m", "pytest", "-q", "-p", f"{PACKAGE}.twin", "-k", only_for_a_gpu, *files, variables=variables)


@pytest.mark.slow
@needs_numba_cuda
def test_compiled_for_an_h100():
    launched = python("-m", f"{PACKAGE}.compiling", "record", variables=SIMULATED)
    found = pickle.loads(python("-m", f"{PACKAGE}.compiling", "compile", given=launched))
    kernels = {each["name"]: each for each in found["kernels"]}
    source = "".join(path.read_text() for path in (HERE.parents[3] / "implementations/surface/cuda").glob("*.py"))
    assert set(kernels) == set(re.findall(r"^@(?:kernel|cuda\.jit).*\ndef (\w+)", source, re.M))

    for each in found["kernels"]:
        assert ".target sm_90" in each["ptx"]
        assert (each["name"], each["stack"], each["spills"]) == (each["name"], 0, 0)
        assert not re.search(r"\.local|\bcall\b|\bbar(rier)?\.", each["ptx"]), each["name"]
    for name in "sift", "measure", "sample":
        assert "ld.shared" in kernels[name]["ptx"]
        assert not re.search(r"\s(ld|st)\.[fbsu]\d", kernels[name]["ptx"]), "an access of no known address space"
        assert SHARED_IN_MULTIPROCESSOR // (kernels[name]["shared"] + RESERVED_FOR_BLOCK) >= 6
    for name, ptx in found["float32 steps"].items():
        assert (name, ".f32" in ptx, ".f64" in ptx) == (name, True, False)

    # If the GPU's own version of a function did not compile, numba would quietly take the CPU's.
    assert all(instruction in kernels["sift"]["ptx"] for instruction in ("rsqrt.approx", "popc"))
    for name in "measure", "measure_crowded":
        assert "mul.rn.f64" in kernels[name]["ptx"]
        assert "0d41A0000002000000" not in kernels[name]["ptx"], "Dekker's splitting constant"
