"""Back-propagation through the network relu(x W1 + c1) W2 + c2. Replace it with your own."""

import numpy as np


def loss_and_gradients(weights: list[np.ndarray], x: np.ndarray, y: np.ndarray) -> tuple[float, list[np.ndarray]]:
    """Return the mean squared error on `x[n, d]` and `y[n, 1]`, and its gradients by `[W1, c1, W2, c2]`."""
    if not len(x) or len(x) != len(y) or not all(np.isfinite(array).all() for array in (*weights, x, y)):
        raise ValueError("x and y need the same number of rows, one or more, and every value must be finite")
    w1, c1, w2, c2 = weights
    hidden = np.maximum(x @ w1 + c1, 0)
    misses = hidden @ w2 + c2 - y
    at_output = 2 * misses / len(x)
    at_hidden = np.where(hidden > 0, at_output @ w2.T, 0)
    gradients = [x.T @ at_hidden, at_hidden.sum(axis=0), hidden.T @ at_output, at_output.sum(axis=0)]
    return float(np.mean(misses**2)), gradients
