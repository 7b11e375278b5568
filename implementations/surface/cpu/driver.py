"""The steps in order, and their division among threads."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import pointer, store
from molgauge.implementations.surface.cpu.arcs import Sums, drop_repeats, sum_arcs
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
from molgauge.implementations.surface.cpu.triples import scaled
from molgauge.implementations.surface.cpu.weighing import weigh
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
from molgauge.reference.surface.arguments import validated, validated_weights

ATOMS_PER_THREAD = 1000  # fewer do not repay starting one
LEAVES_PER_TASK = 32  # at most: the interpreter can be interrupted only between tasks
TASKS_PER_THREAD = 16  # at least, so that the threads finish together
FIRST_CAPACITY = 2000  # candidates for a leaf: enough for a protein's heavy atoms


class Derivatives(NamedTuple):
    """The areas, and the derivatives of their weighted sum Σ wᵢAᵢ."""

    areas: Floats  # [n]
    by_xyz: Floats  # [n, 3]: the gradient
    by_radii: Floats  # [n]; their sum is the derivative by the probe's radius


def areas(xyz: ArrayLike, radii: ArrayLike, probe: float, threads: int | None = None) -> Floats:
    """Return each atom's solvent-accessible area in Å², for centres `xyz[n, 3]`, `radii[n]` and a probe radius in Å.

    `threads` is the most to use: by default NUMBA_NUM_THREADS, or else one for each core. It never changes the result.

    >>> areas([[0, 0, 0], [1.5, 0, 0]], [1.7, 1.7], 1.4).sum().round(6).item()
    149.979633
    """
    centres, sizes, probe = validated(xyz, radii, probe)
    result = np.empty(len(sizes))
    _fill(centres, sizes, probe, threads, result, None, None, None)
    return result


def derivatives(
    xyz: ArrayLike, radii: ArrayLike, probe: float, weights: ArrayLike, threads: int | None = None
) -> Derivatives:
    """Return what `areas` does, and from the same pass the derivatives of Σ wᵢAᵢ for `weights[n]`.

    >>> derivatives([[0, 0, 0], [1.5, 0, 0]], [1.7, 1.7], 1.4, [1, 1]).by_xyz[:, 0].round(6).tolist()
    [-19.477874, 19.477874]
    """
    centres, sizes, probe = validated(xyz, radii, probe)
    found = Derivatives(np.empty(len(sizes)), np.empty((len(sizes), 3)), np.empty(len(sizes)))
    factors = validated_weights(weights, len(sizes))
    _fill(centres, sizes, probe, threads, found.areas, factors, found.by_xyz, found.by_radii)
    return found


def gradient(xyz: ArrayLike, radii: ArrayLike, probe: float, weights: ArrayLike, threads: int | None = None) -> Floats:
    """Return the gradient [n, 3] of Σ wᵢAᵢ by the centres."""
    return derivatives(xyz, radii, probe, weights, threads).by_xyz


def _fill(centres: Floats, sizes: Floats, probe: float, threads: int | None, *arrays: Any) -> None:
    """Measure every atom. `arrays` are the last four arguments of `measure`."""
    threads = max(min(thread_count(threads), len(sizes) // ATOMS_PER_THREAD), 1)
    if len(sizes) == 0:
        return
    tree = build_tree(centres, sizes, probe)
    share_leaves(tree, threads, lambda leaves, memory, lists: measure(*tree[:4], leaves, memory, lists, *arrays))


def share_leaves(tree: Tree, threads: int, attempt: Callable[..., tuple[int, int]]) -> None:
    """Call `attempt(leaves, memory, lists)` until every leaf is done, with as much memory as it asks for."""

    def work(tasks: Iterator[NDArray[np.int32]]) -> None:
        memory, lists = allocate(FIRST_CAPACITY), np.empty((2, len(tree.nodes) + 2), np.int32)
        for leaves in tasks:
            while len(leaves):
                done, wanted = attempt(leaves, memory, lists)
                leaves = leaves[done:]
                if wanted:
                    memory = allocate(wanted + wanted // 2)

    share(work, _tasks(tree.leaves, threads), threads)


def _tasks(leaves: NDArray[np.int32], threads: int) -> Iterator[NDArray[np.int32]]:
    size = LEAVES_PER_TASK if threads == 1 else min(LEAVES_PER_TASK, len(leaves) // (TASKS_PER_THREAD * threads) + 1)
    return (leaves[first : first + size] for first in range(0, len(leaves), size))


@kernel
def measure(
    spheres: Floats,
    atoms: NDArray[np.int32],
    nodes: NDArray[np.int32],
    boxes: Floats,
    leaves: NDArray[np.int32],
    memory: Memory,
    lists: NDArray[np.int32],
    result: Floats,
    weights: Any = None,
    by_xyz: Any = None,
    by_radii: Any = None,
) -> tuple[int, int]:
    """Measure the atoms in these leaves. Return how many leaves are done, and the capacity that the next one needs.

    Without weights, numba compiles a version of its own that has no code for derivatives.
    """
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
            atom, radius, sums = atoms[sphere], spheres[sphere, 3], _unit_sums(tree, sphere, work, count, weights)
            result[atom] = radius**2 * sums.area
            if weights is not None:
                by_xyz[atom, 0], by_xyz[atom, 1], by_xyz[atom, 2] = scaled(sums.by_centre, radius)
                by_radii[atom] = radius * (sums.by_radius + 2 * weights[atom] * sums.area)
    return len(leaves), 0


@step
def _unit_sums(tree: Tree, sphere: int, work: Workspace, count: int, weights: Floats | None) -> Sums:
    """Measure what the listed neighbours leave of a sphere, scaled to radius 1."""
    big_count = cut_caps(tree, sphere, work.caps, count, work.chosen)
    if big_count == BURIED or tree.spheres[sphere, 3] == 0:
        return _without_arcs(0.0)
    count = drop_inner_caps(work.caps, count, work.chosen, big_count, work.outer)
    if count == 0:
        return _without_arcs(4 * math.pi)
    hidden_count, listed = set_hidden_aside(work.outer, count, work.caps, work.chosen)
    if listed == 0:
        return _without_arcs(0.0)
    store(work.chosen, listed, spread(np.int32(sphere)))  # the last vector must name real spheres
    for k in range(0, listed, DOUBLES):
        store_caps(work.exact, k, exact_caps(tree, sphere, work.chosen, k))
    count = drop_repeats(work.exact, listed)
    if count == 0:
        return _without_arcs(0.0)
    if weights is None:
        return sum_arcs(work.exact, count, work.caps, hidden_count, work.intervals, None)
    weighing = weigh(tree, sphere, weights, work, listed, count)
    return sum_arcs(work.exact, count, work.caps, hidden_count, work.intervals, weighing)


@step
def _without_arcs(area: float) -> Sums:
    return Sums(area, (0.0, 0.0, 0.0), 0.0)
