"""Full-batch Adam for a network with two inputs and one hidden layer, all steps in one kernel.

The forward pass puts a row in each lane, and the backward pass a hidden unit, so neither sums across lanes. Rows and
units are padded to whole vectors. A padding unit has no weights, so it is never active and never moves.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.branchless import choose
from molgauge.implementations.compiling import kernel, step
from molgauge.implementations.memory import Pointer, load, pointer, store
from molgauge.implementations.vectors import DOUBLES, spread
from molgauge.reference.arrays import Floats
from molgauge.reference.chain.adam import BETA_1, BETA_2, EPSILON, RATE
from molgauge.reference.chain.arguments import validated_network, whole_number

WEIGHTS, GRADIENTS, MEANS, SQUARES = range(4)  # the planes of the state, each of the rows below
W1_A, W1_B, C1, W2, C2 = range(5)
A, B, TARGET, ERROR = range(4)  # the rows of the data; A and B are the inputs
NEGLIGIBLE = 1e-150  # a dead unit's moments decay until they are subnormal, which some CPUs are very slow at


def train(parameters: Sequence[ArrayLike], x: ArrayLike, y: ArrayLike, steps: int) -> tuple[list[Floats], Floats]:
    """Return the parameters after some steps from those given, and the loss before each step, for `x[n, 2]`."""
    (w1, c1, w2, c2), inputs, targets = validated_network(parameters, x, y)
    if inputs.shape[1] != 2:
        raise ValueError(f"x must have shape (n, 2), not {inputs.shape}; the reference trains on any number of inputs")
    rows, units, losses = len(inputs), len(c1), np.empty(whole_number("steps", steps))
    state, data = np.zeros((4, 5, _padded(max(units, 1)))), np.zeros((4, _padded(rows)))
    weights = state[WEIGHTS]
    weights[:C2, :units], weights[C2, :1] = np.vstack([w1, c1, w2.T]), c2
    data[:ERROR, :rows] = np.hstack([inputs, targets]).T
    _train(state, data, rows, losses)
    return [weights[:C1, :units], weights[C1, :units], weights[W2, :units, None], weights[C2, :1]], losses


def _padded(size: int) -> int:
    return size + -size % DOUBLES


@kernel
def _train(state: Floats, data: Floats, rows: int, losses: Floats) -> None:
    decay_1 = decay_2 = 1.0
    for t in range(len(losses)):
        _forward(state, data)
        losses[t] = _backward(state, data, rows)
        decay_1, decay_2 = BETA_1 * decay_1 if decay_1 > NEGLIGIBLE else 0.0, BETA_2 * decay_2
        _update(state, RATE / (1 - decay_1), 1 / (1 - decay_2))


@step
def _row(state: Floats, plane: int, row: int) -> Pointer:
    return pointer(state, (plane * state.shape[1] + row) * state.shape[2])


@step
def _forward(state: Floats, data: Floats) -> None:
    """Find each row's error."""
    wa, wb, c1 = _row(state, WEIGHTS, W1_A), _row(state, WEIGHTS, W1_B), _row(state, WEIGHTS, C1)
    w2, c2, width = _row(state, WEIGHTS, W2), _row(state, WEIGHTS, C2), data.shape[1]
    for first in range(0, width, DOUBLES):
        rows, output = pointer(data, first), spread(0.0)
        a, b = load(rows, A * width), load(rows, B * width)
        for unit in range(state.shape[2]):
            output += max(a * wa[unit] + b * wb[unit] + c1[unit], 0.0) * w2[unit]
        store(rows, ERROR * width, output + c2[0] - load(rows, TARGET * width))


@step
def _backward(state: Floats, data: Floats, rows: int) -> float:
    """Find the gradients, and return the loss."""
    width, scale = data.shape[1], 2 / rows
    a, b, errors = pointer(data, A * width), pointer(data, B * width), pointer(data, ERROR * width)
    for first in range(0, state.shape[2], DOUBLES):
        wa, wb = load(_row(state, WEIGHTS, W1_A), first), load(_row(state, WEIGHTS, W1_B), first)
        c1, w2 = load(_row(state, WEIGHTS, C1), first), load(_row(state, WEIGHTS, W2), first)
        by_a = by_b = by_bias = spread(0.0)
        for k in range(rows):
            error = choose(wa * a[k] + wb * b[k] + c1 > 0.0, spread(errors[k]), 0.0)
            by_a, by_b, by_bias = by_a + error * a[k], by_b + error * b[k], by_bias + error
        store(_row(state, GRADIENTS, W1_A), first, scale * w2 * by_a)
        store(_row(state, GRADIENTS, W1_B), first, scale * w2 * by_b)
        store(_row(state, GRADIENTS, C1), first, scale * w2 * by_bias)
        # An active unit is linear in its weights, so the same three sums give the gradient of W2.
        store(_row(state, GRADIENTS, W2), first, scale * (wa * by_a + wb * by_b + c1 * by_bias))
    total = loss = 0.0
    for k in range(rows):
        total, loss = total + errors[k], loss + errors[k] * errors[k]
    _row(state, GRADIENTS, C2)[0] = scale * total
    return loss / rows


@step
def _update(state: Floats, rate: float, correction: float) -> None:
    weights, gradients = _row(state, WEIGHTS, 0), _row(state, GRADIENTS, 0)
    means, squares = _row(state, MEANS, 0), _row(state, SQUARES, 0)
    for k in range(0, C2 * state.shape[2] + 1, DOUBLES):
        gradient = load(gradients, k)
        mean = BETA_1 * load(means, k) + (1 - BETA_1) * gradient
        square = BETA_2 * load(squares, k) + (1 - BETA_2) * gradient * gradient
        store(means, k, choose(abs(mean) < NEGLIGIBLE, 0.0, mean))
        store(squares, k, square)
        store(weights, k, load(weights, k) - rate * mean / (math.sqrt(correction * square) + EPSILON))
