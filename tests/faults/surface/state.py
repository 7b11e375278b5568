"""Faults in what a call keeps, changes or assumes about memory."""

from dataclasses import replace

import numpy as np

from tests.sound.surface.bases import CELLS, EXACT, FEW_POINTS, POINTS, POINTS_32, SLICES, overlaps
from tests.sound.surface.point_sets import rotations
from tests.subjects import on


def remembered(memory, key, compute, *arguments):
    """Return the last result, unless the key has changed."""
    if memory.get("key") != key:
        memory.update(result=compute(*arguments), key=key)
    return memory["result"]


@on(EXACT, POINTS)
def grows_radii(base, xyz, radii, probe):
    """Adds the probe to the caller's radii."""
    radii += probe
    return base(xyz, radii, 0.0)


@on(EXACT)
def restores_radii(base, xyz, radii, probe):
    """Adds the probe to the caller's radii and takes it off again, which changes their last bits."""
    radii += probe
    areas = base(xyz, radii, 0.0)
    radii -= probe
    return areas


@on(SLICES)
def centres_input(base, xyz, radii, probe):
    """Moves the caller's atoms to the origin."""
    xyz -= xyz.sum(axis=0) / max(len(xyz), 1)
    return base(xyz, radii, probe)


@on(EXACT, POINTS)
def cached_by_id(base, xyz, radii, probe, memory):
    """Knows coordinates by the identity of their array."""
    memory["xyz"], key = xyz, (id(xyz), xyz.shape, radii.tobytes(), probe)
    return remembered(memory, key, base, xyz, radii, probe).copy()


@on(FEW_POINTS)
def cached_by_shape(base, xyz, radii, probe, memory):
    """Answers again for any input of the same shape."""
    return remembered(memory, xyz.shape, base, xyz, radii, probe).copy()


@on(EXACT)
def cached_by_radii(base, xyz, radii, probe, memory):
    """Leaves the coordinates out of its cache's key."""
    return remembered(memory, (radii.tobytes(), probe), base, xyz, radii, probe).copy()


@on(EXACT)
def cached_by_coordinates(base, xyz, radii, probe, memory):
    """Leaves the radii out of its cache's key."""
    return remembered(memory, (xyz.tobytes(), probe), base, xyz, radii, probe).copy()


@on(EXACT, POINTS)
def cache_ignores_probe(base, xyz, radii, probe, memory):
    """Leaves the probe out of its cache's key."""
    return remembered(memory, (xyz.tobytes(), radii.tobytes()), base, xyz, radii, probe).copy()


@on(EXACT)
def cached_by_ends(base, xyz, radii, probe, memory):
    """Knows coordinates by their first and last three rows, as in a printed array."""
    key = xyz[:3].tobytes(), xyz[-3:].tobytes(), radii.tobytes(), probe
    return remembered(memory, key, base, xyz, radii, probe).copy()


@on(EXACT)
def cached_when_close(base, xyz, radii, probe, memory):
    """Answers again if no atom has moved by 0.01 Å."""
    last = remembered(memory, (radii.tobytes(), probe), lambda: xyz.copy())
    if np.abs(xyz - last).max(initial=0) > 0.01:
        last[:] = xyz
    return base(last, radii, probe)


@on(FEW_POINTS)
def neighbour_list_without_skin(base, xyz, radii, probe, memory):
    """Keeps its neighbour list until an atom has moved by 0.5 Å."""
    if (
        "result" in memory
        and memory["result"].xyz.shape == xyz.shape
        and not np.allclose(xyz, memory["result"].xyz, 0, 0.5)
    ):
        memory.clear()
    pairs = remembered(memory, (radii.tobytes(), probe), overlaps, xyz, radii, probe)
    return base.shaded(replace(pairs, xyz=np.ascontiguousarray(xyz)))


@on(CELLS, POINTS)
def stale_neighbours(base, xyz, radii, probe, memory):
    """Keeps its neighbour list while the radii and probe stay the same."""
    pairs = remembered(memory, (radii.tobytes(), probe), overlaps, xyz, radii, probe)
    return base.shaded(replace(pairs, xyz=np.ascontiguousarray(xyz)))


@on(EXACT, POINTS_32)
def reused_output(base, xyz, radii, probe, memory):
    """Returns the same buffer while the number of atoms stays the same."""
    buffer = remembered(memory, len(radii), np.empty, len(radii))
    buffer[:] = base(xyz, radii, probe)
    return buffer


@on(POINTS)
def counts_not_cleared(base, xyz, radii, probe, memory):
    """Counts points into an array that still holds the last call's exposed fractions."""
    left = remembered(memory, len(radii), np.zeros, len(radii))
    pairs = overlaps(xyz, radii, probe)
    left[:] = left / base.claim["points"] + base.fractions(pairs.starts, pairs.caps())
    return pairs.spheres * left


@on(EXACT)
def buried_not_cleared(base, xyz, radii, probe, memory):
    """Leaves the last call's area in place for a buried atom."""
    buffer, areas = remembered(memory, len(radii), np.zeros, len(radii)), base(xyz, radii, probe)
    np.copyto(buffer, areas, where=areas > 0)
    return buffer.copy()


@on(EXACT, POINTS)
def rare_race(base, xyz, radii, probe, memory):
    """Loses one atom's area in one call of a hundred."""
    memory["calls"] = memory.get("calls", 0) + 1
    areas = base(xyz, radii, probe)
    if memory["calls"] % 100 == 0 and len(areas):
        areas[areas.argmax()] = 0
    return areas


@on(POINTS)
def unseeded_orientation(base, xyz, radii, probe):
    """Turns its points at random in every call."""
    return base((xyz - xyz[:1]) @ rotations(1, seed=None)[0], radii, probe)


@on(EXACT, POINTS)
def assumes_c_order(base, xyz, radii, probe):
    """Reads coordinates in the order in which they lie in memory."""
    return base(xyz.ravel(order="A").reshape(-1, 3), radii, probe)


@on(EXACT)
def ignores_stride(base, xyz, radii, probe):
    """Reads radii from consecutive addresses, whatever their stride."""
    if radii.strides[0] > radii.itemsize:
        radii = np.abs(np.nan_to_num(np.lib.stride_tricks.as_strided(radii, strides=(radii.itemsize,))))
    return base(xyz, radii, probe)
