"""A node of the search: some chosen columns, and the Gram matrix of what they leave of y and of the free columns.

A subset beats a bar only if its Gram matrix with y, less the bar on y's diagonal, is not positive definite. Each
diagonal is first lowered by `slack`, which is more than all the rounding to come. So if elimination meets positive
pivots alone, the subset is proved no better (Rump, 2006), and every residual sum that it gives is a lower bound.
"""

import math
from typing import NamedTuple

import numpy as np

from molgauge.implementations.branchless import choose
from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import Pointer, load, pointer, store, view
from molgauge.implementations.qsar.lanes import dot, first_lanes, fused
from molgauge.implementations.qsar.subsets.exact import Table, fit, is_independent, left_of, square
from molgauge.implementations.vectors import DOUBLES, any_true, lane, lane_numbers, spread
from molgauge.reference.arrays import Floats

FAINT = 1e3  # times the slack: a square so small has lost its digits
TAKEN, DEPENDENT = math.inf, 1e300
ROWS = 5  # rows of a node before its matrix: see `node_at`


class Tree(NamedTuple):
    nodes: Floats  # [depth, ROWS + m, width]; the last is scratch
    places: np.ndarray  # [depth] of PLACE
    slack: float


PLACE = np.dtype(
    [
        ("free", np.int64),  # columns. A child takes one, and keeps those before it
        ("next", np.int64),  # child, counting down
        ("last", np.int64),
        ("reach", np.int64),  # the largest size whose leader may be beaten below here
        ("chosen", np.int64),  # the column that the current child took
        ("residual", np.float64),  # y's diagonal
        ("faint", np.float64),  # a residual that would have lost its digits
        ("weight", np.float64),  # how many nodes this one stands for, in a sample
    ]
)


class Node(NamedTuple):
    squares: Pointer  # the diagonal
    products: Pointer  # with y
    bounds: Pointer  # [i]: no subset of the free columns up to i leaves less
    columns: Pointer  # int64: their numbers
    shares: Pointer  # scratch
    gram: Pointer  # [i · width + j] for j < i, and for j > i too where the columns are to be ordered
    width: int


@step
def node_at(tree: Tree, depth: int) -> Node:
    nodes, width = tree.nodes, tree.nodes.shape[2]
    start = depth * nodes.shape[1] * width
    return Node(
        pointer(nodes, start),
        pointer(nodes, start + width),
        pointer(nodes, start + 2 * width),
        view(pointer(nodes, start + 3 * width), np.int64),
        pointer(nodes, start + 4 * width),
        pointer(nodes, start + ROWS * width),
        width,
    )


@step
def subtract_outer(into: Node, node: Node, row: Pointer, pivot: float, free: int, whole: bool) -> None:
    """Eliminate one row of the matrix, given its pivot."""
    inverse = -1 / pivot
    for a in range(free):
        share, start = spread(row[a] * inverse), a * node.width
        for b in range(0, free if whole else a, DOUBLES):
            store(into.gram, start + b, fused(share, load(row, b), load(node.gram, start + b)))


@step
def descend(tree: Tree, depth: int, child: int, levels: int, whole: bool) -> bool:
    """Make a child's node, with `levels` below it. Say whether it kept enough digits."""
    node, into = node_at(tree, depth), node_at(tree, depth + 1)
    here, there = tree.places[depth], tree.places[depth + 1]
    row = pointer(tree.nodes, (depth * tree.nodes.shape[1] + ROWS + child) * node.width)
    inverse, product = 1 / node.squares[child], node.products[child]
    there.free, there.residual, there.faint = child, here.residual - product * product * inverse, here.faint
    sound = there.residual > there.faint
    for b in range(0, child, DOUBLES):
        shares = load(row, b) * inverse
        squares = load(node.squares, b) - shares * load(row, b)
        store(into.squares, b, squares)
        store(into.products, b, load(node.products, b) - shares * product)
        store(into.columns, b, load(node.columns, b))
        store(into.bounds, b, spread(node.bounds[child]))
        sound &= not any_true((squares < FAINT * tree.slack) & first_lanes(child - b))
    if levels > 1:
        subtract_outer(into, node, row, node.squares[child], child, whole)
    return sound


@kernel
def refresh(tree: Tree, table: Table, depth: int) -> None:
    """Make a node anew from the columns themselves, scaled to length 1, and drop those that the chosen ones span."""
    node, place, height = node_at(tree, depth), tree.places[depth], table.columns.shape[1]
    count, free = depth + place.free, 0
    for k in range(count):
        table.listed[k] = tree.places[k].chosen if k < depth else node.columns[k - depth]
    if fit(table, depth, count):
        for k in range(depth, count):
            if is_independent(table, k):
                source, column, scale = left_of(table, k), left_of(table, depth + free), square(table, k) ** -0.5
                for j in range(0, height, DOUBLES):
                    store(column, j, load(source, j) * scale)
                for b in range(free):
                    product = dot(column, left_of(table, depth + b), height)
                    node.gram[free * node.width + b] = node.gram[b * node.width + free] = product
                node.squares[free], node.columns[free] = 1 - tree.slack, table.listed[k]
                node.products[free] = dot(column, left_of(table, count), height)
                free += 1
    residual = square(table, count)
    place.free, place.residual, place.faint = free, residual * (1 - tree.slack), residual * FAINT * tree.slack


@kernel
def order(tree: Tree, depth: int, bar: float) -> int:
    """Put the least helpful columns first, and bound each run of them until one might beat `bar`. Return its length.

    This is a Cholesky factorisation that always adds the column that lowers the residual least.
    """
    node, spare, place = node_at(tree, depth), node_at(tree, len(tree.nodes) - 1), tree.places[depth]
    free, width, residual, bounded = place.free, node.width, place.residual, 0
    floors, sources = spare.bounds, spare.columns  # the least gain that each column counts as having
    for b in range(0, free, DOUBLES):
        store(spare.squares, b, load(node.squares, b))
        store(spare.products, b, load(node.products, b))
        store(floors, b, choose(first_lanes(free - b), spread(0.0), TAKEN))
    for turn in range(free):
        pivot, gain = _least_helpful(spare, floors, free, tree.slack)
        sources[turn], floors[pivot] = pivot, TAKEN
        if bounded == turn and (residual := residual - gain) >= bar:
            node.bounds[turn], bounded = max(node.bounds[turn], residual), turn + 1
            scale = spare.squares[pivot] ** -0.5
            product = spare.products[pivot] * scale
            for b in range(0, free, DOUBLES):
                row = load(node.gram, pivot * width + b)
                for earlier in range(0, turn * width, width):
                    row = fused(spread(-spare.gram[earlier + pivot]), load(spare.gram, earlier + b), row)
                row = choose(load(floors, b) < TAKEN, row * scale, 0.0)
                store(spare.gram, turn * width + b, row)
                store(spare.squares, b, load(spare.squares, b) - row * row)
                store(spare.products, b, load(spare.products, b) - row * product)
    _permute(node, spare, sources, free)
    return bounded


@step
def _least_helpful(node: Node, floors: Pointer, free: int, slack: float) -> tuple[int, float]:
    """Return the column that gains least, and its gain. One that the earlier ones nearly span comes last."""
    least, places = spread(TAKEN), lane_numbers(np.int64)
    for b in range(0, free, DOUBLES):
        squares, products = load(node.squares, b), load(node.products, b)
        gains = max(choose(squares > slack, products * products / squares, DEPENDENT), load(floors, b))
        places = choose(gains < least, lane_numbers(np.int64) + b, places)
        least = min(gains, least)
    pivot, gain = 0, TAKEN
    for k in range(DOUBLES):
        pivot = lane(places, np.int32(k)) if lane(least, np.int32(k)) < gain else pivot
        gain = min(gain, lane(least, np.int32(k)))
    return pivot, gain


@step
def _permute(node: Node, spare: Node, sources: Pointer, free: int) -> None:
    numbers = view(spare.shares, np.int64)
    for a in range(free):
        old, start = sources[a], a * node.width
        spare.squares[a], spare.products[a], numbers[a] = node.squares[old], node.products[old], node.columns[old]
        for b in range(free):
            spare.gram[start + b] = node.gram[old * node.width + sources[b]]
    for b in range(0, free, DOUBLES):
        store(node.squares, b, load(spare.squares, b))
        store(node.products, b, load(spare.products, b))
        store(node.columns, b, load(numbers, b))
        for start in range(b, free * node.width, node.width):
            store(node.gram, start, load(spare.gram, start))
