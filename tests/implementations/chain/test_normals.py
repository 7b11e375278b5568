import numpy as np
import pytest
from numpy.random import PCG64, PCG64DXSM, Generator, default_rng

from molgauge.implementations.chain import cpu_normal_sizes, normals
from molgauge.reference.chain import freely_jointed


def test_this_numpy_gets_the_fast_path():
    assert normals.matches_numpy()


@pytest.mark.parametrize("bits", [PCG64, PCG64DXSM])
def test_normals_and_the_state_after_them_are_numpys(bits):
    ours, theirs = Generator(bits(505)), Generator(bits(505))
    for count in 0, 1, 7, 2_000_000:
        for rng in ours, theirs:
            rng.random(dtype=np.float32)  # may leave half a word in the generator
        out = np.empty(count)
        normals.fill_normals(ours, out)
        assert out.tobytes() == theirs.standard_normal(count).tobytes()
        assert ours.bit_generator.state == theirs.bit_generator.state
    assert out.min() < -normals.TAIL < normals.TAIL < out.max()


def test_a_numpy_that_draws_otherwise_is_followed(monkeypatch):
    monkeypatch.setattr(normals, "_fill", lambda words, out: out.fill(0))
    monkeypatch.setattr(normals, "matches_numpy", normals.matches_numpy.__wrapped__)
    out = np.empty(10)
    normals.fill_normals(default_rng(0), out)
    assert np.array_equal(out, default_rng(0).standard_normal(10))


@pytest.mark.parametrize(("segments", "count"), [(0, 3), (3, 0), (1, 5), (13, 250), (512, 100), (20_000, 2)])
def test_sizes_are_those_of_the_references_chains(segments, count):
    ours, theirs = default_rng(1), default_rng(1)
    expected = freely_jointed.sample_squared_sizes(segments, count, theirs)
    np.testing.assert_allclose(cpu_normal_sizes.sample_squared_sizes(segments, count, ours), expected, rtol=1e-12)
    assert ours.random() == theirs.random()
