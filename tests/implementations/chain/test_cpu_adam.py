import numpy as np
import pytest
from numpy.random import default_rng

from molgauge.implementations.chain import cpu_adam
from molgauge.reference.chain import adam


def problem(rows, units, inputs=2):
    w1, c1, w2, c2, x, y = map(
        default_rng(0).standard_normal, [(inputs, units), units, (units, 1), 1, (rows, inputs), (rows, 1)]
    )
    c1[:1] = -100  # a dead unit
    return [w1, c1, w2, c2], x, y


@pytest.mark.parametrize(("rows", "units", "steps"), [(45, 32, 200), (8, 5, 200), (1, 9, 50), (3, 0, 50), (9, 9, 0)])
def test_it_follows_the_reference(rows, units, steps):
    arguments = problem(rows, units)
    (parameters, losses), (expected, expected_losses) = (m.train(*arguments, steps) for m in (cpu_adam, adam))
    np.testing.assert_allclose(losses, expected_losses, rtol=1e-11)
    for ours, theirs, given, fresh in zip(parameters, expected, arguments[0], problem(rows, units)[0], strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-12, rtol=0, strict=True)
        assert np.array_equal(given, fresh)


def test_it_takes_two_inputs_only():
    with pytest.raises(ValueError, match=r"x must have shape \(n, 2\), not \(5, 3\)"):
        cpu_adam.train(*problem(5, 4, inputs=3), 1)
