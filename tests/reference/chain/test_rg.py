import numpy as np
import pytest
from numpy.random import default_rng

from molgauge.reference.chain.rg import radius_of_gyration

# Hard and invalid inputs are tested on the reference and its tuned version together, in tests/implementations/chain.


def test_it_is_taken_about_the_centre_of_mass():
    assert radius_of_gyration([[0, 0, 0], [10, 0, 0]], [1, 3]) == pytest.approx(np.sqrt(18.75), rel=1e-15)


def test_pair_identity():
    rng = default_rng(0)
    xyz, masses = rng.normal(size=(40, 3)), rng.random(40)
    pairs = masses @ ((xyz[:, None] - xyz) ** 2).sum(axis=2) @ masses / 2
    assert radius_of_gyration(xyz, masses) == pytest.approx(np.sqrt(pairs) / masses.sum(), rel=1e-14)
