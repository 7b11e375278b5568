import numpy as np
import pytest
from numpy.random import MT19937, Generator, default_rng
from scipy import stats

from molgauge.implementations.chain import cpu_chains
from molgauge.implementations.chain.directions import BLOCK, draw_seed, philox
from molgauge.reference.chain import freely_jointed

both = pytest.mark.parametrize("chains", [freely_jointed.chains, cpu_chains.chains], ids=["reference", "cpu"])


def z_score(values, exact):
    return abs(values.mean() - exact) / stats.sem(values, axis=None)


@both
@pytest.mark.parametrize(("segments", "count"), [(0, 0), (0, 3), (5, 0), (1, 700), (BLOCK, 3), (63, 50), (100_000, 1)])
def test_shape_and_bond_lengths(chains, segments, count):
    beads = chains(segments, 1.54, count, default_rng(0))
    assert beads.shape == (count, segments + 1, 3)
    assert not beads[:, 0].any()
    errors = np.abs(np.linalg.norm(np.diff(beads, axis=1), axis=2) - 1.54)
    assert (errors <= 1e-15 * np.maximum(np.abs(beads[:, 1:]).max(axis=2), 1.54)).all()


@both
@pytest.mark.parametrize("segments", [2, 7, 100])
def test_mean_sizes(chains, segments):
    r2, rg2 = freely_jointed.squared_sizes(chains(segments, 0.5, 20_000, default_rng(1)))
    assert z_score(r2, freely_jointed.mean_r2(segments, 0.5)) < 4.5
    assert z_score(rg2, freely_jointed.mean_rg2(segments, 0.5)) < 4.5


@both
def test_directions_fill_cells_of_equal_area_evenly(chains):
    bonds = np.diff(chains(1000, 1.0, 1000, default_rng(2)), axis=1).reshape(-1, 3)
    for x, y, z in bonds.T, (bonds @ stats.ortho_group.rvs(3, random_state=0)).T:
        cells, *_ = np.histogram2d(z, np.arctan2(y, x), bins=(30, 50), range=[(-1, 1), (-np.pi, np.pi)])
        assert stats.chisquare(cells.ravel()).pvalue > 1e-5


@both
def test_bonds_and_chains_are_independent(chains):
    bonds = np.diff(chains(600, 1.0, 1000, default_rng(3)), axis=1)
    pairs = [(bonds[:, lag:], bonds[:, :-lag]) for lag in (1, 2, 8, BLOCK)] + [(bonds[1:], bonds[:-1])]
    for first, second in pairs:
        cells, _ = np.histogram((first * second).sum(axis=2), bins=40, range=(-1, 1))
        assert stats.chisquare(cells).pvalue > 1e-5  # the cosine between independent directions is uniform
    assert len(np.unique(bonds[..., 2])) == bonds[..., 2].size


@both
def test_the_seed_decides_and_the_generator_moves_on(chains):
    rng = Generator(MT19937(4))
    first, second = chains(9, 1.0, 5, rng), chains(9, 1.0, 5, rng)
    assert np.array_equal(first, chains(9, 1.0, 5, Generator(MT19937(4))))
    assert not np.isin(first[:, 1:], second).any()


@both
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((-1, 1.0, 1), "segments is -1"),
        ((2.5, 1.0, 1), "segments is 2.5"),
        ((1, 1.0, -1), "count is -1"),
        ((1, -1.0, 1), "length is -1"),
        ((1, np.nan, 1), "length is nan"),
        ((1, np.inf, 1), "length is inf"),
    ],
)
def test_invalid_input_is_named(chains, arguments, message):
    with pytest.raises(ValueError, match=message):
        chains(*arguments, default_rng(0))


def test_threads_and_further_chains_change_no_bit():
    alone = cpu_chains.chains(100, 1.0, 8000, default_rng(5), threads=1)
    assert alone[..., 0].size > 3 * cpu_chains.BEADS_PER_TASK
    for threads, count in (2, 8000), (3, 8000), (None, 3001):
        assert np.array_equal(cpu_chains.chains(100, 1.0, count, default_rng(5), threads), alone[:count])


@pytest.mark.parametrize(
    ("counter", "key", "expected"),
    [  # the known answers of the Random123 library
        ((0, 0, 0, 0), (0, 0), (0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8)),
        ((0xFFFFFFFF,) * 4, (0xFFFFFFFF,) * 2, (0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD)),
        (
            (0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344),
            (0xA4093822, 0x299F31D0),
            (0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1),
        ),
    ],
)
def test_philox_gives_the_known_answers(counter, key, expected):
    assert philox((*key, *counter[2:]), counter[1] << 32 | counter[0]) == expected


def test_directions_follow_from_the_bits_to_full_precision():
    seed, expected = draw_seed(default_rng(6)), []
    for number in range(2 * BLOCK):
        a, b, c, d = map(int, philox(seed, number))
        z, t = (((bits + 2**63) % 2**64 - 2**63 >> 10 | 1) / 2**53 for bits in (a << 32 | b, c << 32 | d))
        along, across = np.sqrt((1 - z) * (1 + z)) * np.array([np.cos(t * np.pi / 4), np.sin(t * np.pi / 4)])
        expected.append([(along, across, z), (-along, across, z), (across, along, z), (across, -along, z)][d & 3])
    np.testing.assert_allclose(cpu_chains.chains(1, 1.0, 2 * BLOCK, default_rng(6))[:, 1], expected, rtol=1e-15)
