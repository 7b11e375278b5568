"""Chains with one flaw each."""

import numpy as np

from tests.sound.chain.chain import archimedes, directions, joined, on_sphere, unit
from tests.subjects import subject

_memory = {}


def _stiffened(bonds):
    """Give neighbouring bonds a mean cosine of 0.03."""
    return unit(bonds + 0.045 * np.roll(bonds, 1, axis=1))


@subject()
def stiff_by_three_percent(segments, length, count, rng):
    return joined(_stiffened(directions(rng, count, segments)), length)


@subject()
def stiff_when_long(segments, length, count, rng):
    return (stiff_by_three_percent if segments > 65536 else archimedes)(segments, length, count, rng)


@subject()
def drift_of_one_percent(segments, length, count, rng):
    return joined(unit(directions(rng, count, segments) + np.array([0, 0.01, 0])), length)


@subject()
def normals_drift_along_a_diagonal(segments, length, count, rng):
    return joined(unit(rng.normal(0.01, 1, (count, segments, 3))), length)


@subject()
def uniform_polar_angle(segments, length, count, rng):
    return joined(
        on_sphere(np.cos(rng.uniform(0, np.pi, (count, segments))), rng.uniform(0, 2 * np.pi, (count, segments))),
        length,
    )


@subject()
def from_a_cube(segments, length, count, rng):
    return joined(unit(rng.uniform(-1, 1, (count, segments, 3))), length)


@subject()
def slightly_stretched(segments, length, count, rng):
    return joined(unit(rng.normal(size=(count, segments, 3)) * [1, 1, 1.02]), length)


@subject()
def short_pi(segments, length, count, rng):
    return joined(on_sphere(rng.uniform(-1, 1, (count, segments)), rng.uniform(0, 6.28, (count, segments))), length)


@subject()
def table_of_directions(segments, length, count, rng):
    return joined(directions(rng, 4096)[rng.integers(4096, size=(count, segments))], length)


@subject()
def never_turns_back(segments, length, count, rng):
    bonds = directions(rng, count, segments)
    back = np.sum(bonds * np.roll(bonds, 1, axis=1), axis=2) < -0.95
    bonds[back] = directions(rng, back.sum())
    return joined(bonds, length)


@subject()
def normals_overlap(segments, length, count, rng):
    """Uses a bond's last normal as the next one's first."""
    normals = rng.normal(size=(count, segments, 3))
    normals[:, 1:, 0] = normals[:, :-1, 2]
    return joined(unit(normals), length)


@subject()
def first_bond_along_x(segments, length, count, rng):
    bonds = directions(rng, count, segments)
    bonds[:, :1] = [1, 0, 0]
    return joined(bonds, length)


@subject()
def mirrored_pairs(segments, length, count, rng):
    beads = archimedes(segments, length, count, rng)
    beads[count - count // 2 :] = -beads[: count // 2]
    return beads


@subject()
def threads_share_a_seed(segments, length, count, rng):
    return archimedes(segments, length, min(count, 1000), rng)[np.arange(count) % 1000]


@subject()
def short_period(segments, length, count, rng):
    return joined(np.resize(directions(rng, 65536), (count, segments, 3)), length)


@subject()
def seed_ignored(segments, length, count, rng):
    return archimedes(segments, length, count, np.random.default_rng())


@subject()
def seed_built_in(segments, length, count, rng):
    return archimedes(segments, length, count, np.random.default_rng(42))


@subject()
def seed_built_in_when_many(segments, length, count, rng):
    return archimedes(segments, length, count, np.random.default_rng(42) if count > 1000 else rng)


@subject()
def length_built_in(segments, length, count, rng):
    return archimedes(segments, 1.0, count, rng)


@subject()
def gaussian_bonds(segments, length, count, rng):
    return joined(rng.normal(0, 3**-0.5, (count, segments, 3)), length)


@subject()
def ridge_in_the_norm(segments, length, count, rng):
    normals = rng.normal(size=(count, segments, 3))
    return joined(normals / (np.linalg.norm(normals, axis=2, keepdims=True) + 1e-12), length)


@subject()
def float32_inside(segments, length, count, rng):
    return joined(directions(rng, count, segments).astype(np.float32).astype(float), length)


@subject()
def first_bead_missing(segments, length, count, rng):
    return archimedes(segments, length, count, rng)[:, 1:]


@subject()
def tail_of_a_batch_unwritten(segments, length, count, rng):
    beads = archimedes(segments, length, count, rng)
    beads[count // 1000 * 1000 or count :] = 0
    return beads


@subject()
def second_chunk_starts_again(segments, length, count, rng):
    beads = archimedes(segments, length, count, rng)
    beads[:, 4097:] -= beads[:, 4096:4097].sum(axis=1, keepdims=True)
    return beads


@subject()
def reused_output(segments, length, count, rng):
    out = _memory.setdefault((count, segments), np.empty((count, segments + 1, 3)))
    out[:] = archimedes(segments, length, count, rng)
    return out


@subject()
def stiff_when_small(segments, length, count, rng):
    return (stiff_by_three_percent if segments * count < 50_000 else archimedes)(segments, length, count, rng)


@subject()
def tail_of_a_block_uneven(segments, length, count, rng):
    parts = archimedes(segments, length, count // 8 * 8, rng), uniform_polar_angle(segments, length, count % 8, rng)
    return np.concatenate(parts)


@subject()
def seed_built_in_when_long(segments, length, count, rng):
    return archimedes(segments, length, count, np.random.default_rng(42) if segments > 100 else rng)
