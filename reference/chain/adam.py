"""Training the network of `mlp` by Kingma and Ba's Adam, on all rows at every step."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import validated_network, whole_number
from molgauge.reference.chain.mlp import backpropagate

RATE, BETA_1, BETA_2, EPSILON = 0.003, 0.9, 0.999, 1e-8


def train(parameters: Sequence[ArrayLike], x: ArrayLike, y: ArrayLike, steps: int) -> tuple[list[Floats], Floats]:
    """Return the parameters after some steps from those given, and the loss before each step."""
    layers, inputs, targets = validated_network(parameters, x, y)
    losses = np.empty(whole_number("steps", steps))
    means, squares = [np.zeros_like(layer) for layer in layers], [np.zeros_like(layer) for layer in layers]
    layers = [layer.copy() for layer in layers]
    for t in range(1, steps + 1):
        losses[t - 1], gradients = backpropagate(layers, inputs, targets)
        for k, gradient in enumerate(gradients):
            means[k] = BETA_1 * means[k] + (1 - BETA_1) * gradient
            squares[k] = BETA_2 * squares[k] + (1 - BETA_2) * gradient**2
            mean, square = means[k] / (1 - BETA_1**t), squares[k] / (1 - BETA_2**t)
            layers[k] -= RATE * mean / (np.sqrt(square) + EPSILON)
    return layers, losses
