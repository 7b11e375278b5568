"""The paper's figures that the experiment, the claims and the findings share."""

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats

ATOMS, TRAINING_ATOMS = 41.2e6, 33e6
MEAN_AREA, MAE, BATCH_ERROR = 6.95, 0.29, 14.8  # Å²
FALL_PER_DECADE = 0.29  # Å² of MAE, for ten times the data
PROTEIN_ERROR, TOOLS_ERROR = 0.26, 1.93  # %


def expected_mae(atoms: ArrayLike) -> Floats:
    """Return the MAE that the paper's learning curve gives for a training set of this size."""
    return MAE + FALL_PER_DECADE * np.log10(TRAINING_ATOMS / np.asarray(atoms))
