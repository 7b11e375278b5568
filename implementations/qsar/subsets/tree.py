"""Branch and bound over the subsets, depth first, in turns that can be resumed.

A child takes one of its parent's free columns, and keeps free those before it. No subset below it fits better than all
of those together, so with the least helpful columns first, most children are ruled out at once.
"""

from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.qsar.subsets import sweeps
from molgauge.implementations.qsar.subsets.exact import Leaders, Table, fit, offer, square
from molgauge.implementations.qsar.subsets.nodes import Tree, descend, node_at, order, refresh
from molgauge.reference.arrays import Floats

SWEPT = 3  # levels
ROOT = -2  # in place of a depth: begin


@kernel
def walk(tree: Tree, table: Table, leaders: Leaders, depth: int, budget: float, chances: Floats) -> tuple[int, float]:
    """Go on from `depth` for about `budget` nanoseconds. Return the depth, which is −1 at the end, and the work done.

    Given a random number for each depth, take one child of each node. The work is then Knuth's unbiased estimate for
    the whole tree.
    """
    work, spare, is_new, depth = 0.0, node_at(tree, len(tree.nodes) - 1), depth == ROOT, max(depth, 0)
    while depth >= 0:
        place, node = tree.places[depth], node_at(tree, depth)
        if is_new:
            work += place.weight * _enter(tree, table, leaders, depth)
            if len(chances):
                _sample(tree, leaders, depth, chances[depth])
            is_new = False
        if work > budget:
            break
        child = place.next
        reach = _reach(leaders, min(place.reach, depth + 1 + child), depth, node.bounds[max(child, 0)])
        if child < place.last or reach < depth + 2:  # later children have fewer columns and higher bounds
            depth -= 1
            continue
        place.next, place.chosen = child - 1, node.columns[child]
        if place.reach - depth <= SWEPT:
            bar, has_triples = leaders.bars[depth + 2], reach == depth + 3
            work += place.weight * (10 + child * (1 + has_triples * child / 1.5) / 20)
            if (bar <= node.bounds[child] or sweeps.pairs_are_worse(node, child, place.residual - bar)) and (
                not has_triples or sweeps.triples_are_worse(spare, child)
            ):
                continue
        levels = reach - depth - 1
        is_sound = descend(tree, depth, child, levels, levels > SWEPT)
        work += place.weight * (30 + child * child / 10 * (levels > 1))
        depth, is_new = depth + 1, True
        tree.places[depth].reach, tree.places[depth].weight = reach, place.weight
        if levels > 1 and not is_sound:
            refresh(tree, table, depth)
            work += place.weight * _fit_work(table, depth + child)
    return depth, work


@step
def _reach(leaders: Leaders, reach: int, depth: int, bound: float) -> int:
    while reach > depth and leaders.bars[reach] <= bound:
        reach -= 1
    return reach


@step
def _enter(tree: Tree, table: Table, leaders: Leaders, depth: int) -> float:
    """Try each free column by itself, and make ready for the children. Return the work."""
    place, node = tree.places[depth], node_at(tree, depth)
    free, levels, size = place.free, place.reach - depth, depth + 1
    work = 20.0 + free
    for k in range(free if leaders.bars[size] > node.bounds[0] else 0):
        if sweeps.may_beat(node.squares[k], node.products[k], place.residual - leaders.bars[size]):
            for member in range(size):
                table.listed[member] = tree.places[member].chosen if member < depth else node.columns[k]
            if fit(table, size, size):
                offer(table, leaders, size, square(table, size))
            work += _fit_work(table, size)
    if levels > SWEPT:
        bounded = order(tree, depth, leaders.bars[place.reach])
        work += free * (20 + free + bounded * bounded / 20)
    elif levels == SWEPT:
        sweeps.eliminate_y(node_at(tree, len(tree.nodes) - 1), node, free, place.residual - leaders.bars[place.reach])
        work += free * free / 20
    place.next, place.last = free - 1, 1
    return work


@step
def _fit_work(table: Table, count: int) -> float:
    return 30 + count * count * (2 + table.left.shape[1] / 20)


@step
def _sample(tree: Tree, leaders: Leaders, depth: int, chance: float) -> None:
    """Keep one of the children that are not ruled out, in proportion to the number of subsets below each."""
    place, node = tree.places[depth], node_at(tree, depth)
    levels, whole, size = place.reach - depth - 1, 0.0, 1.0
    for child in range(place.next, 0, -1):
        is_open = _reach(leaders, min(place.reach, depth + 1 + child), depth, node.bounds[child]) >= depth + 2
        node.shares[child] = size * is_open
        whole, size = whole + size * is_open, size * max(child - levels, 1) / child
    point = chance * whole
    for child in range(place.next, 0, -1):
        if (point := point - node.shares[child]) < 0:
            place.next, place.last, place.weight = child, child, place.weight * whole / node.shares[child]
            return
