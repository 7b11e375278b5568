"""What the gradient needs to know of the sphere on the other side of each circle."""

from typing import NamedTuple

from molgauge.implementations.compiling import step
from molgauge.implementations.memory import Pointer
from molgauge.implementations.surface.cpu.geometry import Cap, cap_of, coincidence, contrast_of
from molgauge.implementations.surface.cpu.tree import Tree
from molgauge.implementations.surface.cpu.triples import Triple, dot
from molgauge.implementations.surface.cpu.workspace import Workspace, cap_at
from molgauge.reference.arrays import Floats


class Weighing(NamedTuple):
    weight: float  # the atom's own
    contrasts: Pointer  # one for each cap


@step
def weigh(tree: Tree, sphere: int, weights: Floats, work: Workspace, listed: int, count: int) -> Weighing:
    """Find the contrasts of the `count` exact caps, which are those of `listed` chosen spheres without the repeats."""
    radius, weight = tree.spheres[sphere, 3], weights[tree.atoms[sphere]]
    for k in range(count):
        other = work.chosen[k] if count == listed else _owner(tree, sphere, cap_at(work.exact, k), work.chosen, listed)
        offset = _offset(tree, sphere, other)
        work.contrasts[k] = contrast_of(offset, radius, tree.spheres[other, 3], weight, weights[tree.atoms[other]])
    return Weighing(weight, work.contrasts)


@step
def _owner(tree: Tree, sphere: int, cap: Cap, others: Pointer, count: int) -> int:
    """Return which of the spheres that cut this cap has area beside it: the farthest, or the first of twins."""
    owner, farthest = others[0], 0.0
    for k in range(count):
        other = others[k]
        x, y, z = offset = _offset(tree, sphere, other)
        equal, _ = coincidence(cap, cap_of(x, y, z, tree.spheres[sphere, 3], tree.spheres[other, 3]))
        squared = dot(offset, offset)
        if equal and (squared > farthest or (squared == farthest and tree.atoms[other] < tree.atoms[owner])):
            owner, farthest = other, squared
    return owner


@step
def _offset(tree: Tree, sphere: int, other: int) -> Triple:
    table = tree.spheres
    return table[other, 0] - table[sphere, 0], table[other, 1] - table[sphere, 1], table[other, 2] - table[sphere, 2]
