"""The Shrake-Rupley and Lee-Richards references converge to the exact one, each at its own rate."""

import numpy as np
import pytest

from molgauge.formats.proteins import bundled_proteins
from molgauge.reference.surface import exact, lee_richards, shrake_rupley
from molgauge.tools.surface.radii import bondi_radii

both = pytest.mark.parametrize("sampled", [shrake_rupley.areas, lee_richards.areas], ids=["points", "slices"])


@pytest.fixture(scope="module")
def fragment():
    protein = bundled_proteins()[0]
    args = protein.xyz[:200], bondi_radii(protein.elements[:200]), 1.4
    return args, exact.areas(*args)


# Of N points, about √N lie near the boundary, so the error is N^¼ points in N. With slices, the exposed share rises as
# a square root at the top and bottom of each circle, where the midpoint rule has order 3/2. For a top that lies ε from
# the pole the error goes as 1/ε, and the mean over ε adds a factor of log N.
@pytest.mark.parametrize(
    ("sampled", "counts", "order", "logarithms"),
    [
        (shrake_rupley.areas, [100, 400, 1600, 6400, 25600], 0.75, 0),
        (lee_richards.areas, [10, 30, 90, 270, 810], 1.5, 1),
    ],
    ids=["points", "slices"],
)
def test_error_falls_at_the_rate_that_theory_gives(fragment, sampled, counts, order, logarithms):
    args, expected = fragment
    errors = np.array([np.abs(sampled(*args, count) - expected).mean() for count in counts])
    slope = np.polyfit(np.log(counts), np.log(errors / np.log(counts) ** logarithms), 1)[0]
    assert np.all(np.diff(errors) < 0)
    assert -slope == pytest.approx(order, rel=0.1)
    assert errors[-1] < 1e-3 * expected.mean()


@both
@pytest.mark.parametrize("count", [1, 7, 100])
def test_lone_engulfed_and_identical_spheres_need_no_sampling(sampled, count):
    xyz, radii = [[0, 0, 0], [0.3, 0, 0], [30, 0, 0], [30, 0, 0], [0, 30, 0]], [2.2, 1.0, 1.7, 1.7, 0.0]
    np.testing.assert_allclose(
        sampled(xyz, radii, 1.4, count), 4 * np.pi * np.square([3.6, 0, 3.1, 0, 1.4]), rtol=1e-14
    )


@both
def test_a_cut_between_two_bands_is_exact(sampled):
    """Both methods divide z evenly. The plane between these spheres leaves each 15 of its 20 bands."""
    np.testing.assert_allclose(sampled([[0, 0, 0], [0, 0, 3]], [1.6, 1.6], 1.4, 20), 27 * np.pi, rtol=1e-14)


@both
def test_no_atoms(sampled):
    assert sampled(np.empty((0, 3)), [], 1.4).shape == (0,)


@both
def test_invalid_spheres_are_refused(sampled):
    with pytest.raises(ValueError, match=r"radii\[0\] is -1"):
        sampled([[0, 0, 0]], [-1.0], 1.4)


@pytest.mark.parametrize(("sampled", "name"), [(shrake_rupley.areas, "points"), (lee_richards.areas, "slices")])
@pytest.mark.parametrize("count", [0, -3, 2.5, np.nan, None, "100"])
def test_an_impossible_number_of_samples_is_refused(sampled, name, count):
    with pytest.raises(ValueError, match=f"{name} is {count!r}"):
        sampled([[0, 0, 0]], [1.7], 1.4, **{name: count})


def test_golden_spiral_has_the_moments_of_a_sphere():
    """Random points would miss by about 0.02 and 0.01."""
    points = shrake_rupley.golden_spiral(960)
    np.testing.assert_allclose(np.linalg.norm(points, axis=1), 1, rtol=1e-14)
    np.testing.assert_allclose(points.mean(axis=0), 0, atol=1 / 960)
    np.testing.assert_allclose(points.T @ points / 960, np.eye(3) / 3, rtol=0, atol=1 / 960)
