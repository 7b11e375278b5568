"""Solvent-accessible surface area in each frame, by molgauge's kernel for one structure. Replace it with your own."""

import numpy as np

import molgauge


def areas(frames: np.ndarray, radii: np.ndarray, probe: float) -> np.ndarray:
    """Return the areas `[f, n]` in Å², for centres `frames[f, n, 3]`, `radii[n]` and a probe radius, all in Å."""
    one_frame, result = molgauge.get("sasa", "cpu"), np.empty(frames.shape[:2])
    for index, xyz in enumerate(frames):
        result[index] = one_frame(xyz, radii, probe)
    return result
