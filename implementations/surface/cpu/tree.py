"""A k-d tree of spheres, whose size and speed do not depend on the empty space between them.

Each node is cut through the middle of its longest side. The radius counts as a fourth side, which soon sets a huge
sphere apart from the small ones.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import load_row, pointer, store
from molgauge.implementations.vectors import DOUBLES
from molgauge.reference.arrays import Floats

LEAF_SIZE = 64
LOW, HIGH = 0, 1  # the corners of a box
START, STOP, CHILD = 0, 1, 2  # the fields of a node


class Tree(NamedTuple):
    spheres: Floats  # [n + padding, 4]: x, y, z and radius with the probe, in the order of the leaves
    atoms: NDArray[np.int32]  # [n]: each sphere's place in the input
    nodes: NDArray[np.int32]  # [m, 3]: a range of spheres, and the first of two children, or 0 in a leaf
    boxes: Floats  # [m, 2, 4]: the least and greatest of each column of those spheres
    leaves: NDArray[np.int32]


def build_tree(xyz: Floats, radii: Floats, probe: float) -> Tree:
    """Return the tree of one sphere or more."""
    n = len(radii)
    spheres = np.empty((n + DOUBLES, 4))
    spheres[:n, :3] = xyz
    np.add(radii, probe, out=spheres[:n, 3])
    spheres[n:] = 0.0
    # These sizes are the worst case. The pages that are never written cost nothing.
    nodes, boxes = np.empty((2 * n, 3), np.int32), np.empty((2 * n, 2, 4))
    tree = Tree(spheres, np.arange(n, dtype=np.int32), nodes, boxes, np.empty(n, np.int32))
    node_count, leaf_count = grow(*tree, np.empty(n, np.int32))
    return tree._replace(nodes=nodes[:node_count], boxes=boxes[:node_count], leaves=tree.leaves[:leaf_count])


@kernel
def grow(
    spheres: Floats,
    atoms: NDArray[np.int32],
    nodes: NDArray[np.int32],
    boxes: Floats,
    leaves: NDArray[np.int32],
    stack: NDArray[np.int32],
) -> tuple[int, int]:
    tree = Tree(spheres, atoms, nodes, boxes, leaves)
    _enclose(tree, 0, 0, len(atoms))
    stack[0] = 0
    depth, node_count, leaf_count = 1, 1, 0
    while depth:
        depth -= 1
        node = stack[depth]
        start, stop = nodes[node, START], nodes[node, STOP]
        if stop - start <= LEAF_SIZE:
            leaves[leaf_count] = node
            leaf_count += 1
            continue
        middle = _partition(tree, node)
        nodes[node, CHILD] = node_count
        _enclose(tree, node_count, start, middle)
        _enclose(tree, node_count + 1, middle, stop)
        stack[depth], stack[depth + 1] = node_count + 1, node_count
        depth += 2
        node_count += 2
    return node_count, leaf_count


@step
def _enclose(tree: Tree, node: int, start: int, stop: int) -> None:
    """Make a leaf of a range of spheres."""
    spheres = pointer(tree.spheres, 0)
    low = high = load_row(spheres, 4 * start)
    for k in range(start + 1, stop):
        sphere = load_row(spheres, 4 * k)
        low, high = min(low, sphere), max(high, sphere)
    box = pointer(tree.boxes, 8 * node)
    store(box, 4 * LOW, low)
    store(box, 4 * HIGH, high)
    tree.nodes[node, START], tree.nodes[node, STOP], tree.nodes[node, CHILD] = start, stop, 0


@step
def _partition(tree: Tree, node: int) -> int:
    """Put the node's spheres in order about its middle, and return where the upper ones begin."""
    boxes, start, stop = tree.boxes, tree.nodes[node, START], tree.nodes[node, STOP]
    axis, longest = 0, 0.0
    for side in range(4):
        length = boxes[node, HIGH, side] - boxes[node, LOW, side]
        if length > longest:
            axis, longest = side, length
    cut = boxes[node, LOW, axis] + longest / 2

    spheres, atoms = pointer(tree.spheres, 0), pointer(tree.atoms, 0)
    middle = start
    for k in range(start, stop):  # swapping every time is cheaper than a branch
        sphere, lower = load_row(spheres, 4 * k), spheres[4 * k + axis] < cut
        store(spheres, 4 * k, load_row(spheres, 4 * middle))
        store(spheres, 4 * middle, sphere)
        atoms[k], atoms[middle] = atoms[middle], atoms[k]
        middle += lower
    return middle if middle > start else (start + stop) // 2  # the spheres are the same, to the last bit or so
