"""Kubinyi's bilinear model, as a search along its one nonlinear parameter.

Let t = −log β be the bend, and g = log(1 + 10^(x − t)). With ⊥ for what the linear columns leave of a vector, the best
multiple of g is k = g·y⊥ / |g⊥|², which explains S(t) = k² |g⊥|² and leaves r = y⊥ − k g⊥. Then, for Q = |r|²,

    Q′ = −2 k r·g′        Q″ = 2 k² |g′⊥|² − 2 k r·g″ − 2 (r·g′ − k g⊥·g′)² / |g⊥|²

S is scanned at every eighth of a log unit, and Newton's method climbs each peak that might be the highest.

For a bend below the middle of the data, g is nearly the line x − t, which cancels. Its mirror image,
log(1 + 10^(t − x)), differs from it by just that line, and is used in its place.

The scan needs only sums of g and g² with fixed weights, and both are smooth. So with many compounds, Lagrange's formula
spreads the weights over a grid once, and the scan runs on that grid. The bends lie on its nodes too, so one table of
g serves them all. Newton's steps always use the compounds.
"""

import math
from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import ArrayLike

from molgauge.implementations.compiling import OPTIONS, kernel, step
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar.bilinear import MARGIN, parameters, validated_series

LN_10 = math.log(10)
NODE_STEP, STENCIL = 1 / 32, 6  # interpolates g² to a relative 4e-8
LEAD = STENCIL // 2 - 1  # nodes below the least log P
NODES_PER_BEND = 4
BEND_STEP = NODES_PER_BEND * NODE_STEP
FEW = 24  # compounds, for which the grid costs more than it saves
RESOLVED = 1e-3  # the least |g⊥|² / |g|² at which that is enough
SETTLED = 1e-11  # log units


def bilinear(logp: ArrayLike, y: ArrayLike, others: ArrayLike | None = None) -> dict[str, Any]:
    """Return the same as the reference's `bilinear`."""
    x, activity, further = validated_series(logp, y, others)
    low, high, rows = float(x.min()), float(x.max()), len(x)
    middle, half, linear = (low + high) / 2, (high - low) / 2, 2 + further.shape[1]
    columns = np.empty((linear + 1, rows))
    columns[0], columns[1], columns[2:-1], columns[-1] = 1, x - middle, further.T, activity
    nodes = int(2 * half / NODE_STEP) + STENCIL + 1 if rows > FEW else 0
    scan, triangle = np.empty(math.ceil(2 * (half + MARGIN) / BEND_STEP) + 1), np.zeros((linear + 2, linear + 1))
    grid, table = np.zeros((linear + 2, nodes)), np.empty((2, nodes + NODES_PER_BEND * len(scan)))
    bend, k = _fit(columns, half, triangle, grid, table, scan, np.empty((6, rows)))
    c, a, *rest = triangle[-1, :-1].tolist()
    if bend < 0:  # undo the mirror
        a, c = a - k, c + k * bend
    return parameters(a, -k, -(bend + middle), c - a * middle, None if others is None else rest)


@kernel
def _fit(
    columns: Floats, half: float, triangle: Floats, grid: Floats, table: Floats, scan: Floats, work: Floats
) -> tuple[float, float]:
    """Return the bend and k, and leave the linear coefficients in the last row of `triangle`."""
    x, powers, ones = work[0], work[1], work[2]
    for i in range(len(x)):
        x[i], powers[i], ones[i] = columns[1, i], math.exp(LN_10 * columns[1, i]), 1.0
    linear = len(columns) - 1
    for j in range(linear + 1):
        for _ in range(2):  # twice leaves it orthogonal to round-off
            _project_out(columns[:j], columns[j], triangle[j])
        if j < linear:
            triangle[j, j] = math.sqrt(_dot(columns[j], columns[j]))
            for i in range(len(x)):
                columns[j, i] /= triangle[j, j]
    if grid.shape[1]:
        _spread(x, columns, half, grid)
        _tabulate(table, len(scan) - 1)

    reach, last, highest = half + MARGIN, len(scan) - 1, 0.0
    for place in range(last + 1):
        resolved = False
        if grid.shape[1] and place < last:
            terms = table[int(_bend(place, reach) < 0), NODES_PER_BEND * (last - place) :]
            scan[place], resolved = _explained(terms[: grid.shape[1]], grid[0], grid[1:])
        if not resolved:
            _terms(_bend(place, reach), powers, work[3])
            scan[place], _ = _explained(work[3], ones, columns)
        highest = max(highest, scan[place])

    shares, best, least, latest, k = triangle[-1], 0.0, math.inf, math.nan, 0.0
    for place in range(last + 1):
        before, after = max(place - 1, 0), min(place + 1, last)
        rise, fall = scan[place] - scan[before], scan[place] - scan[after]
        # A parabola's top is within a quarter of the larger drop. This allows it four times that.
        if (rise > 0 or place == 0) and fall >= 0 and scan[place] + max(rise, fall) >= 0.999 * highest:
            offset = (rise - fall) / (2 * (rise + fall)) if 0 < place < last else 0.0
            start, lower, upper = _bend(place + offset, reach), _bend(before, reach), _bend(after, reach)
            latest, k, residual = _newton(start, lower, upper, columns, work, shares)
            if residual < least:
                best, least = latest, residual
    if best != latest:
        k, _, _, _ = _profile(best, columns, work, shares)

    for j in range(linear - 1, -1, -1):
        share = triangle[linear, j] - k * shares[j]
        for later in range(j + 1, linear):
            share -= triangle[later, j] * shares[later]
        shares[j] = share / triangle[j, j]
    return best, k


@step
def _bend(place: float, reach: float) -> float:
    return min(place * BEND_STEP - reach, reach)


@step
def _tabulate(table: Floats, last: int) -> None:
    """Fill the rows with g and its mirror image, for every distance from a bend to a node."""
    for k in range(table.shape[1]):
        exponent = LN_10 * ((k - LEAD - NODES_PER_BEND * last) * NODE_STEP + MARGIN)
        low = math.log(1 + math.exp(-abs(exponent)))
        table[0, k], table[1, k] = low + max(exponent, 0.0), low + max(-exponent, 0.0)


@step
def _spread(x: Floats, columns: Floats, half: float, grid: Floats) -> None:
    """Fill the rows of `grid` with the nodes' weights for a plain sum, and then for each column's."""
    for i in range(len(x)):
        position = max(x[i] + half, 0.0) / NODE_STEP
        first = int(position)
        within = position - first + LEAD
        for node in range(STENCIL):
            weight = 1.0
            for other in range(STENCIL):
                if other != node:
                    weight *= (within - other) * (1 / (node - other))
            grid[0, first + node] += weight
            for j in range(len(columns)):
                grid[1 + j, first + node] += weight * columns[j, i]


@step
def _terms(bend: float, powers: Floats, g: Floats) -> None:
    beta = math.exp(-LN_10 * bend)
    for i in range(len(g)):
        g[i] = math.log(1 + _ratio(bend, beta * powers[i]))


@step
def _explained(g: Floats, weights: Floats, columns: Floats) -> tuple[float, bool]:
    """Return S, and whether enough of g survives the projection for the grid to resolve it."""
    whole = _dot(g, g, weights)
    left = whole
    for j in range(len(columns) - 1):
        left -= _dot(columns[j], g) ** 2
    return _dot(columns[-1], g) ** 2 / left if left > 1e-15 * whole else 0.0, left > RESOLVED * whole


@step
def _newton(
    bend: float, lower: float, upper: float, columns: Floats, work: Floats, shares: Floats
) -> tuple[float, float, float]:
    """Return the bend, k and Q at a minimum. A step that would leave the bracket halves it instead."""
    for steps in range(100):
        k, residual, slope, curvature = _profile(bend, columns, work, shares)
        lower, upper = (lower, bend) if slope > 0 else (bend, upper)
        following = bend - slope / curvature
        if not (curvature > 0 and lower <= following <= upper and steps < 20):
            following = (lower + upper) / 2
        if slope == 0 or not abs(following - bend) > SETTLED:
            break
        bend = following
    return bend, k, residual


@step
def _profile(bend: float, columns: Floats, work: Floats, shares: Floats) -> tuple[float, float, float, float]:
    """Return k, Q, Q′ and Q″, and leave g's share in each linear column in `shares`."""
    powers, g, first, second, basis, y = work[1], work[3], work[4], work[5], columns[:-1], columns[-1]
    beta, sign = math.exp(-LN_10 * bend), 1.0 if bend < 0 else -1.0
    for i in range(len(g)):
        ratio = _ratio(bend, beta * powers[i])
        rest = 1 / (1 + ratio)
        g[i], first[i], second[i] = 1 + ratio, sign * ratio * rest, LN_10 * ratio * rest * rest
    for i in range(len(g)):
        g[i] = math.log(g[i]) * (1 / LN_10)
    _project_out(basis, first, shares)
    shares[:] = 0
    _project_out(basis, g, shares)
    size = _dot(g, g)
    k = _dot(g, y) / size if size > 0 else 0.0
    residual = pull = bow = 0.0
    for i in range(len(g)):
        r = y[i] - k * g[i]
        residual, pull, bow = residual + r * r, pull + r * first[i], bow + r * second[i]
    curvature = k * k * _dot(first, first) - k * bow - (pull - k * _dot(g, first)) ** 2 / size
    return k, residual, -2 * k * pull, 2 * curvature


@step
def _ratio(bend: float, beta_p: float) -> float:
    return 1 / beta_p if bend < 0 else beta_p


@step
def _project_out(basis: Floats, vector: Floats, shares: Floats) -> None:
    for j in range(len(basis)):
        share = _dot(basis[j], vector)
        shares[j] += share
        for i in range(len(vector)):
            vector[i] -= share * basis[j, i]


@register_jitable(fastmath={"reassoc", "contract"}, **OPTIONS)  # so that the sum runs in vector lanes
def _dot(left: Floats, right: Floats, weights: Floats | None = None) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i] if weights is None else left[i] * right[i] * weights[i]
    return total
