"""Kubinyi's bilinear model, as a search along its one nonlinear parameter.

Let t = −log β be the bend, and g = log(1 + 10^(x − t)). With ⊥ for what the linear columns leave of a vector, the best
multiple of g is k = g·y⊥ / |g⊥|², which explains S(t) = k² |g⊥|² and leaves r = y⊥ − k g⊥. Then, for Q = |r|²,

    Q′ = −2 k r·g′        Q″ = 2 k² |g′⊥|² − 2 k r·g″ − 2 (r·g′ − k g⊥·g′)² / |g⊥|²

S is scanned at every eighth of a log unit, and Newton's method climbs each peak that might be the highest.

For a bend below the middle of the data, g is nearly the line x − t, which cancels. Its mirror image,
log(1 + 10^(t − x)), differs from it by just that line, and is used in its place.

The scan needs only sums of g and g² with fixed weights, and both are smooth. So with many compounds, Lagrange's formula
spreads the weights over a grid once, and the scan runs on that grid. Newton's steps always use the compounds.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.compiling import kernel, step
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar.bilinear import MARGIN, parameters, validated_series

LN_10 = math.log(10)
BEND_STEP = 1 / 8
NODE_STEP, STENCIL = 1 / 32, 6  # interpolates g² to a relative 4e-8
RESOLVED = 1e-3  # the least |g⊥|² / |g|² at which that is enough
SETTLED = 1e-11  # log units


def bilinear(logp: ArrayLike, y: ArrayLike, others: ArrayLike | None = None) -> dict[str, Any]:
    """Return the same as the reference's `bilinear`."""
    x, activity, further = validated_series(logp, y, others)
    low, high, rows = float(x.min()), float(x.max()), len(x)
    middle, half, linear = (low + high) / 2, (high - low) / 2, 2 + further.shape[1]
    columns = np.empty((linear + 1, rows))
    columns[0], columns[1], columns[2:-1], columns[-1] = 1, x - middle, further.T, activity
    nodes = int(2 * half / NODE_STEP) + STENCIL + 1
    grid = np.zeros((linear + 3, nodes if rows > 2 * nodes else 0))
    scan, triangle = np.empty(math.ceil(2 * (half + MARGIN) / BEND_STEP) + 1), np.zeros((linear + 2, linear + 1))
    bend, k = _fit(columns, half, triangle, grid, scan, np.empty((6, rows)))
    c, a, *rest = triangle[-1, :-1].tolist()
    if bend < 0:  # undo the mirror
        a, c = a - k, c + k * bend
    return parameters(a, -k, -(bend + middle), c - a * middle, None if others is None else rest)


@kernel
def _fit(
    columns: Floats, half: float, triangle: Floats, grid: Floats, scan: Floats, work: Floats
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

    reach, last = half + MARGIN, len(scan) - 1
    spacing, highest = 2 * reach / last, 0.0
    for place in range(last + 1):
        bend, resolved = place * spacing - reach, False
        if grid.shape[1]:
            scan[place], resolved = _explained(bend, grid[0], grid[1], grid[2:], work[3])
        if not resolved:
            scan[place], _ = _explained(bend, powers, ones, columns, work[3])
        highest = max(highest, scan[place])

    shares, best, least, latest, k = triangle[-1], 0.0, math.inf, math.nan, 0.0
    for place in range(last + 1):
        before, after = max(place - 1, 0), min(place + 1, last)
        rise, fall = scan[place] - scan[before], scan[place] - scan[after]
        # A parabola's top is within a quarter of the larger drop. This allows it four times that.
        if (rise > 0 or place == 0) and fall >= 0 and scan[place] + max(rise, fall) >= 0.999 * highest:
            offset = (rise - fall) / (2 * (rise + fall)) if 0 < place < last else 0.0
            start, lower, upper = (place + offset) * spacing - reach, before * spacing - reach, after * spacing - reach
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
def _spread(x: Floats, columns: Floats, half: float, grid: Floats) -> None:
    """Fill the rows of `grid` with 10^node, then the nodes' weights for a plain sum, and for each column's."""
    lead = STENCIL // 2 - 1
    for node in range(grid.shape[1]):
        grid[0, node] = 10.0 ** ((node - lead) * NODE_STEP - half)
    for i in range(len(x)):
        position = max(x[i] + half, 0.0) / NODE_STEP
        first = int(position)
        within = position - first + lead
        for node in range(STENCIL):
            weight = 1.0
            for other in range(STENCIL):
                if other != node:
                    weight *= (within - other) * (1 / (node - other))
            grid[1, first + node] += weight
            for j in range(len(columns)):
                grid[2 + j, first + node] += weight * columns[j, i]


@step
def _explained(bend: float, powers: Floats, weights: Floats, columns: Floats, scratch: Floats) -> tuple[float, bool]:
    """Return S, and whether enough of g survives the projection for the grid to resolve it."""
    g, beta, whole = scratch[: len(powers)], math.exp(-LN_10 * bend), 0.0
    for i in range(len(g)):
        g[i] = math.log(1 + _ratio(bend, beta * powers[i]))
        whole += weights[i] * g[i] ** 2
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


@step
def _dot(left: Floats, right: Floats) -> float:
    """Sum in four lanes, which do not wait for each other."""
    a = b = c = d = 0.0
    whole = len(left) - len(left) % 4
    for i in range(0, whole, 4):
        a, b = a + left[i] * right[i], b + left[i + 1] * right[i + 1]
        c, d = c + left[i + 2] * right[i + 2], d + left[i + 3] * right[i + 3]
    for i in range(whole, len(left)):
        a += left[i] * right[i]
    return (a + b) + (c + d)
