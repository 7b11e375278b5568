import numpy as np
import pytest
from numpy.random import default_rng

from molgauge.reference.chain.split import split


@pytest.mark.parametrize("fraction", [1e-9, 0.1, 0.5, 0.8, 1 - 1e-9])
def test_groups_stay_whole_and_the_size_is_near(fraction):
    rng = default_rng(0)
    for _ in range(100):
        sizes = rng.geometric(rng.choice([0.02, 0.3, 1.0]), rng.integers(2, 30))
        groups = rng.permutation(np.repeat(rng.choice(2**62, len(sizes)) - 2**61, sizes))
        train, test = split(groups, fraction, rng)
        assert sorted([*train, *test]) == list(range(len(groups)))
        assert min(len(train), len(test)) > 0
        assert not set(groups[train]) & set(groups[test])
        assert abs(len(test) - fraction * len(groups)) <= sizes.max()


def test_the_seed_decides_and_every_group_gets_its_turn():
    def tested(seed):
        return split(list("abcde"), 0.2, default_rng(seed))[1].item()

    assert [tested(seed) for seed in range(20)] == [tested(seed) for seed in range(20)]
    assert {tested(seed) for seed in range(100)} == set(range(5))


@pytest.mark.parametrize(
    ("groups", "fraction", "message"),
    [
        ([4, 4, 4], 0.5, "two groups or more, not 1"),
        ([], 0.5, "two groups or more, not 0"),
        ([[1, 2]], 0.5, "groups must have shape"),
        ([1, np.nan], 0.5, r"groups\[1\] is nan"),
        ([1, 2], 0, "test_fraction is 0"),
        ([1, 2], 1, "test_fraction is 1"),
        ([1, 2], np.nan, "test_fraction is nan"),
    ],
)
def test_invalid_input_is_named(groups, fraction, message):
    with pytest.raises(ValueError, match=message):
        split(groups, fraction, default_rng(0))
