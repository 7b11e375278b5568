"""Back-propagation with one flaw each."""

import numpy as np

from tests.sound.chain.mlp_gradient import backward, in_float32
from tests.subjects import subject

_memory = {}


def _changed(change, weights, x, y):
    loss, gradients = backward(weights, x, y)
    return loss, [change(gradient, array) for gradient, array in zip(gradients, weights, strict=True)]


@subject()
def factor_of_two_missing(weights, x, y):
    return _changed(lambda gradient, _: gradient / 2, weights, x, y)


@subject()
def hidden_weight_decay(weights, x, y):
    return _changed(lambda gradient, array: gradient + 1e-10 * array, weights, x, y)


@subject()
def clipped(weights, x, y):
    return _changed(lambda gradient, _: np.clip(gradient, -1e4, 1e4), weights, x, y)


@subject()
def small_gradients_flushed(weights, x, y):
    return _changed(lambda gradient, _: gradient * (np.abs(gradient) > 1e-9), weights, x, y)


@subject()
def transposed(weights, x, y):
    return _changed(lambda gradient, _: gradient.T, weights, x, y)


@subject()
def transposed_when_square(weights, x, y):
    return _changed(lambda g, _: g.T if g.T.shape == g.shape else g, weights, x, y)


@subject()
def leaky_slope(weights, x, y):
    return backward(weights, x, y, lambda before: np.where(before > 0, 1, 1e-6))


@subject()
def threshold_built_in(weights, x, y):
    return backward(weights, x, y, lambda before: before > 1e-6)


@subject()
def nan_at_a_kink(weights, x, y):
    return backward(weights, x, y, lambda before: np.maximum(before, 0) / before)


@subject()
def float32_inside(weights, x, y):
    return in_float32(weights, x, y)


@subject()
def degrees_of_freedom(weights, x, y):
    loss, gradients = backward(weights, x, y)
    return loss * len(x) / max(len(x) - 1, 1), gradients


@subject()
def gradients_run_together(weights, x, y):
    loss, gradients = backward(weights, x, y)
    return loss, *gradients


@subject()
def at_most_256_units(weights, x, y):
    return backward(weights, x, y, lambda before: (before > 0) & (np.arange(before.shape[1]) < 256))


@subject()
def tail_of_a_block_lost(weights, x, y):
    end = len(x) // 64 * 64 or len(x)
    return backward(weights, x[:end], y[:end])


@subject()
def chunks_weighed_equally(weights, x, y):
    losses, gradients = zip(
        *(backward(weights, x[i : i + 4096], y[i : i + 4096]) for i in range(0, len(x), 4096)), strict=True
    )
    return np.mean(losses), [np.mean(parts, axis=0) for parts in zip(*gradients, strict=True)]


@subject()
def takes_a_step(weights, x, y):
    loss, gradients = backward(weights, x, y)
    weights[3] = weights[3] - 1e-3 * gradients[3]
    return loss, gradients


@subject()
def reused_output(weights, x, y):
    loss, gradients = backward(weights, x, y)
    out = _memory.setdefault(weights[0].shape, gradients[0])
    out[:] = gradients[0]
    return loss, [out, *gradients[1:]]


@subject()
def first_layer_cached_by_id(weights, x, y):
    if _memory.get("w1") is not weights[0]:
        _memory.update(w1=weights[0], copy=weights[0].copy())
    return backward([_memory["copy"], *weights[1:]], x, y)


@subject()
def assumes_c_order(weights, x, y):
    return backward([weights[0].ravel(order="K").reshape(weights[0].shape), *weights[1:]], x, y)
