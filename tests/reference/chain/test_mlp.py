import numpy as np
import pytest
from numpy.random import default_rng

from molgauge.reference.chain.adam import RATE, train
from molgauge.reference.chain.mlp import loss_and_gradients, predict


def problem(rows=20, inputs=3, units=7):
    w1, c1, w2, c2, x, y = map(
        default_rng(0).standard_normal, [(inputs, units), units, (units, 1), 1, (rows, inputs), (rows, 1)]
    )
    return [w1, c1, w2, c2], x, y


def test_gradients_match_central_differences():
    parameters, x, y = problem()
    loss, gradients = loss_and_gradients(parameters, x, y)
    assert loss == pytest.approx(np.mean((predict(parameters, x) - y) ** 2), rel=1e-15)
    step = 1e-5
    assert np.abs(x @ parameters[0] + parameters[1]).min() > 10 * step  # no kink is crossed
    for values, gradient in zip(parameters, gradients, strict=True):
        assert gradient.shape == values.shape
        for place in np.ndindex(values.shape):
            losses, original = [], values[place]
            for values[place] in original + step, original - step:
                losses.append(loss_and_gradients(parameters, x, y)[0])
            values[place] = original
            assert gradient[place] == pytest.approx((losses[0] - losses[1]) / (2 * step), abs=1e-7)


def test_a_unit_at_its_kink_has_no_slope():
    _, gradients = loss_and_gradients([[[1]], [-1], [[3]], [0]], [[1]], [[2]])
    assert [gradient.item() for gradient in gradients] == [0, 0, 0, -4]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda p, x, y: (p[:3], x, y), "four arrays"),
        (lambda p, x, y: (p, x, y[:, 0]), r"y must have shape \(20, 1\), not \(20,\)"),
        (lambda p, x, y: (p, x[:, :2], y), r"W1 must have shape \(2, 7\), not \(3, 7\)"),
        (lambda p, x, y: (p, x[:0], y[:0]), "a row or more"),
        (lambda p, x, y: (p, x * np.nan, y), r"x\[0, 0\] is nan"),
        (lambda p, x, y: ([*p[:3], [np.inf]], x, y), r"c2\[0\] is inf"),
    ],
)
def test_invalid_input_is_named(spoil, message):
    with pytest.raises(ValueError, match=message):
        loss_and_gradients(*spoil(*problem()))


def test_adams_first_step_moves_each_weight_by_the_rate():
    parameters, x, y = problem()
    loss, gradients = loss_and_gradients(parameters, x, y)
    moved, losses = train(parameters, x, y, 1)
    assert losses.tolist() == [loss]
    for before, after, gradient in zip(parameters, moved, gradients, strict=True):
        np.testing.assert_allclose(before - after, RATE * gradient / (np.abs(gradient) + 1e-8), atol=1e-15)
