"""Back-propagation through one hidden layer, with the same S-shaped function in the hidden and the output layer.

The error of a batch is E = ½ Σ (target − output)². With δ = (output − target) g′(output's sum), ∂E/∂w is δ times the
hidden unit's value for an output weight, and δ w g′(the unit's sum) times the input for a hidden one. Both functions
give their own slope: tanh′ = 1 − g², and sigmoid′ = g (1 − g).

All the weights lie in one vector: for each hidden unit its inputs' weights and its bias, then the output's likewise.
"""

import math

from molgauge.implementations.compiling import kernel, step
from molgauge.reference.arrays import Floats, Indices


@kernel
def train_pass(
    weights: Floats,
    alive: Floats,
    x: Floats,
    targets: Floats,
    order: Indices,
    batch: int,
    tanh: bool,
    rate: float,
    momentum: float,
    velocity: Floats,
    hidden: Floats,
) -> None:
    """Show the rows once, in `order`, and move the weights after each batch by `rate` times ∂E/∂w per row.

    `alive` is 0 for a pruned weight and 1 for the rest. `velocity` lasts from pass to pass; `hidden` is scratch.
    """
    width = x.shape[1] + 1
    top = len(hidden) * width
    for first in range(0, len(order), batch):
        rows = order[first : first + batch]
        for k in range(len(weights)):
            velocity[k] *= momentum
        for row in rows:
            output = _forward(weights, x[row], tanh, hidden)
            push = rate / len(rows) * (targets[row] - output) * _slope(output, tanh)
            for unit in range(len(hidden)):
                back = push * weights[top + unit] * _slope(hidden[unit], tanh)
                own = velocity[unit * width :]
                for column in range(width - 1):
                    own[column] += back * x[row, column]
                own[width - 1] += back
                velocity[top + unit] += push * hidden[unit]
            velocity[-1] += push
        for k in range(len(weights)):
            weights[k] += velocity[k] * alive[k]


@kernel
def outputs(weights: Floats, x: Floats, tanh: bool, hidden: Floats, found: Floats) -> None:
    """Put the network's output for each row in `found`."""
    for row in range(len(x)):
        found[row] = _forward(weights, x[row], tanh, hidden)


@step
def _forward(weights: Floats, inputs: Floats, tanh: bool, hidden: Floats) -> float:
    width = len(inputs) + 1
    for unit in range(len(hidden)):
        hidden[unit] = _unit(weights[unit * width :], inputs, tanh)
    return _unit(weights[len(hidden) * width :], hidden, tanh)


@step
def _unit(weights: Floats, inputs: Floats, tanh: bool) -> float:
    total = weights[len(inputs)]
    for k in range(len(inputs)):
        total += weights[k] * inputs[k]
    return math.tanh(total) if tanh else 1 / (1 + math.exp(-total))


@step
def _slope(value: float, tanh: bool) -> float:
    return 1 - value * value if tanh else value * (1 - value)
