"""From the exact kernel's tree to the two greatest depths of each direction, in vectors of float32."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from molgauge.implementations.branchless import choose
from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import gather_columns, load, pointer, store, store_chosen
from molgauge.implementations.surface.cpu.driver import FIRST_CAPACITY
from molgauge.implementations.surface.cpu.neighbours import (
    NO_CAP,
    centre_of,
    find_neighbours,
    gather_candidates,
    nearby_leaves,
)
from molgauge.implementations.surface.cpu.tree import LEAF_SIZE, START, STOP, Tree
from molgauge.implementations.surface.cpu.triples import Triple, cross, dot, plus, scaled
from molgauge.implementations.surface.cpu.workspace import Memory, RoughCaps, allocate, capacity_of, workspace_in
from molgauge.implementations.surface.neural.caps import NO_MOMENT, TINY
from molgauge.implementations.surface.neural.domain import MOST_NEIGHBOURS, too_crowded
from molgauge.implementations.vectors import (
    DOUBLES,
    SINGLES,
    Lowering,
    Vector,
    call,
    convert,
    count_true,
    spread,
    suffix,
)

Singles = NDArray[np.float32]

ROWS = 12_000  # at which a batch ends: the network's hidden layer should stay in the cache
CROWDED = -1


class Batch(NamedTuple):
    """Room for the fields of `Pooled`, and for more about each atom."""

    open: Singles
    owners: NDArray[np.int32]
    weights: Singles
    depths: Singles
    atoms: NDArray[np.int32]  # their places in the input
    nearest: Singles  # the distance to the nearest neighbour in Å, or infinity


def batches(tree: Tree, table: Singles) -> Iterator[Batch]:
    """Go through the atoms. Each batch overwrites the last.

    `table[5, k / 2]` holds the unmirrored half of the directions: their four components, and their weights.
    """
    room = ROWS + LEAF_SIZE * 2 * table.shape[1] + SINGLES
    floats, integers = np.empty((5, room), np.float32), np.empty((2, room), np.int32)
    whole = Batch(floats[0], integers[0], floats[1], floats[2:4], integers[1], floats[4])
    leaves, memory, lists = tree.leaves, allocate(FIRST_CAPACITY), np.empty((2, len(tree.nodes) + 2), np.int32)
    while len(leaves):
        done, wanted, atoms, rows = _pool_leaves((*tree[:4], leaves), table, memory, lists, tuple(whole))
        if wanted == CROWDED:
            raise too_crowded()
        if wanted:
            memory = allocate(wanted + wanted // 2)
        leaves = leaves[done:]
        by_row = whole.owners[:rows], whole.weights[:rows], whole.depths[:, :rows]
        yield Batch(whole.open[:atoms], *by_row, whole.atoms[:atoms], whole.nearest[:atoms])


@kernel
def _pool_leaves(
    arrays: tuple, table: Singles, memory: Memory, lists: NDArray[np.int32], fields: tuple
) -> tuple[int, int, int, int]:
    """Fill a batch. Return how many leaves are done, the capacity that the next one needs, and the atoms and rows."""
    tree, batch, work = Tree(*arrays), Batch(*fields), workspace_in(memory)
    nearby, queue = pointer(lists, 0), pointer(lists, lists.shape[1])
    done = atoms = rows = 0
    while done < len(tree.leaves) and max(atoms, rows) < ROWS:
        leaf = tree.leaves[done]
        leaf_count, wanted = nearby_leaves(tree, leaf, nearby, queue)
        if wanted > capacity_of(memory):
            return done, wanted, atoms, rows
        size, centre = gather_candidates(tree, leaf, nearby, leaf_count, work.candidates), centre_of(tree, leaf)
        for sphere in range(tree.nodes[leaf, START], tree.nodes[leaf, STOP]):
            count = find_neighbours(tree, sphere, centre, work.candidates, size, work.caps.sphere)
            if count > MOST_NEIGHBOURS + 1:
                return done, CROWDED, atoms, rows
            first, second, batch.nearest[atoms] = _cut_caps(tree, sphere, work.caps, count)
            _turn_to_planes(work.caps, count, _frame(work.caps, count, first, second))
            rows = _pool(work.caps, count, table, batch, atoms, rows)
            batch.atoms[atoms] = tree.atoms[sphere]
            atoms += 1
        done += 1
    return done, 0, atoms, rows


@step
def _cut_caps(tree: Tree, sphere: int, caps: RoughCaps, count: int) -> tuple[Triple, Triple, float]:
    """Fill in the listed spheres' axes and cosines. Return the two moments, and the distance to the nearest."""
    own = pointer(tree.spheres, 4 * sphere)
    # Offsets are taken in float64, since atoms may lie far from the origin. The last vector is filled up.
    for k in range(0, count + (-count & (SINGLES - 1)), DOUBLES):
        x, y, z, other = gather_columns(pointer(tree.spheres, 0), caps.sphere, k)
        _store_axes(
            caps, k, (convert(x - own[0], np.float32), convert(y - own[1], np.float32), convert(z - own[2], np.float32))
        )
        store(caps.cosine, k, convert((own[3] - other) * (own[3] + other), np.float32))
    zero, nearest, half_inverse = spread(np.float32(0)), spread(np.float32(math.inf)), 0.5 / own[3]
    first = second = zero, zero, zero
    for k in range(0, count, SINGLES):
        offset, itself = _axes(caps, k), load(caps.sphere, k) == sphere
        distance = max(math.sqrt(dot(offset, offset)), TINY)
        inverse = 1 / distance
        axis = scaled(offset, inverse)
        cosine = choose(itself, NO_CAP, (distance + load(caps.cosine, k) * inverse) * half_inverse)
        height = min(max(1 - cosine, 0), 2)
        first, second = plus(first, scaled(axis, height)), plus(second, scaled(axis, height * height))
        nearest = choose(itself, nearest, min(nearest, distance))
        _store_axes(caps, k, axis)
        store(caps.cosine, k, cosine)
    return _totals(first), _totals(second), _least(nearest)


@step
def _frame(caps: RoughCaps, count: int, first: Triple, second: Triple) -> tuple[Triple, Triple, Triple]:
    one, zero = np.float32(1), np.float32(0)
    if _is_short(first):
        first = _longest_pull(caps, count, (zero, zero, zero))
    first = (one, zero, zero) if _is_short(first) else _unit(first)
    third = cross(first, second)
    if _is_short(third):
        third = cross(first, _longest_pull(caps, count, first))
    if _is_short(third):
        third = cross(first, (one, zero, zero) if abs(first[0]) < 0.5 else (zero, one, zero))
    second = _unit(cross(third, first))
    return first, second, cross(first, second)


@step
def _longest_pull(caps: RoughCaps, count: int, ignored: Triple) -> Triple:
    """Return the longest of the caps' h n, without its part along a unit vector."""
    longest = scaled(ignored, np.float32(0))
    for k in range(count):
        pull = scaled((caps.x[k], caps.y[k], caps.z[k]), np.float32(min(max(1 - caps.cosine[k], 0), 2)))
        pull = plus(pull, scaled(ignored, -dot(pull, ignored)))
        if dot(pull, pull) > dot(longest, longest):
            longest = pull
    return longest


@step
def _is_short(vector: Triple) -> bool:
    return dot(vector, vector) <= NO_MOMENT**2


@step
def _turn_to_planes(caps: RoughCaps, count: int, frame: tuple[Triple, Triple, Triple]) -> None:
    """Put the four components of each cap's plane in the place of its axis and its cosine."""
    for k in range(0, count, SINGLES):
        axis, cosine = _axes(caps, k), load(caps.cosine, k)
        scale = 1 / math.sqrt(max(1 - cosine * cosine, TINY**2))
        _store_axes(caps, k, scaled((dot(axis, frame[0]), dot(axis, frame[1]), dot(axis, frame[2])), scale))
        store(caps.cosine, k, -cosine * scale)


@step
def _pool(planes: RoughCaps, count: int, table: Singles, batch: Batch, atom: int, rows: int) -> int:
    """Add an atom to the batch, and return the new number of rows."""
    half, columns, opened = table.shape[1], pointer(table, 0), spread(np.float32(0))
    for k in range(0, half, SINGLES):
        x, y, z = load(columns, k), load(columns, half + k), load(columns, 2 * half + k)
        w, weights = load(columns, 3 * half + k), load(columns, 4 * half + k)
        above = below = spread(np.float32(-1)), spread(np.float32(-1))
        for cap in range(count):
            level = w * planes.cosine[cap] + x * planes.x[cap] + y * planes.y[cap]
            above, below = (
                _two_greatest(above, level + z * planes.z[cap]),
                _two_greatest(below, level - z * planes.z[cap]),
            )
        rows = _add_rows(batch, atom, _add_rows(batch, atom, rows, above, weights), below, weights)
        opened += choose(above[0] <= -1, weights, 0) + choose(below[0] <= -1, weights, 0)
    batch.open[atom] = _total(opened)
    return rows


@step
def _two_greatest(held: tuple[Vector, Vector], new: Vector) -> tuple[Vector, Vector]:
    return max(held[0], new), max(held[1], min(held[0], new))


@step
def _add_rows(batch: Batch, atom: int, rows: int, depths: tuple[Vector, Vector], weights: Vector) -> int:
    near = abs(depths[0]) < 1
    store(pointer(batch.owners, 0), rows, spread(np.int32(atom)))
    store_chosen(pointer(batch.weights, 0), rows, weights, near)
    store_chosen(pointer(batch.depths, 0), rows, depths[0], near)
    store_chosen(pointer(batch.depths, batch.depths.shape[1]), rows, depths[1], near)
    return rows + count_true(near)


@step
def _axes(caps: RoughCaps, k: int) -> Triple:
    return load(caps.x, k), load(caps.y, k), load(caps.z, k)


@step
def _store_axes(caps: RoughCaps, k: int, axes: Triple) -> None:
    store(caps.x, k, axes[0])
    store(caps.y, k, axes[1])
    store(caps.z, k, axes[2])


@step
def _unit(vector: Triple) -> Triple:
    return scaled(vector, np.float32(1) / np.sqrt(dot(vector, vector)))


@step
def _totals(vectors: Triple) -> Triple:
    return _total(vectors[0]), _total(vectors[1]), _total(vectors[2])


@intrinsic
def _total(typing: Any, vector: Any) -> Lowering:
    """Return the sum of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = values[0].type
        total = call(builder, f"llvm.vector.reduce.fadd.{suffix(kind)}", kind.element, kind.element(-0.0), values[0])
        total.fastmath.add("reassoc")  # or it adds one lane after another
        return total

    return vector.dtype(vector), emit


@intrinsic
def _least(typing: Any, vector: Any) -> Lowering:
    """Return the least of the lanes, none of which is NaN."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        least = call(builder, f"llvm.vector.reduce.fmin.{suffix(values[0].type)}", values[0].type.element, values[0])
        least.fastmath.add("nnan")
        return least

    return vector.dtype(vector), emit
