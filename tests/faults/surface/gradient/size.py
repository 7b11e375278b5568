"""Faults that show only at some number of atoms."""

import numpy as np

from tests.sound.surface.bases import overlaps
from tests.sound.surface.gradient.bases import EXACT, TEXTBOOK_32
from tests.subjects import on


@on(EXACT, block=8)
@on(TEXTBOOK_32, block=256)
def tail_unwritten(base, xyz, radii, probe, weights, block):
    """Leaves out the atoms after the last full block of {block}."""
    result = base(xyz, radii, probe, weights)
    result[len(result) // block * block or len(result) :] = 0
    return result


@on(EXACT)
def full_block_loses_last(base, xyz, radii, probe, weights):
    """Overlooks the last atom's area when the atoms fill blocks of 64 exactly."""
    return base(xyz, radii, probe, np.append(weights[:-1], weights[-1:] * (len(weights) % 64 > 0)))


@on(EXACT, chunk=4096)
def chunks_apart(base, xyz, radii, probe, weights, chunk):
    """Finds neighbours only within each chunk of {chunk} atoms."""
    chunks = [slice(first, first + chunk) for first in range(0, max(len(radii), 1), chunk)]
    return np.vstack([base(xyz[rows], radii[rows], probe, weights[rows]) for rows in chunks])


@on(EXACT, chunk=1024)
@on(TEXTBOOK_32, chunk=4096)
def first_chunks_weights(base, xyz, radii, probe, weights, chunk):
    """Reads the weights of the first {chunk} atoms again for every later chunk."""
    return base(xyz, radii, probe, np.resize(weights[:chunk], len(weights)))


@on(EXACT)
def large_in_float32(base, xyz, radii, probe, weights):
    """Stores the coordinates of more than 4,096 atoms in single precision."""
    return base(xyz.astype(np.float32) if len(radii) > 4096 else xyz, radii, probe, weights)


@on(EXACT)
def large_short_search(base, xyz, radii, probe, weights):
    """Searches 0.01 Å too short on its path for more than 4,096 atoms."""
    if len(radii) <= 4096:
        return base(xyz, radii, probe, weights)
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.depths < 0.01, weights)


@on(EXACT)
def large_with_water_probe(base, xyz, radii, probe, weights):
    """Has the probe built into its path for more than 4,096 atoms."""
    return base(xyz, radii, 1.4 if len(radii) > 4096 else probe, weights)
