"""The devices that an implementation can run on, each with a test that says why it is absent, or nothing."""

import ctypes
import importlib.util
import os
from collections.abc import Callable
from functools import cache

_NO_DRIVER = "in need of a CUDA GPU, and there is no NVIDIA driver here"
BASELINES = ("cpu", "reference")  # the implementations over which a GPU's speed-up is given


def is_simulated() -> bool:
    return os.environ.get("NUMBA_ENABLE_CUDASIM") == "1"


def device_arrays_absence() -> str:
    if is_simulated() or importlib.util.find_spec("numba_cuda"):
        return ""
    return 'in need of numba-cuda, which is not installed: pip install "numba-cuda[cu13]"'


def gpu_name() -> str:
    """Name the GPU that workers use. There must be one."""
    if is_simulated():
        return "numba's simulator, not a GPU"
    driver, device, name = ctypes.CDLL("libcuda.so.1"), ctypes.c_int(0), ctypes.create_string_buffer(256)
    driver.cuDeviceGet(ctypes.byref(device), 0)
    driver.cuDeviceGetName(name, len(name), device)
    return name.value.decode(errors="replace")


@cache
def _cuda_absence() -> str:
    if is_simulated():
        return ""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return _NO_DRIVER
    count = ctypes.c_int(0)
    status = driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count))
    return "" if count.value else f"in need of a CUDA GPU, and the driver finds none (status {status})"


DEVICES: dict[str, Callable[[], str]] = {"cpu": lambda: "", "cuda": _cuda_absence}


def is_lost(device: str) -> bool:
    """Whether this machine was set up with the device, and no longer finds it."""
    return DEVICES[device]() not in ("", _NO_DRIVER) and os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1")
