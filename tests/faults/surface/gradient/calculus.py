"""Faults in the chain rule, and in the use of the weights."""

import numpy as np

from tests.sound.surface.bases import overlaps
from tests.sound.surface.gradient.bases import EXACT, TEXTBOOK_32, gathered
from tests.subjects import on


@on(EXACT)
def forces(base, xyz, radii, probe, weights):
    """Returns the gradient negated."""
    return -base(xyz, radii, probe, weights)


@on(EXACT)
def transposed_when_square(base, xyz, radii, probe, weights):
    """Takes three atoms' gradient for one stored by column."""
    result = base(xyz, radii, probe, weights)
    return result.T if len(result) == 3 else result


@on(EXACT)
def own_area_only(base, xyz, radii, probe, weights):
    """Leaves out what moving an atom does to its neighbours' areas."""
    pairs = overlaps(xyz, radii, probe)
    return -gathered(pairs.atom, weights[pairs.atom, None] * base.slopes(pairs), len(xyz))


@on(EXACT, TEXTBOOK_32)
def central_forces(base, xyz, radii, probe, weights):
    """Keeps only each term's part along the line between the centres: right for pairs, with no net force or torque."""
    pairs = overlaps(xyz, radii, probe)
    axes = pairs.caps()[:, :3]
    terms = weights[pairs.atom, None] * axes * np.sum(base.slopes(pairs) * axes, axis=1, keepdims=True)
    return gathered(pairs.other, terms, len(xyz)) - gathered(pairs.atom, terms, len(xyz))


@on(EXACT)
def weights_rows(base, xyz, radii, probe, weights):
    """Multiplies the rows of the total area's gradient by the weights."""
    return weights[:, None] * base(xyz, radii, probe, np.ones(len(weights)))


@on(EXACT)
def skips_negative_weights(base, xyz, radii, probe, weights):
    """Skips atoms whose weight is not positive."""
    return base(xyz, radii, probe, np.maximum(weights, 0))


@on(EXACT)
def skips_small_weights(base, xyz, radii, probe, weights):
    """Skips atoms whose weight is under 1e-10 in size."""
    return base(xyz, radii, probe, weights * (np.abs(weights) > 1e-10))


@on(EXACT)
def weightless_atoms_stay(base, xyz, radii, probe, weights):
    """Gives no gradient to an atom of weight zero, though it shades others."""
    return base(xyz, radii, probe, weights) * (weights != 0)[:, None]


@on(EXACT)
def divides_by_largest_weight(base, xyz, radii, probe, weights):
    """Scales the weights to 1 and back, which makes NaN of all zeros."""
    with np.errstate(invalid="ignore"):
        largest = np.abs(weights).max(initial=0.0)
        return base(xyz, radii, probe, weights) / largest * largest


@on(EXACT)
def clips_large_values(base, xyz, radii, probe, weights):
    """Limits each component to 1,000 times the largest weight, which near twins exceed."""
    limit = 1e3 * np.abs(weights).max(initial=0.0)
    return np.clip(base(xyz, radii, probe, weights), -limit, limit)
