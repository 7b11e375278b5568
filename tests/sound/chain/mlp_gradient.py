"""Right ways to back-propagate."""

import numpy as np

from tests.subjects import subject


def backward(weights, x, y, slope=lambda before: before > 0):
    w1, c1, w2, c2 = weights
    before = np.einsum("nd,dh->nh", x, w1) + c1
    hidden = np.maximum(before, 0)
    miss = hidden @ w2 + c2 - y
    outer = 2 * miss / len(x)
    inner = outer * w2.T * slope(before)
    return np.mean(miss**2), [x.T @ inner, inner.sum(axis=0), hidden.T @ outer, outer.sum(axis=0)]


@subject()
def slope_one_at_a_kink(weights, x, y):
    return backward(weights, x, y, lambda before: before >= 0)


@subject()
def slope_a_half_at_a_kink_as_lists(weights, x, y):
    loss, gradients = backward(weights, x, y, lambda before: np.heaviside(before, 0.5))
    return [float(loss), tuple(gradient.tolist() for gradient in gradients)]


@subject(float32=True)
def in_float32(weights, x, y):
    return backward([array.astype(np.float32) for array in weights], x.astype(np.float32), y.astype(np.float32))


@subject()
def in_batches(weights, x, y):
    batches = [(x[i : i + 100], y[i : i + 100]) for i in range(0, len(x), 100)]
    losses, gradients = zip(*(backward(weights, *batch) for batch in batches), strict=True)
    shares = [len(batch[0]) for batch in batches]
    return np.average(losses, 0, shares), [np.average(parts, 0, shares) for parts in zip(*gradients, strict=True)]
