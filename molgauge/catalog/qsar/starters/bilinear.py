"""Kubinyi's bilinear model: try many bends, and refine the best. Replace it with your own."""

import numpy as np
from scipy.optimize import minimize_scalar


def bilinear(logp: np.ndarray, y: np.ndarray) -> dict[str, float]:
    """Fit y = a·logp − b·log₁₀(10^(log_beta + logp) + 1) + c by least squares."""
    if logp.shape != y.shape or not np.isfinite(logp + y).all() or len(np.unique(logp)) < 4:
        raise ValueError("it needs a finite activity for each log P, and four different values of log P or more")

    def solved(bend: float) -> tuple[float, np.ndarray]:
        # With the bend given, the model is linear in a, b and c.
        columns = np.column_stack([logp, -np.log10(10 ** (logp - bend) + 1), np.ones(len(y))])
        coef = np.linalg.lstsq(columns, y)[0]
        return np.sum((y - columns @ coef) ** 2), coef

    bends, step = np.linspace(logp.min(), logp.max(), 60, retstep=True)
    near = min(bends, key=lambda bend: solved(bend)[0])
    shift = minimize_scalar(lambda shift: solved(near + shift)[0], bounds=(-step, step), options={"xatol": 1e-9}).x
    a, b, c = solved(near + shift)[1]
    return {"a": a, "b": b, "log_beta": -(near + shift), "c": c}
