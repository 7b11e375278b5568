"""The division of a trajectory among threads, and each frame's tree, grown without leaving compiled code."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from molgauge.implementations.compiling import step
from molgauge.implementations.surface.cpu.driver import ATOMS_PER_THREAD, FIRST_CAPACITY, TASKS_PER_THREAD
from molgauge.implementations.surface.cpu.tree import grow
from molgauge.implementations.surface.cpu.workspace import allocate
from molgauge.implementations.threads import share, thread_count
from molgauge.implementations.vectors import DOUBLES
from molgauge.reference.arrays import Floats

ATOMS_PER_TASK = 4000  # at most, in whole frames: the interpreter can be interrupted only between tasks
LARGE_FRAME = 20_000  # atoms: from here on, a frame is too long a task
FRAMES_PER_THREAD = 4  # with fewer, the threads would finish far apart


class Plot(NamedTuple):
    """Room for one tree after another: the arrays of a `Tree`, and lists of nodes for growing and searching it."""

    spheres: Floats
    atoms: NDArray[np.int32]
    nodes: NDArray[np.int32]
    boxes: Floats
    leaves: NDArray[np.int32]
    lists: NDArray[np.int32]


def measure_frames(
    frames: Floats,
    threads: int | None,
    measure_one: Callable[[Floats, int], Floats],
    measure_run: Callable[..., tuple[int, int]],
) -> Floats:
    """Return the areas [f, n], by sharing either the frames or each frame's atoms among the threads.

    `measure_one(xyz, threads)` returns one frame's areas. `measure_run(frames, memory, result, *plot)` fills in those
    of several, and returns how many are done, and the capacity that the next one needs.
    """
    result, threads = np.empty(frames.shape[:2]), thread_count(threads)
    if result.size == 0:
        return result
    count, atoms = frames.shape[:2]
    threads = max(min(threads, result.size // ATOMS_PER_THREAD), 1)
    uneven = count < FRAMES_PER_THREAD * threads and count % threads
    if atoms >= LARGE_FRAME or (uneven and atoms // ATOMS_PER_THREAD >= min(threads, 2 * count)):
        _share_large_frames(frames, threads, measure_one, result)
        return result

    frames = frames.view()
    frames.flags.writeable = False  # so that one compiled kernel serves a file mapped for reading too

    def work(tasks: Iterator[range]) -> None:
        memory, plot = allocate(FIRST_CAPACITY), _plot(atoms)
        for task in tasks:
            first = task.start
            while first < task.stop:
                done, wanted = measure_run(frames[first : task.stop], memory, result[first : task.stop], *plot)
                first += done
                if wanted:
                    memory = allocate(wanted + wanted // 2)

    run = max(ATOMS_PER_TASK // atoms, 1)
    if threads > 1:
        run = min(run, count // (TASKS_PER_THREAD * threads) + 1)
    share(work, (range(first, min(first + run, count)) for first in range(0, count, run)), min(threads, count))
    return result


def _share_large_frames(
    frames: Floats, threads: int, measure_one: Callable[[Floats, int], Floats], result: Floats
) -> None:
    """Give each thread as many whole frames as any other, and then all the threads to each frame that is left."""
    whole = len(frames) - len(frames) % threads

    def work(tasks: Iterator[int]) -> None:
        for frame in tasks:
            result[frame] = measure_one(frames[frame], 1)

    share(work, range(whole), threads if whole else 1)
    for frame in range(whole, len(frames)):
        result[frame] = measure_one(frames[frame], threads)


def _plot(n: int) -> Plot:
    return Plot(
        np.zeros((n + DOUBLES, 4)),
        np.empty(n, np.int32),
        np.empty((2 * n, 3), np.int32),
        np.empty((2 * n, 2, 4)),
        np.empty(n, np.int32),
        np.empty((2, 2 * n + 2), np.int32),
    )


@step
def plant(plot: Plot, xyz: Floats, grown: Floats) -> tuple:
    """Return the arrays of the `Tree` of one frame, for radii that include the probe."""
    spheres, atoms, nodes, boxes, leaves, lists = plot
    for atom in range(len(grown)):
        for axis in range(3):
            spheres[atom, axis] = xyz[atom, axis]
        spheres[atom, 3], atoms[atom] = grown[atom], atom
    _, leaf_count = grow(spheres, atoms, nodes, boxes, leaves, lists[0])
    return spheres, atoms, nodes, boxes, leaves[:leaf_count]
