import tracemalloc

import numpy as np
import pytest
from numpy.random import default_rng

from molgauge.implementations.chain.cpu_chains import chains
from molgauge.reference.chain.freely_jointed import mean_rg2, squared_sizes
from molgauge.tools.chain.statistics import chain_statistics


@pytest.mark.parametrize(("segments", "count"), [(0, 5), (1, 1000), (2, 2), (100, 8000), (300_000, 3)])
def test_moments_are_those_of_the_tuned_chains(segments, count):
    found = chain_statistics(segments, 1.5, count, default_rng(0))
    sizes = squared_sizes(chains(segments, 1.5, count, default_rng(0)))
    for moments, values in zip([found.r2, found.rg2], sizes, strict=True):
        expected = count, values.mean(), values.std(ddof=1), values.std(ddof=1) / np.sqrt(count)
        assert (moments.count, moments.mean, moments.deviation, moments.error) == pytest.approx(
            expected, rel=1e-11, abs=1e-14
        )


def test_threads_change_no_bit():
    assert len({chain_statistics(50, 1.0, 100_001, default_rng(1), threads) for threads in (None, 1, 2, 7)}) == 1


def test_ten_million_chains_are_right_in_the_memory_of_a_thousand():
    def traced(count):
        tracemalloc.start()  # it sees NumPy's arrays, and kernels cannot allocate
        try:
            return chain_statistics(4, 1.0, count, default_rng(2), threads=1), tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    chain_statistics(4, 1.0, 2, default_rng(2))  # compiles
    (_, few), (found, many) = traced(1000), traced(10_000_000)
    assert many < few + 1024 < 50_000  # bytes; larger Python integers take a few
    assert abs(found.r2.mean - 4) < 4.5 * found.r2.error
    assert abs(found.rg2.mean - mean_rg2(4)) < 4.5 * found.rg2.error
    assert found.r2.deviation == pytest.approx(np.sqrt(2 / 3 * 4 * 3), rel=1e-3)  # Var R² = ⅔ N (N − 1)


@pytest.mark.parametrize(("arguments", "message"), [((5, 1.0, 1), "count is 1"), ((-5, 1.0, 9), "segments is -5")])
def test_invalid_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        chain_statistics(*arguments, default_rng(0))
