"""The devices that an implementation can run on, each with a test that says why it is absent, or nothing."""

import ctypes
import os
from collections.abc import Callable
from functools import cache

_NO_DRIVER = "in need of a CUDA GPU, and there is no NVIDIA driver here"


@cache
def _cuda_absence() -> str:
    if os.environ.get("NUMBA_ENABLE_CUDASIM") == "1":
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
