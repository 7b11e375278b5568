"""Each residue's solvent-accessible area, guessed from how many Cα lie near its own. Replace it with your own.

Its declaration in molgauge.toml claims a mean absolute error of 25 Å². Lower `tolerance` there as yours improves.
"""

import numpy as np
from scipy.spatial import KDTree

# The heavy atoms of each type of residue, in the order ARNDCQEGHILKMFPSTWYV.
ATOMS = np.array([5, 11, 8, 8, 6, 9, 9, 4, 10, 8, 8, 9, 8, 11, 7, 6, 7, 14, 12, 7])
NEAR = 12.0  # Å
CROWD = 38  # residues that near, which bury one


def areas(ca_xyz: np.ndarray, residue_types: np.ndarray) -> np.ndarray:
    """Return each residue's area in Å², for Cα centres `ca_xyz[n, 3]` in Å and `residue_types[n]` from 0 to 19."""
    if ca_xyz.shape != (len(residue_types), 3) or not np.isfinite(ca_xyz).all():
        raise ValueError("each residue needs three finite coordinates and a type")
    if not np.isin(residue_types, range(len(ATOMS))).all():
        raise ValueError("a residue's type is a whole number from 0 to 19")
    neighbours = KDTree(ca_xyz).query_ball_point(ca_xyz, NEAR, return_length=True) - 1
    return (60 + 17 * ATOMS[residue_types]) * np.maximum(1 - neighbours / CROWD, 0)
