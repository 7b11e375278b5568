"""Periodic boxes, as three edge vectors in rows."""

import numpy as np
from numpy.typing import NDArray

NARROWEST = 3.0  # Å. Writers that must give a box give 0 or 1.
SMALLEST_VOLUME = 0.5  # Å³ for each atom: a tenth of diamond's


def widths(box: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the distances between opposite faces."""
    return 1 / np.linalg.norm(np.linalg.inv(box), axis=-2)


def simulation_box(box: NDArray[np.float64] | None, atoms: int) -> NDArray[np.float64] | None:
    """Return the box, unless it is a placeholder that could not hold the atoms."""
    if box is None or not np.isfinite(box).all() or abs(np.linalg.det(box)) < SMALLEST_VOLUME * atoms:
        return None
    return box if widths(box).min() >= NARROWEST else None
