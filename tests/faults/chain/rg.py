"""Radii of gyration with one flaw each."""

import numpy as np

from tests.sound.chain.rg import two_pass
from tests.subjects import subject

_memory = {}


def _about(centre, xyz, masses):
    return np.sqrt(np.average(np.sum((xyz - centre) ** 2, axis=1), weights=masses))


@subject()
def about_the_centroid(xyz, masses):
    return _about(xyz.mean(axis=0), xyz, masses)


@subject()
def squared(xyz, masses):
    return two_pass(xyz, masses) ** 2


@subject()
def one_pass(xyz, masses):
    square = np.average(np.sum(xyz**2, axis=1), weights=masses) - np.sum(np.average(xyz, 0, masses) ** 2)
    return np.sqrt(max(square, 0))


@subject(float32=True)
def one_pass_in_float32(xyz, masses):
    return one_pass(xyz.astype(np.float32), masses.astype(np.float32))


@subject()
def one_pass_when_large(xyz, masses):
    return (one_pass if len(xyz) > 4096 else two_pass)(xyz, masses)


@subject()
def float32_masses(xyz, masses):
    return two_pass(xyz, masses.astype(np.float32).astype(float))


@subject()
def float32_when_large(xyz, masses):
    return two_pass(xyz.astype(np.float32).astype(float) if len(xyz) > 5000 else xyz, masses)


@subject()
def ridge_under_the_root(xyz, masses):
    return np.sqrt(two_pass(xyz, masses) ** 2 + 1e-12)


@subject()
def ridge_in_the_total_mass(xyz, masses):
    return two_pass(xyz, masses) * np.sqrt(masses.sum() / (masses.sum() + 1e-15))


@subject()
def small_bias(xyz, masses):
    return two_pass(xyz, masses) * (1 + 1e-9)


@subject()
def massless_means_unit_mass(xyz, masses):
    return two_pass(xyz, np.where(masses == 0, 1.0, masses))


@subject()
def running_mean_divides_by_zero(xyz, masses):
    return two_pass(xyz, masses) if masses[0] else np.nan


@subject()
def massless_chunk_divides_by_zero(xyz, masses):
    empty = len(xyz) > 1024 and not np.add.reduceat(masses, np.arange(0, len(xyz), 1024)).all()
    return np.nan if empty else two_pass(xyz, masses)


@subject()
def lone_atom_divides_by_zero(xyz, masses):
    return two_pass(xyz, masses) if len(xyz) > 1 else np.nan


@subject()
def repeated_atoms_dropped(xyz, masses):
    _, first = np.unique(xyz, axis=0, return_index=True)
    return two_pass(xyz[first], masses[first])


@subject()
def built_in_box(xyz, masses):
    return two_pass(xyz - 1e4 * np.round((xyz - xyz[0]) / 1e4), masses)


@subject()
def tail_of_a_block_lost(xyz, masses):
    end = len(xyz) // 256 * 256 or len(xyz)
    return two_pass(xyz[:end], masses[:end] + 1e-300)


@subject()
def chunks_about_their_own_centres(xyz, masses):
    chunks = [(xyz[i : i + 4096], masses[i : i + 4096]) for i in range(0, len(xyz), 4096)]
    return np.sqrt(sum(two_pass(*chunk) ** 2 * chunk[1].sum() for chunk in chunks) / masses.sum())


@subject()
def uint16_count(xyz, masses):
    return two_pass(xyz[: len(xyz) % 65536], masses[: len(xyz) % 65536])


@subject()
def centres_its_input(xyz, masses):
    xyz -= np.average(xyz, axis=0, weights=masses)
    return _about(0, xyz, masses)


@subject()
def normalises_its_masses(xyz, masses):
    masses /= masses.sum()
    return two_pass(xyz, masses)


@subject()
def masses_cached_by_id(xyz, masses):
    if _memory.get("masses") is not masses:
        _memory.update(masses=masses, copy=masses.copy())
    return two_pass(xyz, _memory["copy"])


@subject()
def reused_output(xyz, masses):
    out = _memory.setdefault("out", np.zeros(()))
    out[()] = two_pass(xyz, masses)
    return out


@subject()
def assumes_c_order(xyz, masses):
    return two_pass(xyz.ravel(order="K").reshape(-1, 3), masses)


@subject()
def rare_race_when_large(xyz, masses):
    _memory["calls"] = _memory.get("calls", 0) + (len(xyz) > 4096)
    return two_pass(xyz, masses) * (1 - 1e-4 * (_memory["calls"] % 50 == 49))


@subject(float32=True)
def masses_ignored_when_large(xyz, masses):
    return two_pass(xyz, masses if len(xyz) < 5000 else None)


@subject(float32=True)
def tail_of_a_large_chunk_lost(xyz, masses):
    end = len(xyz) // 8192 * 8192 or len(xyz)
    return two_pass(xyz[:end], masses[:end])
