"""Principal component regression: least squares on the directions in which the autoscaled columns vary most."""

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.qsar.autoscaled import fitted
from molgauge.reference.qsar.equation import Equation


def pcr(x: ArrayLike, y: ArrayLike, components: int, x_new: ArrayLike) -> Floats:
    """Fit `y[n]` to `x[n, m]`, and return the prediction for each row of `x_new[k, m]`."""
    return pcr_equation(x, y, components).predict(x_new)


def pcr_equation(x: ArrayLike, y: ArrayLike, components: int) -> Equation:
    """Return the fit in the columns' own units."""
    return fitted(_truncated, x, y, components)


def _truncated(x: Floats, y: Floats, components: int) -> Floats:
    scores, lengths, axes = np.linalg.svd(x, full_matrices=False)
    return (y @ scores[:, :components] / lengths[:components]) @ axes[:components]
