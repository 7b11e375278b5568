"""Solvent-accessible surface area by counting points, after Shrake and Rupley. Replace it with your own.

Its declaration in molgauge.toml claims the accuracy of 200 points. Remove `points` there to claim an exact answer.
"""

import numpy as np
from scipy.spatial import KDTree

POINTS = 200


def areas(xyz: np.ndarray, radii: np.ndarray, probe: float) -> np.ndarray:
    """Return each atom's area in Å², for centres `xyz[n, 3]`, `radii[n]` and a probe radius, all in Å."""
    reach = radii + probe
    if xyz.shape != (len(radii), 3) or not (np.isfinite(xyz).all() and np.isfinite(reach).all()):
        raise ValueError("each atom needs three finite coordinates and a finite radius")
    if probe < 0 or (radii < 0).any():
        raise ValueError("the radii and the probe must not be negative")
    directions, tree, largest = spiral(POINTS), KDTree(xyz), reach.max(initial=0)
    exposed = np.zeros(len(xyz))
    # Of identical spheres, only the first has any area.
    _, distinct = np.unique(np.column_stack([xyz, reach]), axis=0, return_index=True)
    for atom in distinct:
        radius = reach[atom]
        near = np.array(tree.query_ball_point(xyz[atom], radius + largest))
        offsets = xyz[near] - xyz[atom]
        # The point p lies inside a sphere of radius R at d when |p - d|² < R², or 2 p·d > |p|² - R² + |d|².
        limits = (radius - reach[near]) * (radius + reach[near]) + (offsets**2).sum(axis=1)
        buried = (2 * radius * offsets) @ directions.T > limits[:, None]
        exposed[atom] = 1 - np.count_nonzero(buried.any(axis=0)) / POINTS
    return 4 * np.pi * reach**2 * exposed


def spiral(count: int) -> np.ndarray:
    """Return unit vectors that cover the sphere evenly."""
    height = 1 - (2 * np.arange(count) + 1) / count
    angle = np.pi * (3 - np.sqrt(5)) * np.arange(count)
    ring = np.sqrt(1 - height**2)
    return np.column_stack([ring * np.cos(angle), ring * np.sin(angle), height])
