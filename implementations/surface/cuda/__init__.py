"""Solvent-accessible surface area on a CUDA GPU: exact, with its gradient, or from points.

The formulas are those of `molgauge.implementations.surface.cpu`, and so is the code that evaluates them. Here each atom
has one thread, which keeps its caps in its own column of shared memory. No thread waits for another, and none reads
what another writes in the same launch, except through an atomic operation.

The steps, each a module with a few kernels:

    spheres     checks the input, and packs it
    grid        sorts the spheres into hashed cells
    neighbours  lists the spheres that reach each atom
    sieve       drops, in float32, the caps and circles that surely bound nothing
    arcs        finds the exposed arcs of the rest in float64, and sums them
    points      counts exposed points, in place of the last two

`batches` runs the last four on a part of the atoms at a time, and again in global memory on those that did not fit.
`launching` holds what all kernels share, and `driver` the public functions.
"""

# ruff: noqa: E402
import numpy as np

vars(np).setdefault("row_stack", np.vstack)  # NumPy 2.5 dropped this name, and numba-cuda cannot be imported without it

from molgauge.implementations.surface.cuda.driver import (
    areas,
    derivatives,
    frame_areas,
    frame_point_areas,
    gradient,
    point_areas,
)
from molgauge.implementations.surface.cuda.launching import release_memory

__all__ = ["areas", "derivatives", "frame_areas", "frame_point_areas", "gradient", "point_areas", "release_memory"]
