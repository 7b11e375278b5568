import numpy as np
import pytest
from numpy.random import default_rng

from molgauge.reference.chain.freely_jointed import chains, mean_r2, mean_rg2, squared_sizes

# What `chains` shares with its tuned version is tested on both, in tests/implementations/chain.


@pytest.mark.parametrize(
    ("beads", "r2", "rg2"),
    [
        ([(0, 0), (1, 0), (1, 1)], 2, 4 / 9),
        ([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], 0, 0.48),
        ([(0, 0), (1, 0), (0, 0), (1, 0), (0, 0)], 0, 0.24),
        ([(5, 5), (5, 8)], 9, 9 / 4),
    ],
)
def test_worked_sizes(beads, r2, rg2):
    assert np.ravel(squared_sizes(np.array([beads], float))) == pytest.approx([r2, rg2], abs=1e-15)


@pytest.mark.parametrize("segments", [0, 1, 2, 9, 64])
def test_exact_means_follow_from_the_pair_identity(segments):
    bead = np.arange(segments + 1)
    squared_distances = 1.5**2 * np.abs(bead[:, None] - bead)
    assert mean_r2(segments, 1.5) == squared_distances[0, -1]
    assert mean_rg2(segments, 1.5) == pytest.approx(squared_distances.mean() / 2, rel=1e-15)


def test_bonds_are_the_generators_normals_in_order():
    normals = default_rng(3).standard_normal((4, 6, 3))
    bonds = np.diff(chains(6, 2.0, 4, default_rng(3)), axis=1)
    np.testing.assert_allclose(bonds * np.linalg.norm(normals, axis=2, keepdims=True), 2 * normals, atol=1e-14)
