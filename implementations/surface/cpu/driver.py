"""The steps in order, and their division among threads."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import pointer, store
from molgauge.implementations.surface.cpu.arcs import drop_repeats, exposed_area
from molgauge.implementations.surface.cpu.neighbours import (
    BURIED,
    centre_of,
    cut_caps,
    exact_caps,
    find_neighbours,
    gather_candidates,
    nearby_leaves,
)
from molgauge.implementations.surface.cpu.sieve import drop_inner_caps, set_hidden_aside
from molgauge.implementations.surface.cpu.tree import START, STOP, Tree, build_tree
from molgauge.implementations.surface.cpu.workspace import (
    Memory,
    Workspace,
    allocate,
    capacity_of,
    store_caps,
    workspace_in,
)
from molgauge.implementations.threads import share, thread_count
from molgauge.implementations.vectors import DOUBLES, spread
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.arguments import validated

ATOMS_PER_THREAD = 1000  # fewer do not repay starting one
LEAVES_PER_TASK = 32  # at most: the interpreter can be interrupted only between tasks
TASKS_PER_THREAD = 16  # at least, so that the threads finish together
FIRST_CAPACITY = 2000  # candidates for a leaf: enough for a protein's heavy atoms


def areas(xyz: ArrayLike, radii: ArrayLike, probe: float, threads: int | None = None) -> Floats:
    """Return each atom's solvent-accessible area in Å², for centres `xyz[n, 3]`, `radii[n]` and a probe radius in Å.

    `threads` is the most to use: by default NUMBA_NUM_THREADS, or else one for each core. It never changes the result.

    >>> areas([[0, 0, 0], [1.5, 0, 0]], [1.7, 1.7], 1.4).sum().round(6).item()
    149.979633
    """
    centres, sizes, probe = validated(xyz, radii, probe)
    threads = max(min(thread_count(threads), len(sizes) // ATOMS_PER_THREAD), 1)
    result = np.empty(len(sizes))
    if len(sizes) == 0:
        return result
    tree = build_tree(centres, sizes, probe)

    def work(tasks: Iterator[NDArray[np.int32]]) -> None:
        memory, lists = allocate(FIRST_CAPACITY), np.empty((2, len(tree.nodes) + 2), np.int32)
        for leaves in tasks:
            while len(leaves):
                done, wanted = _measure(tree.spheres, tree.atoms, tree.nodes, tree.boxes, leaves, memory, lists, result)
                leaves = leaves[done:]
                if wanted:
                    memory = allocate(wanted + wanted // 2)

    share(work, _tasks(tree.leaves, threads), threads)
    return result


def _tasks(leaves: NDArray[np.int32], threads: int) -> Iterator[NDArray[np.int32]]:
    size = LEAVES_PER_TASK if threads == 1 else min(LEAVES_PER_TASK, len(leaves) // (TASKS_PER_THREAD * threads) + 1)
    return (leaves[first : first + size] for first in range(0, len(leaves), size))


@kernel
def _measure(
    spheres: Floats,
    atoms: NDArray[np.int32],
    nodes: NDArray[np.int32],
    boxes: Floats,
    leaves: NDArray[np.int32],
    memory: Memory,
    lists: NDArray[np.int32],
    result: Floats,
) -> tuple[int, int]:
    """Measure the atoms in these leaves. Return how many leaves are done, and the capacity that the next one needs."""
    tree, work = Tree(spheres, atoms, nodes, boxes, leaves), workspace_in(memory)
    nearby, queue = pointer(lists, 0), pointer(lists, lists.shape[1])
    for done in range(len(leaves)):
        leaf = leaves[done]
        leaf_count, wanted = nearby_leaves(tree, leaf, nearby, queue)
        if wanted > capacity_of(memory):
            return done, wanted
        size = gather_candidates(tree, leaf, nearby, leaf_count, work.candidates)
        centre = centre_of(tree, leaf)
        for sphere in range(nodes[leaf, START], nodes[leaf, STOP]):
            count = find_neighbours(tree, sphere, centre, work.candidates, size, work.caps.sphere)
            result[atoms[sphere]] = spheres[sphere, 3] ** 2 * _unit_area(tree, sphere, work, count)
    return len(leaves), 0


@step
def _unit_area(tree: Tree, sphere: int, work: Workspace, count: int) -> float:
    """Return the area that the listed neighbours leave of a sphere, scaled to radius 1."""
    big_count = cut_caps(tree, sphere, work.caps, count, work.chosen)
    if big_count == BURIED or tree.spheres[sphere, 3] == 0:
        return 0.0
    count = drop_inner_caps(work.caps, count, work.chosen, big_count, work.outer)
    if count == 0:
        return 4 * math.pi
    hidden_count, count = set_hidden_aside(work.outer, count, work.caps, work.chosen)
    if count == 0:
        return 0.0
    store(work.chosen, count, spread(np.int32(sphere)))  # the last vector must name real spheres
    for k in range(0, count, DOUBLES):
        store_caps(work.exact, k, exact_caps(tree, sphere, work.chosen, k))
    count = drop_repeats(work.exact, count)
    return exposed_area(work.exact, count, work.caps, hidden_count, work.intervals) if count else 0.0
