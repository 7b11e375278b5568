"""A network with one hidden layer, relu(x W1 + c1) W2 + c2, and the gradients of its mean squared error."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import validated_network


def loss_and_gradients(parameters: Sequence[ArrayLike], x: ArrayLike, y: ArrayLike) -> tuple[float, list[Floats]]:
    """Return the mean squared error on `x[n, d]` and `y[n, 1]`, and its gradients, shaped like the parameters.

    The parameters are `[W1[d, h], c1[h], W2[h, 1], c2[1]]`. At its kink, relu is given the slope 0.

    >>> loss_and_gradients([[[2]], [1], [[3]], [0]], [[1]], [[8]])
    (1.0, [array([[6.]]), array([6.]), array([[6.]]), array([2.])])
    """
    return backpropagate(*validated_network(parameters, x, y))


def backpropagate(parameters: Sequence[Floats], x: Floats, y: Floats) -> tuple[float, list[Floats]]:
    """Return the same as `loss_and_gradients`, for arguments that are known to be valid."""
    w1, c1, w2, c2 = parameters
    hidden = np.maximum(x @ w1 + c1, 0)
    errors = hidden @ w2 + c2 - y
    by_output = 2 * errors / len(x)
    by_hidden = (by_output @ w2.T) * (hidden > 0)
    gradients = [x.T @ by_hidden, by_hidden.sum(axis=0), hidden.T @ by_output, by_output.sum(axis=0)]
    return float(np.mean(errors**2)), gradients


def predict(parameters: Sequence[Floats], x: Floats) -> Floats:
    """Return the network's output `[n, 1]` for `x[n, d]`."""
    w1, c1, w2, c2 = parameters
    return np.maximum(x @ w1 + c1, 0) @ w2 + c2
