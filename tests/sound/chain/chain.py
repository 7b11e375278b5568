"""Right ways to draw freely jointed chains."""

import numpy as np

from tests.subjects import subject


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def on_sphere(heights, angles):
    ring = np.sqrt(1 - heights**2)
    return np.stack([ring * np.cos(angles), ring * np.sin(angles), heights], axis=-1)


def directions(rng, *shape):
    return on_sphere(rng.uniform(-1, 1, shape), rng.uniform(0, 2 * np.pi, shape))


def joined(bonds, length):
    beads = np.zeros((len(bonds), bonds.shape[1] + 1, 3), bonds.dtype)
    np.cumsum(bonds * bonds.dtype.type(length), axis=1, out=beads[:, 1:])
    return beads


@subject()
def archimedes(segments, length, count, rng):
    return joined(directions(rng, count, segments), length)


@subject(float32=True)
def normals_in_float32(segments, length, count, rng):
    return joined(unit(rng.standard_normal((count, segments, 3), dtype=np.float32)), length)


@subject()
def centred_far_away(segments, length, count, rng):
    beads = archimedes(segments, length, count, rng)
    return beads - beads.mean(axis=1, keepdims=True) + rng.uniform(-1e3, 1e3, (count, 1, 3))


@subject()
def each_chain_seeded(segments, length, count, rng):
    """Seeds each chain with 31 bits, and refuses to make none."""
    if not (count and segments):
        raise ValueError("nothing to make")
    normals = [np.random.default_rng(seed).normal(size=(segments, 3)) for seed in rng.integers(2**31, size=count)]
    return joined(unit(np.array(normals)), length)


@subject()
def rejection_in_a_ball(segments, length, count, rng):
    tries = np.random.RandomState(rng.integers(2**32)).uniform(-1, 1, (int(2.1 * count * segments) + 200, 3))
    inside = tries[np.sum(tries**2, axis=1) < 1][: count * segments]
    return joined(unit(inside).reshape(segments, count, 3).swapaxes(0, 1), length)


@subject(float32=True)
def rounded_in_a_large_box(segments, length, count, rng):
    return (archimedes(segments, length, count, rng) + rng.uniform(0, 5e3, (count, 1, 3))).astype(np.float32)
