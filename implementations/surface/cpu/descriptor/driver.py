"""The loop over atoms, and its division among threads."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.implementations.compiling import kernel
from molgauge.implementations.memory import pointer
from molgauge.implementations.surface.cpu.descriptor.frames import NONE, describe, list_neighbours, neighbours_in
from molgauge.implementations.surface.cpu.driver import ATOMS_PER_THREAD, share_leaves
from molgauge.implementations.surface.cpu.neighbours import centre_of, find_neighbours, gather_candidates, nearby_leaves
from molgauge.implementations.surface.cpu.tree import START, STOP, Tree, build_tree
from molgauge.implementations.surface.cpu.workspace import Memory, capacity_of, workspace_in
from molgauge.implementations.threads import thread_count
from molgauge.reference.arrays import Floats
from molgauge.reference.surface.arguments import validated
from molgauge.reference.surface.descriptor import COLUMNS, MOST_NEIGHBOURS, validated_count


class Environments(NamedTuple):
    rows: Floats  # [n, most, 5]: the descriptors
    atoms: NDArray[np.int32]  # [n, most]: whose each row is, or -1
    counts: NDArray[np.int32]  # [n]: how many neighbours there are, kept or not


def descriptors(
    xyz: ArrayLike, radii: ArrayLike, probe: float, most: int = MOST_NEIGHBOURS, threads: int | None = None
) -> Floats:
    """Return `[n, most, 5]`: the rows of each atom's nearest neighbours, for `xyz[n, 3]`, `radii[n]` and a probe in Å.

    >>> descriptors([[0, 0, 0], [2, 0, 0]], [1.7, 1.5], 1.4, most=1)[0, 0, 3:].tolist()
    [0.5, 1.5]
    """
    return environments(xyz, radii, probe, most, threads).rows


def environments(
    xyz: ArrayLike, radii: ArrayLike, probe: float, most: int = MOST_NEIGHBOURS, threads: int | None = None
) -> Environments:
    """Return what `descriptors` does, with the atom behind each row and the number of each atom's neighbours."""
    centres, sizes, probe = validated(xyz, radii, probe)
    n, most = len(sizes), validated_count(most)
    threads = max(min(thread_count(threads), n // ATOMS_PER_THREAD), 1)
    found = Environments(np.zeros((n, most, COLUMNS)), np.full((n, most), NONE, np.int32), np.empty(n, np.int32))
    if n:
        tree, sizes = build_tree(centres, sizes, probe), sizes.copy()  # numba would compile anew for a read-only array
        share_leaves(
            tree,
            threads,
            lambda leaves, memory, lists: describe_leaves(*tree[:4], leaves, memory, lists, sizes, *found),
        )
    return found


@kernel
def describe_leaves(
    spheres: Floats,
    atoms: NDArray[np.int32],
    nodes: NDArray[np.int32],
    boxes: Floats,
    leaves: NDArray[np.int32],
    memory: Memory,
    lists: NDArray[np.int32],
    radii: Floats,
    rows: Floats,
    owners: NDArray[np.int32],
    counts: NDArray[np.int32],
) -> tuple[int, int]:
    """Describe the atoms in these leaves. Return how many leaves are done, and the capacity that the next one needs."""
    tree, work, found = Tree(spheres, atoms, nodes, boxes, leaves), workspace_in(memory), neighbours_in(memory)
    nearby, queue = pointer(lists, 0), pointer(lists, lists.shape[1])
    for done, leaf in enumerate(leaves):
        leaf_count, wanted = nearby_leaves(tree, leaf, nearby, queue)
        if wanted > capacity_of(memory):
            return done, wanted
        size, centre = gather_candidates(tree, leaf, nearby, leaf_count, work.candidates), centre_of(tree, leaf)
        for sphere in range(nodes[leaf, START], nodes[leaf, STOP]):
            atom, near = atoms[sphere], find_neighbours(tree, sphere, centre, work.candidates, size, work.chosen)
            counts[atom] = list_neighbours(tree, radii, sphere, work.chosen, near, found)
            if counts[atom]:
                describe(found, counts[atom], rows[atom], owners[atom])
    return len(leaves), 0
