"""The steps in order, for one structure and for a trajectory."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import pointer
from molgauge.implementations.surface.cpu.driver import share_leaves
from molgauge.implementations.surface.cpu.forest import Plot, measure_frames, plant
from molgauge.implementations.surface.cpu.neighbours import centre_of, find_neighbours, gather_candidates, nearby_leaves
from molgauge.implementations.surface.cpu.points.batch import Batch, batch_in
from molgauge.implementations.surface.cpu.points.bits import shifted
from molgauge.implementations.surface.cpu.points.counting import count_exposed
from molgauge.implementations.surface.cpu.points.table import Table, table_of
from molgauge.implementations.surface.cpu.tree import START, STOP, Tree, build_tree
from molgauge.implementations.surface.cpu.workspace import Memory, capacity_of
from molgauge.implementations.threads import thread_count
from molgauge.implementations.vectors import DOUBLES
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.arguments import validated, validated_frames

ATOMS_PER_THREAD = 2500  # fewer do not repay starting one
PLANES_PER_BATCH = 512  # or a few more: they should stay in the fastest cache


def areas(xyz: ArrayLike, radii: ArrayLike, probe: float, points: int = 960, threads: int | None = None) -> Floats:
    """Return each atom's area in Å², from `points` on each, for centres `xyz[n, 3]`, `radii[n]` and a probe in Å.

    `threads` is the most to use: by default NUMBA_NUM_THREADS, or else one for each core. It never changes the result.

    >>> areas([[0, 0, 0], [1.5, 0, 0]], [1.7, 1.7], 1.4).sum().round().item()
    150.0
    """
    centres, sizes, probe = validated(xyz, radii, probe)
    return _areas(table_of(points), sizes, probe, centres, thread_count(threads))


def frame_areas(
    frames: ArrayLike, radii: ArrayLike, probe: float, points: int = 960, threads: int | None = None
) -> Floats:
    """Return what `areas` does for each of `frames[f, n, 3]`, as `[f, n]`."""
    centres, sizes, probe = validated_frames(frames, radii, probe)
    table = table_of(points)
    return measure_frames(
        centres, threads, partial(_areas, table, sizes, probe), partial(_count_run, tuple(table), sizes + probe)
    )


def _areas(table: Table, radii: Floats, probe: float, xyz: Floats, threads: int) -> Floats:
    threads, result = max(min(threads, len(radii) // ATOMS_PER_THREAD), 1), np.empty(len(radii))
    if len(radii) == 0:
        return result
    tree = build_tree(xyz, radii, probe)

    def measure(leaves: NDArray[np.int32], memory: Memory, lists: NDArray[np.int32]) -> tuple[int, int]:
        return _count(tuple(table), (*tree[:4], leaves), memory, lists, result)

    share_leaves(tree, threads, measure)
    return result


@kernel
def _count(fields: tuple, arrays: tuple, memory: Memory, lists: NDArray[np.int32], result: Floats) -> tuple[int, int]:
    """Measure the atoms in a tree's leaves. Return how many leaves are done, and the capacity that the next one needs.

    The table and the tree come as plain tuples, which numba types much sooner than named ones.
    """
    table, tree = Table(*fields), Tree(*arrays)
    spheres, atoms, nodes, _, leaves = tree
    work, nearby, queue = batch_in(memory), pointer(lists, 0), pointer(lists, lists.shape[1])
    for done in range(len(leaves)):
        leaf = leaves[done]
        leaf_count, wanted = nearby_leaves(tree, leaf, nearby, queue)
        if wanted > capacity_of(memory):
            return done, wanted
        size = gather_candidates(tree, leaf, nearby, leaf_count, work.candidates)
        first, stop = nodes[leaf, START], nodes[leaf, STOP]
        while first < stop:
            count = _list_neighbours(tree, leaf, first, work, size, capacity_of(memory))
            count_exposed(tree, first, count, table, work)
            for k in range(count):
                result[atoms[first + k]] = 4 * math.pi * spheres[first + k, 3] ** 2 * work.exposed[k] / table.size
            first += count
    return len(leaves), 0


@step
def _list_neighbours(tree: Tree, leaf: int, first: int, work: Batch, size: int, capacity: int) -> int:
    """List the neighbours of a leaf's spheres from `first` on, and return for how many spheres there was room."""
    centre, count, end = centre_of(tree, leaf), 0, 0
    room = min(capacity - size, PLANES_PER_BATCH)
    work.starts[0] = 0
    while end <= room and first + count < tree.nodes[leaf, STOP]:
        found = find_neighbours(tree, first + count, centre, work.candidates, size, shifted(work.neighbours, end))
        filling = -found & (DOUBLES - 1)
        work.concentric[count] = 1 + filling  # the sphere itself, so many times
        end += found + filling
        count += 1
        work.starts[count] = end
    return count


@kernel
def _count_run(
    fields: tuple, grown: Floats, frames: Floats, memory: Memory, result: Floats, *arrays: Any
) -> tuple[int, int]:
    plot = Plot(*arrays)
    for frame in range(len(frames)):
        _, wanted = _count(fields, plant(plot, frames[frame], grown), memory, plot.lists, result[frame])
        if wanted:
            return frame, wanted
    return len(frames), 0
