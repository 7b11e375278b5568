"""Faults that show only where the geometry is extreme."""

import numpy as np

from tests.sound.surface.bases import overlaps
from tests.sound.surface.gradient.bases import EXACT, TEXTBOOK_32
from tests.subjects import on


@on(EXACT, depth=1e-4)
@on(TEXTBOOK_32, depth=0.01)
def grazing_missed(base, xyz, radii, probe, weights, depth):
    """Overlooks overlaps under {depth} Å, which hide little area but pull with the full force."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.depths < depth, weights)


@on(EXACT)
def nearly_engulfed_dropped(base, xyz, radii, probe, weights):
    """Takes an atom that stands under 0.001 Å out of another to be inside it."""
    pairs = overlaps(xyz, radii, probe)
    inside = pairs.owners((pairs.distances + pairs.radii[pairs.atom] < pairs.radii[pairs.other] + 1e-3) & ~pairs.twins)
    inside &= ~pairs.owners(pairs.distances < 0.01)
    return base.without(pairs, inside[pairs.atom] | inside[pairs.other], weights)


@on(EXACT)
def engulfed_is_exposed(base, xyz, radii, probe, weights):
    """Finds no circle between an atom and one that engulfs it, and so leaves it exposed."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.distances < pairs.radii[pairs.other] - pairs.radii[pairs.atom], weights)


@on(EXACT)
def twins_give_nan(base, xyz, radii, probe, weights):
    """Divides by the distance between identical spheres."""
    pairs = overlaps(xyz, radii, probe)
    return np.where(pairs.owners(pairs.twins)[:, None], np.nan, base(xyz, radii, probe, weights))


@on(EXACT, gap=1e-3)
@on(TEXTBOOK_32, gap=0.03)
def near_twins_ignored(base, xyz, radii, probe, weights, gap):
    """Skips pairs closer than {gap} Å, to avoid dividing by zero."""
    pairs = overlaps(xyz, radii, probe)
    return base.without(pairs, pairs.distances < gap, weights)


@on(EXACT)
def tangent_gives_infinity(base, xyz, radii, probe, weights):
    """Divides by the radius of the circle in which two spheres just touch."""
    pairs = overlaps(xyz, radii, probe + 1e-13)
    return np.where(pairs.owners(pairs.depths < 1e-12)[:, None], np.inf, base(xyz, radii, probe, weights))


@on(EXACT)
def lone_unwritten(base, xyz, radii, probe, weights):
    """Leaves the coordinates that its buffer began with in the row of an atom without neighbours."""
    return np.where(overlaps(xyz, radii, probe).counts[:, None] > 0, base(xyz, radii, probe, weights), xyz)


@on(EXACT)
def collinear_ignored(base, xyz, radii, probe, weights):
    """Skips a cap whose axis is parallel to that of the one before it."""
    pairs = overlaps(xyz, radii, probe)
    axes = pairs.caps()[:, :3]
    parallel = np.abs(np.sum(axes * np.roll(axes, 1, axis=0), axis=1)) > 1 - 1e-14
    return base.without(pairs, parallel & (pairs.ranks > 0), weights)


@on(EXACT)
def full_cell(base, xyz, radii, probe, weights):
    """Has room for 100 atoms within 2 Å of one, and overlooks the rest."""
    pairs = overlaps(xyz, radii, probe)
    close = pairs.distances < 2
    packed = np.bincount(pairs.atom, close, len(radii)) > 100
    return base.without(pairs, packed[pairs.other] & (pairs.other >= 100), weights)


@on(EXACT)
def grid_wraps(base, xyz, radii, probe, weights):
    """Wraps the atoms into a box of 4,096 Å, where sparse ones would need too many cells."""
    return base((xyz - xyz.min(axis=0, initial=np.inf)) % 4096, radii, probe, weights)


@on(EXACT)
def grid_too_large(base, xyz, radii, probe, weights):
    """Asks for a dense grid of cells over all the empty space between the atoms."""
    if len(xyz) and np.prod(np.ptp(xyz, axis=0) / 6 + 1) > 1e10:
        raise MemoryError
    return base(xyz, radii, probe, weights)


@on(EXACT)
def distances_by_expansion(base, xyz, radii, probe, weights):
    """Loses digits far from the origin, as |a|² − 2a·b + |b|² does."""
    return base(xyz + np.spacing(xyz**2) / 6 * np.sin(1e3 * xyz), radii, probe, weights)
