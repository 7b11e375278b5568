"""Runs the steps on a part of the atoms at a time, which bounds the memory that their lists take.

An atom with more neighbours, caps or circles than there is room for only leaves a note. Such atoms are then done
again, by the same code, with tables in global memory that are as large as they need.
"""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numba import cuda

from molgauge.implementations.surface.cuda import arcs, points, sieve
from molgauge.implementations.surface.cuda.grid import Grid
from molgauge.implementations.surface.cuda.launching import WARP, Array, launch, scratch, sent
from molgauge.implementations.surface.cuda.neighbours import NOTHING, QUEUES, Batch, list_neighbours

BATCH = 2**18  # atoms: about eight times the threads that an H100 runs of these kernels at once
WIDTH = 160  # neighbours: enough for a protein with its hydrogens
CROWDED_SLOTS = 2**24  # neighbours in a batch of crowded atoms, at 52 bytes each

Step: TypeAlias = Callable[[Batch, bool], None]  # a batch with its lists filled, and whether its atoms are crowded


def measure_all(grid: Grid, outputs: arcs.Outputs) -> None:
    def step(batch: Batch, crowded: bool) -> None:
        if crowded:
            _launch_with_table(sieve.sift_crowded, sieve.FIELDS, np.float32, grid, batch)
            _launch_with_table(arcs.measure_crowded, arcs.FIELDS, np.float64, grid, batch, outputs)
        else:
            launch(sieve.sift, batch.size, grid, batch, block=WARP)
            launch(arcs.measure, batch.size, grid, batch, outputs, block=WARP)

    _for_all(grid, len(outputs.areas), step)


def sample_all(grid: Grid, patches: points.Patches, areas: Array) -> None:
    def step(batch: Batch, crowded: bool) -> None:
        if crowded:
            _launch_with_table(points.sample_crowded, sieve.FIELDS, np.float32, grid, batch, patches, areas)
        else:
            launch(points.sample, batch.size, grid, batch, patches, areas, block=WARP)

    _for_all(grid, len(areas), step)


def _for_all(grid: Grid, atoms: int, step: Step) -> None:
    """Run a step on every atom, and wait for the end."""
    threads = -(-min(atoms, BATCH) // WARP) * WARP
    batch = Batch(
        0,
        0,
        scratch("no places", (1,), np.int32),
        scratch("lists", (WIDTH, threads), np.int32),
        scratch("counts", (3, threads), np.int32),
        scratch("queues", (QUEUES, threads), np.int32),
        scratch("queued", (QUEUES,), np.int32),
        scratch("crowded", (atoms,), np.int32),
        sent("any crowded", np.zeros(1, np.int32)),
    )
    for first in range(0, atoms, BATCH):
        batch = batch._replace(first=first, size=min(BATCH, atoms - first))
        launch(list_neighbours, batch.size, grid, batch)
        step(batch, False)
    if batch.any_crowded.copy_to_host()[0]:
        for places, width in _crowds(batch.crowded.copy_to_host()):
            lists, counts, queues = (cuda.device_array((rows, len(places)), np.int32) for rows in (width, 3, QUEUES))
            batch = batch._replace(first=NOTHING, size=len(places), places=cuda.to_device(places))
            batch = batch._replace(lists=lists, counts=counts, queues=queues)
            launch(list_neighbours, batch.size, grid, batch, block=WARP)
            step(batch, True)


def _crowds(neighbours: np.ndarray) -> Iterator[tuple[np.ndarray, int]]:
    """Group the crowded atoms so that one huge list sets no other's width. Yield their places, and the width."""
    places = np.flatnonzero(neighbours).astype(np.int32)
    classes = np.frexp(neighbours[places])[1]  # lists within a factor of two
    for each in np.unique(classes):
        alike = places[classes == each]
        width = int(neighbours[alike].max())
        most = max(CROWDED_SLOTS // width, 1)
        for first in range(0, len(alike), most):
            yield alike[first : first + most], width


def _launch_with_table(kernel: Any, fields: int, dtype: type, grid: Grid, batch: Batch, *arguments: Any) -> None:
    table = cuda.device_array((fields, *batch.lists.shape), dtype)
    launch(kernel, batch.size, grid, batch, *arguments, table, block=WARP)
    cuda.synchronize()  # before the table is freed
