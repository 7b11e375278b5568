"""A fitted linear equation, and the statistics that follow from a least-squares fit."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.qsar.design import require_numbers, shaped_rows


@dataclass(frozen=True, eq=False)
class Equation:
    """y = x · coef + intercept, in the columns' own units."""

    coef: Floats  # [m]
    intercept: float

    def predict(self, x_new: ArrayLike) -> Floats:
        return self._rows(x_new) @ self.coef + self.intercept

    def _rows(self, x_new: ArrayLike) -> Floats:
        rows = shaped_rows(x_new, len(self.coef))
        require_numbers(x_new=rows)
        return rows


def summary(coef: Floats, intercept: float, explained: float, residual: float, freedom: int) -> dict[str, Any]:
    """Return the result of the method `ols`, given the two sums of squares and the residual degrees of freedom."""
    return {
        "coef": coef,
        "intercept": intercept,
        "r": math.sqrt(explained / (explained + residual)),
        "s": math.sqrt(residual / freedom),
        "f": explained / len(coef) * freedom / residual if residual else math.inf,
    }


@dataclass(frozen=True, eq=False)
class Regression(Equation):
    """A least-squares fit. Without an intercept, sums of squares are about zero, as in R and NIST's problems."""

    x: Floats  # [n, m]
    y: Floats  # [n]
    has_intercept: bool
    explained_sum: float  # of squares
    residual_sum: float  # Q
    whitening: Floats  # [m, m]: W such that (x − centre) Wᵀ has orthonormal columns

    @cached_property
    def summary(self) -> dict[str, Any]:
        return summary(self.coef, self.intercept, self.explained_sum, self.residual_sum, self.freedom)

    @property
    def freedom(self) -> int:
        """The residuals' degrees of freedom, n − m − 1."""
        return len(self.y) - len(self.coef) - self.has_intercept

    @property
    def r(self) -> float:
        return self.summary["r"]

    @property
    def adjusted_r2(self) -> float:
        return 1 - self.s**2 * (self.freedom + len(self.coef)) / (self.explained_sum + self.residual_sum)

    @property
    def s(self) -> float:
        return self.summary["s"]

    @property
    def f(self) -> float:
        """F of the whole equation, on m and `freedom` degrees of freedom."""
        return self.summary["f"]

    @property
    def p(self) -> float:
        """The chance of an `f` so large if no column matters."""
        return float(_special().fdtrc(len(self.coef), self.freedom, self.f))

    @property
    def coef_errors(self) -> Floats:
        """The standard error of each coefficient."""
        return self.s * np.linalg.norm(self.whitening, axis=0)

    @property
    def intercept_error(self) -> float:
        return self.s * math.sqrt(self.leverages(np.zeros((1, len(self.coef))))[0])

    @property
    def partial_f(self) -> Floats:
        """F of each column, given the others, on 1 and `freedom` degrees of freedom. It is the square of its t."""
        with np.errstate(divide="ignore", invalid="ignore"):  # in a perfect fit
            return np.where(self.coef == 0, 0.0, (self.coef / self.coef_errors) ** 2)

    @property
    def partial_p(self) -> Floats:
        return _special().fdtrc(1, self.freedom, self.partial_f)

    def margins(self, level: float = 0.95) -> tuple[Floats, float]:
        """Return the half-widths of the confidence intervals of the coefficients, and of the intercept."""
        t = self._student(level)
        return t * self.coef_errors, t * self.intercept_error

    def prediction_margins(self, x_new: ArrayLike, level: float = 0.95) -> Floats:
        """Return the half-width of the interval for a new measurement at each row."""
        return self._student(level) * self.s * np.sqrt(1 + self.leverages(x_new))

    def leverages(self, x_new: ArrayLike | None = None) -> Floats:
        """Return xᵀ (XᵀX)⁻¹ x for each new row, or for each row that was fitted."""
        rows = self.x if x_new is None else self._rows(x_new)
        if self.has_intercept:
            rows = (rows - self.x[0]) - (self.x - self.x[0]).mean(axis=0)
        return ((rows @ self.whitening.T) ** 2).sum(axis=1) + self.has_intercept / len(self.y)

    @property
    def residuals(self) -> Floats:
        return self.y - self.predict(self.x)

    def _student(self, level: float) -> float:
        if not 0 < level < 1:
            raise ValueError(f"level is {level}; it must be above 0 and below 1")
        return float(_special().stdtrit(self.freedom, (1 + level) / 2))


def _special() -> Any:
    from scipy import special  # slow to import, and needless for the fit itself

    return special
