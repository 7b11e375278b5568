"""Faults in what a call keeps, changes or assumes about memory."""

from dataclasses import replace

import numpy as np

from tests.faults.surface.state import remembered
from tests.sound.surface.bases import overlaps
from tests.sound.surface.gradient.bases import EXACT
from tests.subjects import on


@on(EXACT)
def grows_radii(base, xyz, radii, probe, weights):
    """Adds the probe to the caller's radii."""
    radii += probe
    return base(xyz, radii, 0.0, weights)


@on(EXACT)
def negates_weights(base, xyz, radii, probe, weights):
    """Negates the caller's weights, to get forces."""
    weights *= -1
    return -base(xyz, radii, probe, weights)


@on(EXACT, argument="xyz")
@on(EXACT, argument="radii")
@on(EXACT, argument="probe")
@on(EXACT, argument="weights")
def cache_ignores(base, xyz, radii, probe, weights, memory, argument):
    """Leaves {argument} out of its cache's key."""
    given = {"xyz": xyz, "radii": radii, "probe": probe, "weights": weights}
    key = [np.asarray(value).tobytes() for name, value in given.items() if name != argument]
    return remembered(memory, key, base, *given.values()).copy()


@on(EXACT)
def weights_known_by_id(base, xyz, radii, probe, weights, memory):
    """Knows the weights by the identity of their array."""
    memory["weights"], key = weights, (xyz.tobytes(), radii.tobytes(), probe, id(weights))
    return remembered(memory, key, base, xyz, radii, probe, weights).copy()


@on(EXACT)
def stale_neighbours(base, xyz, radii, probe, weights, memory):
    """Keeps the neighbour list of under 200 atoms while the radii and probe stay the same."""
    if len(radii) >= 200:
        return base(xyz, radii, probe, weights)
    pairs = remembered(memory, (radii.tobytes(), probe), overlaps, xyz, radii, probe)
    return base.of_pairs(replace(pairs, xyz=np.ascontiguousarray(xyz)), weights)


@on(EXACT)
def reused_output(base, xyz, radii, probe, weights, memory):
    """Returns the same buffer while the number of atoms stays the same."""
    buffer = remembered(memory, len(radii), np.empty, xyz.shape)
    buffer[:] = base(xyz, radii, probe, weights)
    return buffer


@on(EXACT)
def sums_not_cleared(base, xyz, radii, probe, weights, memory):
    """Adds into an array that still holds the last call's gradient."""
    buffer = remembered(memory, len(radii), np.zeros, xyz.shape)
    buffer += base(xyz, radii, probe, weights)
    return buffer.copy()


@on(EXACT)
def buried_not_cleared(base, xyz, radii, probe, weights, memory):
    """Leaves the last call's row in place for an atom without arcs."""
    buffer, result = remembered(memory, len(radii), np.zeros, xyz.shape), base(xyz, radii, probe, weights)
    np.copyto(buffer, result, where=result.any(axis=1, keepdims=True))
    return buffer.copy()


@on(EXACT, atoms=0, calls=100)
@on(EXACT, atoms=4096, calls=10)
def rare_race(base, xyz, radii, probe, weights, memory, atoms, calls):
    """Loses one update in one call of {calls}, among those with more than {atoms} atoms."""
    result = base(xyz, radii, probe, weights)
    if len(result) > atoms:
        memory["calls"] = memory.get("calls", 0) + 1
        if memory["calls"] % calls == 0:
            result.flat[result.argmax()] *= 0.9
    return result


@on(EXACT)
def assumes_c_order(base, xyz, radii, probe, weights):
    """Writes its rows one after another into an array that is laid out like the coordinates."""
    return base(xyz, radii, probe, weights).ravel().reshape(xyz.shape, order="F" if np.isfortran(xyz) else "C")


@on(EXACT)
def ignores_stride(base, xyz, radii, probe, weights):
    """Reads weights from consecutive addresses, whatever their stride."""
    if weights.strides[0] > weights.itemsize:
        weights = np.nan_to_num(np.lib.stride_tricks.as_strided(weights, strides=(weights.itemsize,))).clip(-1, 1)
    return base(xyz, radii, probe, weights)
