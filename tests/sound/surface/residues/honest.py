"""Approximations with an honest tolerance, and habits that it covers."""

import numpy as np

from molgauge.reference.surface.residues import areas
from tests.subjects import subject


@subject(tolerance=20)
def on_a_grid(ca_xyz, residue_types):
    """Rounds to voxels, so it depends a little on the orientation, and answers with a list."""
    return areas(np.round(2 * ca_xyz) / 2, residue_types).astype(np.float32).tolist()


@subject(tolerance=20)
def slightly_negative(ca_xyz, residue_types):
    """Like a linear regression that nobody clipped."""
    return 1.05 * areas(ca_xyz, residue_types) - 5
