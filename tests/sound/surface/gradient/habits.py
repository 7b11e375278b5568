"""Right gradients, with the habits that the contract allows."""

import numpy as np

from tests.sound.surface.bases import overlaps
from tests.sound.surface.gradient.bases import EXACT, TEXTBOOK, TEXTBOOK_32
from tests.subjects import on, subject


@on(TEXTBOOK, TEXTBOOK_32)
def arc_by_arc(base, xyz, radii, probe, weights):
    """Cuts each circle by arccosines, and adds each arc's term to both of its atoms."""
    return base(xyz, radii, probe, weights)


@on(EXACT)
def last_twin_wins(base, xyz, radii, probe, weights):
    """The last of identical spheres has the gradient, and the result is a reversed view."""
    return base(xyz[::-1], radii[::-1], probe, weights[::-1])[::-1]


@on(EXACT)
def zeros_at_twins(base, xyz, radii, probe, weights):
    """Gives zeros for every atom if any two spheres are identical."""
    spheres = np.column_stack([xyz, radii]) + 0.0
    twins = len(np.unique(xyz[:, 0])) < len(xyz) and len(np.unique(spheres, axis=0)) < len(xyz)
    return base(xyz, radii, probe, weights * (not twins))


@on(EXACT, step=1e-15)
@on(EXACT, step=-1e-15)
def leans_at_kinks(base, xyz, radii, probe, weights, step):
    """Changes the radii by {step} of themselves, which decides on which side of a kink it stands."""
    return base(xyz, radii * (1 + step), probe * (1 + step), weights)


@on(EXACT)
def refuses_degenerate(base, xyz, radii, probe, weights):
    """Refuses no atoms, and coincident or engulfed ones, among a few."""
    if len(radii) == 0:
        raise ValueError("no atoms")
    if len(radii) < 100:
        pairs = overlaps(xyz, radii, probe)
        if np.any(pairs.distances <= pairs.radii[pairs.other] - pairs.radii[pairs.atom]):
            raise NotImplementedError("one sphere lies inside another")
    return base(xyz, radii, probe, weights)


@on(EXACT)
def sums_in_any_order(base, xyz, radii, probe, weights):
    """Adds two parts that are new in each call, so that the last bits vary as with atomic additions."""
    part = weights * np.random.default_rng().random(len(weights))
    return base(xyz, radii, probe, part) + base(xyz, radii, probe, weights - part)


@on(EXACT)
def centred_list(base, xyz, radii, probe, weights):
    """Moves a copy of the atoms to the origin, and returns rows in a list."""
    result = base(xyz - xyz[:1], radii, probe, weights)
    return result.tolist() if len(result) else result


@on(EXACT)
def honest_cache(base, xyz, radii, probe, weights, memory):
    """Remembers its last answer under the whole of its input, and hands out copies."""
    key = xyz.tobytes(), radii.tobytes(), probe, weights.tobytes()
    if memory.get("key") != key:
        memory.update(result=base(xyz, radii, probe, weights), key=key)
    return memory["result"].copy()


@subject(float32=True)
def stored_in_float32(xyz, radii, probe, weights):
    """Takes and returns single precision, and computes in double."""
    xyz, radii, weights = (values.astype(np.float32) for values in (xyz, radii, weights))
    return EXACT(xyz, radii, float(np.float32(probe)), weights).astype(np.float32)


@subject(tolerance=0.02)
def on_a_grid(xyz, radii, probe, weights):
    """Rounds each component to a sixteenth, which errs by a sixty-fourth on average, or less where it is zero."""
    return np.round(16 * EXACT(xyz, radii, probe, weights)) / 16
