"""Molecules and complexes, made whole across a periodic box.

A *body* is a set of atoms that are joined in the first frame. Each atom follows its parent, along a tree of bonds, to
the image beside it. Then the bodies follow one another, along a tree of their largest contacts in that frame. Small
ones, such as lipids, follow only the *core*, or they would wander off and leave its flank bare.
"""

from functools import cached_property

import numpy as np

from molgauge.formats.boxes import widths
from molgauge.formats.structure import Indices, Kind, Mask, Structure
from molgauge.reference.arrays import Floats
from molgauge.tools.atoms.bonds import close_pairs, components, shortest
from molgauge.tools.atoms.molecules import links_of, molecules_of

CONTACT = 6.0  # Å
PROBES = 2_000  # atoms that look for contacts, though at least one in `SPARSEST`
SPARSEST = 4
LOYALTY = 2.0  # how much larger a contact with an image must be than one in the file, to be preferred


class Unwrapper:
    """Makes frames whole. With `gather`, molecules are also brought to the images in which they touch."""

    def __init__(self, atoms: Structure, gather: bool = True) -> None:
        self._atoms, self._gather = atoms, gather
        self.has_moved = self.touches_images = False

    def __call__(self, xyz: Floats, box: Floats | None) -> Floats:
        if box is None:
            return xyz
        fractions = xyz @ np.linalg.inv(box)
        if self._is_one_chain and np.abs(np.diff(fractions, axis=0)).max(initial=0) < 0.5:
            return xyz
        parents, bodies = self._tree
        cells = _along_tree(parents, -np.rint(fractions - fractions[parents]))
        if self._needs_gathering:
            cells += self._gathered(xyz + cells @ box, box)[bodies]
        if (cells == cells[0]).all():
            return xyz
        self.has_moved = True
        return xyz + cells @ box

    @cached_property
    def _molecules(self) -> Indices:
        return molecules_of(self._atoms)

    @cached_property
    def _is_one_chain(self) -> bool:
        """Then a frame with no jump between successive atoms is whole, and the bonds need not be found."""
        return bool(np.all(self._atoms.of(Kind.POLYMER))) and not self._molecules.any()

    @cached_property
    def _needs_gathering(self) -> bool:
        return bool(self._tree[1].max() > (0 if self._gather else self._molecules.max()))

    @cached_property
    def _tree(self) -> tuple[Indices, Indices]:
        first, second, crossing = links_of(self._atoms)
        inside = self._molecules[first] == self._molecules[second]
        # A box that is drawn tightly round a molecule brings images near enough to look bonded.
        return _forest(len(self._atoms), first[inside], second[inside], 1.0 + crossing[inside])

    @cached_property
    def _core(self) -> Mask:
        """Which bodies are polymers or, if there are none, are large."""
        polymer, sizes = np.bincount(self._tree[1], self._atoms.of(Kind.POLYMER)) > 0, np.bincount(self._tree[1])
        return polymer if polymer.any() else sizes >= sizes.max() / 2

    def _gathered(self, xyz: Floats, box: Floats) -> Floats:
        """Return the box vectors by which to move each body."""
        bodies = self._tree[1]
        cells = _towards_largest(xyz, bodies, box)
        if (np.ptp((xyz + cells[bodies] @ box) @ np.linalg.inv(box), axis=0) < 1 - CONTACT / widths(box)).all():
            return cells  # nothing touches an image, so there is no other way to touch
        probes = np.arange(0, len(xyz), int(np.clip(len(xyz) // PROBES, 1, SPARSEST)))
        first, second, steps = close_pairs(xyz[probes], CONTACT, box)
        first, second = bodies[probes[first]], bodies[probes[second]]
        cells, complexes = _along_contacts(self._core, first, second, steps)
        self.touches_images |= bool((cells[second] - cells[first] != steps).any())
        return cells + _towards_largest(xyz + cells[bodies] @ box, complexes[bodies], box)[complexes]


def _towards_largest(xyz: Floats, groups: Indices, box: Floats) -> Floats:
    """Return the box vectors that bring the centre of each group nearest to that of the largest."""
    sizes = np.bincount(groups)
    centres = np.column_stack([np.bincount(groups, axis) for axis in xyz.T]) / sizes[:, None]
    offsets = centres - centres[sizes.argmax()]
    return np.rint((shortest(offsets, box) - offsets) @ np.linalg.inv(box))


def _along_contacts(core: Mask, first: Indices, second: Indices, steps: Indices) -> tuple[Floats, Indices]:
    """Return the box vectors that realise the largest contacts between bodies, and the complex that each is then in."""
    count, flipped = len(core), first > second
    contacts = np.column_stack(
        [np.minimum(first, second), np.maximum(first, second), np.where(flipped[:, None], -steps, steps)]
    )
    contacts = contacts[(first != second) & (core[first] | core[second])]
    contacts = contacts[np.lexsort(contacts.T)]
    starts = np.flatnonzero(np.diff(contacts, axis=0, prepend=-1).any(axis=1))
    contacts, sizes = contacts[starts], np.diff(starts, append=len(contacts))
    in_core = core[contacts[:, :2]].all(axis=1)
    sizes = np.where(in_core, sizes * np.where(contacts[:, 2:].any(axis=1), 1, LOYALTY) + len(first), sizes)
    order = np.argsort(-sizes, kind="stable")
    pairs, best = np.unique(contacts[order, 0] * count + contacts[order, 1], return_index=True)
    contacts, sizes = contacts[order[best]], sizes[order[best]]
    parents, complexes = _forest(count, contacts[:, 0], contacts[:, 1], 1 / sizes)
    children = np.flatnonzero(parents != np.arange(count))
    low, high = np.minimum(parents[children], children), np.maximum(parents[children], children)
    moves = np.zeros((count, 3))
    moves[children] = (
        contacts[np.searchsorted(pairs, low * count + high), 2:] * np.where(children == high, 1, -1)[:, None]
    )
    return _along_tree(parents, moves), complexes


def _forest(count: int, first: Indices, second: Indices, costs: Floats) -> tuple[Indices, Indices]:
    """Return each item's parent in the cheapest spanning forest, in which a root is its own, and each item's tree."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree

    trees = components(count, first, second)
    forest = minimum_spanning_tree(coo_array((costs, (first, second)), (count, count)))
    roots = np.unique(trees, return_index=True)[1]
    parents = dijkstra(forest, False, roots, return_predecessors=True, min_only=True)[1].astype(np.int64)
    parents[roots] = roots
    return parents, trees


def _along_tree(parents: Indices, steps: Floats) -> Floats:
    """Return the sum of the steps from each item's root to it, by doubling the stride."""
    while steps.any() and ((above := parents[parents]) != parents).any():
        steps, parents = steps + steps[parents], above
    return steps
