"""Exact implementations, with the habits that the contract allows."""

import numpy as np

from tests.sound.surface.bases import CELLS, CELLS_32, EXACT, Pairs, overlaps
from tests.subjects import on, subject


@on(CELLS, CELLS_32)
def power_diagram(base, xyz, radii, probe):
    """Sums the solid angles of each power cell's faces."""
    return base(xyz, radii, probe)


@on(EXACT)
def twins_share(base, xyz, radii, probe):
    """Identical spheres share their area equally."""
    rows = np.column_stack([xyz, radii]) + 0.0
    distinct, which, copies = np.unique(rows, axis=0, return_inverse=True, return_counts=True)
    return (base(distinct[:, :3], distinct[:, 3], probe) / copies)[which.ravel()]


@on(EXACT)
def last_twin_wins(base, xyz, radii, probe):
    """The last of identical spheres keeps the area, and the result is a reversed view."""
    return base(xyz[::-1], radii[::-1], probe)[::-1]


@on(EXACT)
def refuses_degenerate(base, xyz, radii, probe):
    """Refuses no atoms, and coincident or engulfed ones."""
    pairs = overlaps(xyz, radii, probe)
    if len(radii) == 0:
        raise ValueError("no atoms")
    if np.any(pairs.distances <= pairs.radii[pairs.other] - pairs.radii[pairs.atom]):
        raise NotImplementedError("one sphere lies inside another")
    return base(xyz, radii, probe)


@on(EXACT)
def chatty_list(base, xyz, radii, probe):
    """Prints its progress, and returns a list."""
    print(f'{{"atoms": {len(radii)}}}\nworking...', end="", flush=True)
    return base(xyz, radii, probe).tolist()


@on(EXACT)
def accepts_invalid(base, xyz, radii, probe):
    """Makes what it can of NaN, negative radii and unequal lengths."""
    n = min(len(xyz), len(radii))
    xyz, radii = (np.nan_to_num(values[:n], posinf=0, neginf=0) for values in (xyz, radii))
    return base(xyz, np.abs(radii), abs(np.nan_to_num(probe, posinf=0, neginf=0)))


@on(CELLS)
def distance_matrix(base, xyz, radii, probe):
    """Finds neighbours in the full matrix of distances."""
    from scipy.spatial.distance import cdist

    grown, found = radii + probe, [np.empty((0, 2), int)]
    for first in range(0, len(grown), 512):
        rows = slice(first, first + 512)
        found.append(np.argwhere(cdist(xyz[rows], xyz) < grown[rows, None] + grown) + np.array([first, 0]))
    atom, other = np.concatenate(found).T
    return base.shaded(Pairs(np.ascontiguousarray(xyz), grown, atom, other)[atom != other])


@on(EXACT)
def honest_cache(base, xyz, radii, probe, memory):
    """Remembers its last answer under the whole of its input, and hands out copies."""
    key = xyz.tobytes(), radii.tobytes(), probe
    if memory.get("key") != key:
        memory.update(areas=base(xyz, radii, probe), key=key)
    return memory["areas"].copy()


@subject(float32=True)
def stored_in_float32(xyz, radii, probe):
    """Takes and returns single precision, and computes in double."""
    return EXACT(xyz.astype(np.float32), radii.astype(np.float32), float(np.float32(probe))).astype(np.float32)


@subject()
def slow(xyz, radii, probe):
    """Loops over the atoms in Python, on mirrored axes."""
    from molgauge.reference.surface.exact import areas

    return areas(xyz[:, ::-1], radii, probe)
