"""The last three levels of the tree, swept with vectors and never built.

Once y is eliminated, with its diagonal less the bar, a subset is no better if what is left of its own Gram matrix is
positive definite. After a child's column is eliminated too, that is one 2 × 2 determinant for each pair of the rest.
"""

from molgauge.implementations.branchless import choose
from molgauge.implementations.compiling import step
from molgauge.implementations.memory import load, store
from molgauge.implementations.qsar.lanes import first_lanes, fused
from molgauge.implementations.qsar.subsets.nodes import Node, subtract_outer
from molgauge.implementations.vectors import DOUBLES, any_true, spread


@step
def may_beat(square: float, product: float, margin: float) -> bool:
    """Say whether a column may lower the residual by more than `margin`."""
    return not (square > 0 and square * margin > product * product)


@step
def pairs_are_worse(node: Node, child: int, margin: float) -> bool:
    """Say whether the child's column, with any one before it, surely gains less than `margin`."""
    product, inverse = node.products[child], 1 / node.squares[child]
    margin -= product * product * inverse
    worse = margin > 0
    for b in range(0, child, DOUBLES):
        row = load(node.gram, child * node.width + b)
        squares, products = (
            load(node.squares, b) - row * row * inverse,
            load(node.products, b) - row * inverse * product,
        )
        worse &= not any_true((squares * margin <= products * products) & first_lanes(child - b))
    return worse


@step
def eliminate_y(into: Node, node: Node, free: int, margin: float) -> None:
    """Prepare for `triples_are_worse`, which then says no if the margin is not positive."""
    for b in range(0, free, DOUBLES):
        products = load(node.products, b)
        store(into.squares, b, load(node.squares, b) - products * products / margin if margin > 0 else spread(0.0))
    subtract_outer(into, node, node.products, margin, free, False)


@step
def triples_are_worse(node: Node, child: int) -> bool:
    """Say whether the child's column, with any two before it, surely gains less than the margin that y had."""
    if not node.squares[child] > 0:
        return False
    inverse, start, squares, least = -1 / node.squares[child], child * node.width, node.bounds, spread(1.0)
    for b in range(0, child, DOUBLES):
        row = load(node.gram, start + b)
        shares = row * inverse
        left = choose(first_lanes(child - b), fused(shares, row, load(node.squares, b)), 1.0)
        store(node.shares, b, shares)
        store(squares, b, left)
        least = min(left, least)
    for b in range(0, child - 1, DOUBLES):
        row, left = load(node.gram, start + b), load(squares, b)
        for a in range(b + 1, child):
            crossed = fused(spread(node.shares[a]), row, load(node.gram, a * node.width + b))
            determinants = fused(-crossed, crossed, left * squares[a])
            least = min(choose(first_lanes(a - b), determinants, 1.0), least)
    return not any_true(least <= 0.0)
