"""Principal component regression by the singular value decomposition. Replace it with your own."""

import numpy as np


def pcr(x: np.ndarray, y: np.ndarray, components: int, x_new: np.ndarray) -> np.ndarray:
    """Fit `y[n]` to the autoscaled columns of `x[n, m]`, and predict for each row of `x_new[k, m]`."""
    if not (np.ptp(x, axis=0).all() and all(np.isfinite(values).all() for values in (np.c_[x, y], x_new))):
        raise ValueError("no column may be constant, and every value must be finite")
    means, deviations = x.mean(axis=0), x.std(axis=0)
    scores, lengths, axes = np.linalg.svd((x - means) / deviations, full_matrices=False)
    if not 1 <= components <= np.sum(lengths > 1e-13 * lengths[0]):
        raise ValueError("components must be from 1 to the rank of x")
    slopes = (y - y.mean()) @ scores[:, :components] / lengths[:components]
    return y.mean() + (x_new - means) / deviations @ (slopes @ axes[:components])
