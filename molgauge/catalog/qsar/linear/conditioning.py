"""How far rounding can move a least-squares fit.

QR gives the exact fit to a table whose every column is off by a few ε of its length, as rounding the table itself does.
To first order that moves the coefficients by V Xᵀ (δy − δX b) + V δXᵀ e, with V = (XᵀX)⁻¹ and e the residuals.
"""

import numpy as np

from molgauge.catalog.qsar.linear.designs import remembered
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Values
from molgauge.declare.judge import Judge
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar.design import centred, triangle_of
from molgauge.reference.qsar.equation import Regression


@remembered
def by_qr(x: Floats, y: Floats) -> Regression:
    triangle = triangle_of(centred(np.c_[x, y]))
    inverse, along = np.linalg.inv(triangle[:-1, :-1]).astype(np.float64), triangle[:-1, -1]
    coef = inverse @ along
    intercept = y.mean() - x.mean(axis=0) @ coef
    return Regression(coef, intercept, x, y, True, float(along @ along), triangle[-1, -1] ** 2, inverse.T)


def unit(judge: Judge, x: Floats) -> float:
    """Return the share of its length by which a column may be off. Sums err as a random walk."""
    return judge.accuracy.epsilon * (16 + 2 * np.sqrt(sum(x.shape)))


def length_of_terms(x: Floats, y: Floats, coef: Floats) -> float:
    """Return the size of what cancels in the residuals."""
    return np.linalg.norm(y) + np.abs(coef) @ np.linalg.norm(x, axis=0)


class Exact(Judge):
    MOST_IMBALANCE = 32

    def unit(self, x: Floats) -> float:
        """An SVD moves every column by a share of the longest. That is excused where their lengths are alike."""
        lengths = np.append(np.linalg.norm(x, axis=0), np.sqrt(len(x)))
        return unit(self, x) * min(lengths.max() / lengths.min(), self.MOST_IMBALANCE)

    def round_off(self, args: Args, values: Values) -> Values:
        x, y = args
        fit, off, means = by_qr(x, y), self.unit(x), x.mean(axis=0)
        slip, residual = off * length_of_terms(x, y, fit.coef), np.sqrt(fit.residual_sum)
        # The rows of V Xᵀ, in an orthonormal basis, for the coefficients and then the intercept.
        rows = np.vstack([fit.whitening.T, fit.whitening @ means])
        estimates = slip * np.linalg.norm(rows, axis=1)
        estimates += off * residual * np.abs(rows @ fit.whitening) @ np.linalg.norm(x, axis=0)
        estimates[-1] += slip / np.sqrt(len(y))
        least, most = self.f_range(x, y)
        r_squared = self._share_error(x, y)
        r = r_squared / max(fit.r, np.sqrt(r_squared))
        return np.r_[estimates, r, slip / np.sqrt(fit.freedom), most - least]

    def f_range(self, x: Floats, y: Floats) -> tuple[float, float]:
        """Return the ends for F, which may have come from r. There is no upper one if the fit may be perfect."""
        fit, error = by_qr(x, y), self._share_error(x, y)
        share, ratio = fit.residual_sum / (fit.residual_sum + fit.explained_sum), fit.freedom / x.shape[1]
        return ratio * (1 / (share + error) - 1), ratio * (1 / (share - error) - 1) if share > error else np.inf

    def _share_error(self, x: Floats, y: Floats) -> float:
        """Bound the error of 1 − r², whether it comes from the residuals or from the fitted values."""
        fit = by_qr(x, y)
        return 4 * unit(self, x) * length_of_terms(x, y, fit.coef) / np.sqrt(fit.residual_sum + fit.explained_sum)
