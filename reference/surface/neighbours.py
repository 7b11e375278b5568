"""Which spheres can shade which."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from molgauge.reference.arrays import Floats, Indices


class Neighbourhood(NamedTuple):
    """One sphere at the origin, and the spheres that reach into it."""

    atom: int
    radius: float
    offsets: Floats  # [m, 3]
    radii: Floats  # [m]
    neighbours: Indices  # [m]: their places in the input


def neighbourhoods(xyz: Floats, radii: Floats, atoms: Iterable[int] | None = None) -> Iterator[Neighbourhood]:
    """Yield the neighbourhood of each atom that may have area; `radii` include the probe.

    An atom wholly inside another is left out. So are all but the first of identical spheres.
    """
    tree, largest = KDTree(xyz), radii.max(initial=0.0)
    for atom in range(len(xyz)) if atoms is None else atoms:
        radius = radii[atom]
        near = np.array(tree.query_ball_point(xyz[atom], radius + largest, return_sorted=True))
        offsets, others = xyz[near] - xyz[atom], radii[near]
        distances = np.linalg.norm(offsets, axis=1)
        identical = (distances == 0) & (others == radius)
        engulfing = np.where(identical, near < atom, distances <= others - radius)
        if radius > 0 and not engulfing.any():
            cutting = (distances < radius + others) & (distances > radius - others)
            yield Neighbourhood(atom, radius, offsets[cutting], others[cutting], near[cutting])
