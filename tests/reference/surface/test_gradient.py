"""The plain gradient, against closed forms and central differences of the plain areas."""

import numpy as np
import pytest

from molgauge.reference.surface.exact import areas
from molgauge.reference.surface.gradient import gradient


def test_pair_of_unequal_spheres():
    r, s, d = 3.0, 2.0, 4.0
    slopes = np.pi * r * (1 - (r**2 - s**2) / d**2), np.pi * s * (1 + (r**2 - s**2) / d**2)
    for weights, slope in zip(np.eye(2), slopes, strict=True):
        np.testing.assert_allclose(
            gradient([[0, 0, 0], [0, d, 0]], [r, s], 0.0, weights), [[0, -slope, 0], [0, slope, 0]], atol=1e-13
        )


@pytest.mark.parametrize("seed", range(3))
def test_central_differences(seed):
    rng, step = np.random.default_rng(seed), 1e-6
    xyz, radii, weights = rng.uniform(-3, 3, (6, 3)), rng.uniform(1, 2, 6), rng.uniform(-1, 1, 6)
    nudges = step * np.eye(18).reshape(18, 6, 3)
    expected = [(areas(xyz + nudge, radii, 1.4) - areas(xyz - nudge, radii, 1.4)) @ weights for nudge in nudges]
    np.testing.assert_allclose(gradient(xyz, radii, 1.4, weights).ravel(), np.divide(expected, 2 * step), 0, 1e-6)


@pytest.mark.parametrize(
    ("xyz", "radii"), [([], []), ([[0, 0, 0]], [1.7]), ([[0, 0, 0], [30, 0, 0]], [1, 2]), ([[0, 0, 0]] * 2, [1, 2])]
)
def test_no_arcs_no_gradient(xyz, radii):
    np.testing.assert_array_equal(
        gradient(xyz, radii, 1.4, np.ones(len(radii))), np.zeros((len(radii), 3)), strict=True
    )


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ([1.0], r"weights must have shape \(2,\)"),
        (1.0, r"weights must have shape \(2,\)"),
        ([1, np.nan], r"weights\[1\] is nan"),
        ([-np.inf, 1], r"weights\[0\] is -inf"),
    ],
)
def test_invalid_weights_are_named(weights, cause):
    with pytest.raises(ValueError, match=cause):
        gradient([[0, 0, 0], [1, 0, 0]], [1, 1], 1.4, weights)
