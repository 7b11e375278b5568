"""The radius of gyration about the centre of mass. Replace it with your own."""

import numpy as np


def radius_of_gyration(xyz: np.ndarray, masses: np.ndarray) -> float:
    """Return the radius in Å, for atoms at `xyz[n, 3]` in Å with `masses[n]`."""
    if xyz.shape != (len(masses), 3) or not (np.isfinite(xyz).all() and np.isfinite(masses).all()):
        raise ValueError("each atom needs three finite coordinates and a finite mass")
    if (masses < 0).any() or not masses.any():
        raise ValueError("the masses must not be negative, and must have a positive sum")
    shares = masses / masses.sum()
    centre = shares @ xyz
    return float(np.sqrt(shares @ ((xyz - centre) ** 2).sum(axis=1)))
