"""The radius of gyration: Rg² = Σ mᵢ |rᵢ − c|² / Σ mᵢ, where c = Σ mᵢ rᵢ / Σ mᵢ is the centre of mass."""

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.chain.arguments import require_sound_atoms, shaped_atoms


def radius_of_gyration(xyz: ArrayLike, masses: ArrayLike) -> float:
    """Return the radius of gyration in Å of atoms at `xyz[n, 3]`, with `masses[n]` in any unit.

    >>> round(radius_of_gyration([[0, 0, 0], [10, 0, 0]], [1, 3]), 6)
    4.330127
    """
    points, weights = shaped_atoms(xyz, masses)
    require_sound_atoms(points, weights)
    # Measured from the heaviest atom, and in units of its mass, the centre loses no digits to a distant origin.
    points, weights = points - points[weights.argmax()], weights / weights.max()
    centre = np.average(points, axis=0, weights=weights)
    return float(np.sqrt(np.average(((points - centre) ** 2).sum(axis=1), weights=weights)))
