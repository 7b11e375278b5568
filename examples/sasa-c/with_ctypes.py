"""The C kernel as a Python function."""

import ctypes
from pathlib import Path

import numpy as np

Doubles = np.ctypeslib.ndpointer(np.float64, flags="C_CONTIGUOUS")
library = ctypes.CDLL(Path(__file__).with_name("libsasa.so"))
library.sasa.argtypes = [ctypes.c_int64, Doubles, Doubles, ctypes.c_double, ctypes.c_int, Doubles]


def areas(xyz, radii, probe, points=960):
    # C sees only an address, so the type, the order and the lengths are settled here.
    xyz, radii = np.ascontiguousarray(xyz, np.float64), np.ascontiguousarray(radii, np.float64)
    result = np.empty(len(radii))
    if xyz.shape != (len(radii), 3) or library.sasa(len(radii), xyz, radii, probe, points, result):
        raise ValueError("xyz[n, 3], radii[n] and the probe must be finite, and no radius negative")
    return result
