"""From the tree to each atom's caps. The search is in float32, and errs towards finding too much."""

import math

import numpy as np

from molgauge.implementations.branchless import choose
from molgauge.implementations.compiling import step
from molgauge.implementations.memory import Pointer, gather_columns, load, load_columns, pointer, store, store_chosen
from molgauge.implementations.surface.cpu.geometry import NEGLIGIBLE, Cap, cap_of
from molgauge.implementations.surface.cpu.tree import CHILD, HIGH, LOW, START, STOP, Tree
from molgauge.implementations.surface.cpu.triples import Triple, plus, scaled
from molgauge.implementations.surface.cpu.workspace import Candidates, RoughCaps
from molgauge.implementations.vectors import DOUBLES, SINGLES, convert, count_true, lane_numbers, spread

SLACK = 2e-6  # of the lengths involved: several times what float32 can lose
BIG = 0.75  # a cosine. In a protein, nearly every cap that lies inside another lies inside one this big
NO_CAP = 2.0  # a cosine
BURIED = -1


@step
def nearby_leaves(tree: Tree, leaf: int, found: Pointer, queue: Pointer) -> tuple[int, int]:
    """List the leaves within reach of a leaf. Return their number, and the number of spheres in them."""
    own = pointer(tree.boxes, 8 * leaf)
    queue[0] = 0
    head, tail, count, spheres = 0, 1, 0, 0
    while head < tail:
        node = queue[head]
        head += 1
        box, fields = pointer(tree.boxes, 8 * node), pointer(tree.nodes, 3 * node)
        squared = 0.0
        for k in range(3):
            gap = max(box[4 * LOW + k] - own[4 * HIGH + k], own[4 * LOW + k] - box[4 * HIGH + k], 0.0)
            squared += gap * gap
        reach = own[4 * HIGH + 3] + box[4 * HIGH + 3]
        near, child = squared <= reach * reach, fields[CHILD]
        # Write first and count after, for want of a branch that could be predicted.
        queue[tail], queue[tail + 1], found[count] = child, child + 1, node
        tail += 2 * (near & (child != 0))
        count += near & (child == 0)
        spheres += (near & (child == 0)) * (fields[STOP] - fields[START])
    return count, spheres


@step
def _corner(tree: Tree, node: int, which: int) -> Triple:
    return tree.boxes[node, which, 0], tree.boxes[node, which, 1], tree.boxes[node, which, 2]


@step
def centre_of(tree: Tree, leaf: int) -> Triple:
    return scaled(plus(_corner(tree, leaf, LOW), _corner(tree, leaf, HIGH)), 0.5)


@step
def gather_candidates(tree: Tree, leaf: int, nearby: Pointer, leaves: int, candidates: Candidates) -> int:
    """List the spheres of the nearby leaves that can reach some sphere of this one, and return their number."""
    (cx, cy, cz), low, high = centre_of(tree, leaf), _corner(tree, leaf, LOW), _corner(tree, leaf, HIGH)
    hx, hy, hz = max(high[0] - cx, cx - low[0]), max(high[1] - cy, cy - low[1]), max(high[2] - cz, cz - low[2])
    largest = tree.boxes[leaf, HIGH, 3]
    slack = SLACK * (hx + hy + hz + largest)
    count = 0
    for k in range(leaves):
        fields = pointer(tree.nodes, 3 * nearby[k])
        for first in range(fields[START], fields[STOP], DOUBLES):
            x, y, z, radius = load_columns(pointer(tree.spheres, 0), first)
            x, y, z, radius = x - cx, y - cy, z - cz, radius * (1 + SLACK) + slack
            dx, dy, dz, reach = max(abs(x) - hx, 0.0), max(abs(y) - hy, 0.0), max(abs(z) - hz, 0.0), radius + largest
            sphere = convert(lane_numbers(np.int64), np.int32) + first
            near = (dx * dx + dy * dy + dz * dz <= reach * reach) & (sphere < fields[STOP])
            store_chosen(candidates.x, count, convert(x, np.float32), near)
            store_chosen(candidates.y, count, convert(y, np.float32), near)
            store_chosen(candidates.z, count, convert(z, np.float32), near)
            store_chosen(candidates.radius, count, convert(radius, np.float32), near)
            store_chosen(candidates.sphere, count, sphere, near)
            count += count_true(near)
    nothing = spread(np.float32(math.nan))  # fills the last vector, and is near no sphere
    store(candidates.x, count, nothing)
    store(candidates.y, count, nothing)
    store(candidates.z, count, nothing)
    store(candidates.radius, count, nothing)
    return count


@step
def find_neighbours(tree: Tree, sphere: int, centre: Triple, candidates: Candidates, size: int, found: Pointer) -> int:
    """List the candidates that reach the sphere's surface or engulf it, itself among them, and return their number."""
    own = pointer(tree.spheres, 4 * sphere)
    x, y, z, radius = own[0] - centre[0], own[1] - centre[1], own[2] - centre[2], own[3]
    count = 0
    for k in range(0, size, SINGLES):
        dx, dy, dz = load(candidates.x, k) - x, load(candidates.y, k) - y, load(candidates.z, k) - z
        other = load(candidates.radius, k)
        squared, most, least = dx * dx + dy * dy + dz * dz, radius + other, radius - other
        near = (squared <= most * most) & (squared >= least * abs(least))
        store_chosen(found, count, load(candidates.sphere, k), near)
        count += count_true(near)
    store(found, count, spread(np.int32(sphere)))  # fills the last vector, and cuts no cap
    return count


@step
def exact_caps(tree: Tree, sphere: int, others: Pointer, first: int) -> Cap:
    """Return a vector of the caps that the spheres listed from `others[first]` on cut from a sphere."""
    own = pointer(tree.spheres, 4 * sphere)
    x, y, z, radius = gather_columns(pointer(tree.spheres, 0), others, first)
    return cap_of(x - own[0], y - own[1], z - own[2], own[3], radius)


@step
def cut_caps(tree: Tree, sphere: int, caps: RoughCaps, count: int, big: Pointer) -> int:
    """Fill in the caps of the spheres listed. List the big ones and return their number, or return BURIED."""
    engulfing = identical = big_count = 0
    for k in range(0, count, DOUBLES):
        cap = exact_caps(tree, sphere, caps.sphere, k)
        engulfing += count_true(cap.cosine <= NEGLIGIBLE - 1)
        identical += count_true((cap.cosine != cap.cosine) & (lane_numbers(np.int64) < count - k))
        cosine = choose(cap.cosine < 1 - NEGLIGIBLE, cap.cosine, NO_CAP)
        store(caps.x, k, convert(cap.x, np.float32))
        store(caps.y, k, convert(cap.y, np.float32))
        store(caps.z, k, convert(cap.z, np.float32))
        store(caps.cosine, k, convert(cosine, np.float32))
        store(caps.sine, k, math.sqrt(convert(cap.sine_squared, np.float32)))
        store_chosen(big, big_count, convert(lane_numbers(np.int64), np.int32) + k, cosine < BIG)
        big_count += count_true(cosine < BIG)
    if engulfing or (identical > 1 and _has_earlier_twin(tree, sphere, caps.sphere, count)):
        return BURIED
    return big_count


@step
def _has_earlier_twin(tree: Tree, sphere: int, others: Pointer, count: int) -> bool:
    own = pointer(tree.spheres, 4 * sphere)
    for k in range(count):
        other = pointer(tree.spheres, 4 * others[k])
        cap = cap_of(other[0] - own[0], other[1] - own[1], other[2] - own[2], own[3], other[3])
        if cap.cosine != cap.cosine and tree.atoms[others[k]] < tree.atoms[sphere]:
            return True
    return False
