"""Approximations with an honest tolerance, which know only proteins."""

import numpy as np

from tests.sound.surface.bases import EXACT, independent_caps, overlaps
from tests.subjects import subject

BONDI = [1.2, 1.47, 1.52, 1.55, 1.7, 1.75, 1.8, 1.85, 1.9, 1.98]


def _require_protein(radii, probe):
    if abs(probe - 1.4) > 1e-6 or not np.isin(np.round(radii, 4), BONDI).all():
        raise ValueError("fitted only for Bondi's radii and a probe of 1.4 Å")


@subject(tolerance=15.0)
def statistical(xyz, radii, probe):
    """Treats the caps as independent: errs by 5 Å² on a protein, and 13 Å² on a few of its atoms."""
    _require_protein(radii, probe)
    return independent_caps(overlaps(xyz, radii, probe))


@subject(tolerance=0.5)
def noisy(xyz, radii, probe):
    """Errs by up to 0.5 Å², in a way that depends on the atom's surroundings, as a learned model does."""
    _require_protein(radii, probe)
    areas = EXACT(xyz, radii, probe)
    return np.maximum(areas + 0.5 * np.sin(1 + 7 * areas), 0)
