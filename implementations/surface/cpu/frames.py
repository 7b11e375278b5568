"""Exact areas in each frame of a trajectory. Nothing is carried from one frame to the next."""

from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from molgauge.implementations.compiling import kernel
from molgauge.implementations.surface.cpu import driver
from molgauge.implementations.surface.cpu.forest import Plot, measure_frames, plant
from molgauge.implementations.surface.cpu.workspace import Memory
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.arguments import validated_frames


def areas(frames: ArrayLike, radii: ArrayLike, probe: float, threads: int | None = None) -> Floats:
    """Return the areas `[f, n]` in Å², for centres `frames[f, n, 3]`, `radii[n]` and a probe radius in Å.

    Each row is, to the bit, what the kernel for one structure gives for that frame, on any number of `threads`.

    >>> areas([[[0, 0, 0], [1.5, 0, 0]], [[0, 0, 0], [9, 0, 0]]], [1.7, 1.7], 1.4).round(2).tolist()
    [[74.99, 74.99], [120.76, 120.76]]
    """
    centres, sizes, probe = validated_frames(frames, radii, probe)
    return measure_frames(
        centres,
        threads,
        lambda xyz, threads: driver.areas(xyz, sizes, probe, threads),
        partial(_measure_run, sizes + probe),
    )


@kernel
def _measure_run(grown: Floats, frames: Floats, memory: Memory, result: Floats, *arrays: Any) -> tuple[int, int]:
    plot = Plot(*arrays)
    for frame in range(len(frames)):
        spheres, atoms, nodes, boxes, leaves = plant(plot, frames[frame], grown)
        row = result[frame]
        _, wanted = driver.measure(spheres, atoms, nodes, boxes, leaves, memory, plot.lists, row, None, None, None)
        if wanted:
            return frame, wanted
    return len(frames), 0
