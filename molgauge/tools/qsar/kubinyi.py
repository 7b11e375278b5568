"""Kubinyi's bilinear model with further linear terms: its fit by any search, and its statistics. NumPy and SciPy alone.

    log(1/c) = a log P − b log(β P + 1) + ρσ + δEs + C        log(1/c) = a π − b log(β 10^π + 1) + ρσ + δEs + C

The two forms are one function of the first column, which holds log P or π. So they have the same a, b and fit, and
their β and C differ by the parent compound's log P.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from molgauge.implementations.qsar.cpu_bilinear import bilinear
from molgauge.reference.arrays import Floats
from molgauge.reference.qsar import design
from molgauge.reference.qsar.bilinear import MARGIN, bent, curve, validated_series
from molgauge.reference.qsar.equation import summary

SEARCHES = ("profile", "dfp", "powell", "genetic", "annealing")
STARTS = ("orthogonal", "uniform")
FORMS = {"log P": "log(β P + 1)", "π": "log(β 10^π + 1)"}


@dataclass(frozen=True, eq=False)
class BilinearFit:
    a: float
    b: float
    log_beta: float
    c: float
    others: Floats  # [m − 1]: ρ, δ and so on
    x: Floats  # [n, m]
    y: Floats
    evaluations: int = 0  # of the objective, by a general search

    def predict(self, x_new: ArrayLike) -> Floats:
        rows = design.shaped_rows(x_new, self.x.shape[1])
        design.require_numbers(x_new=rows)
        return curve(rows[:, 0], self.a, self.b, self.log_beta, self.c) + rows[:, 1:] @ self.others

    @cached_property
    def residuals(self) -> Floats:
        return self.y - self.predict(self.x)

    @property
    def rms(self) -> float:
        """√(Q / (n − 1)), which the searches minimise."""
        return math.sqrt(self.residuals @ self.residuals / (len(self.y) - 1))

    @property
    def freedom(self) -> int:
        """n less the number of parameters, of which β is one."""
        return len(self.y) - 4 - len(self.others)

    @cached_property
    def statistics(self) -> dict[str, float]:
        """`r`, `s` and `f`, as for a linear equation with as many parameters. Without a spare row, s and F are NaN."""
        total, left = float(np.sum(design.centred(self.y) ** 2)), float(self.residuals @ self.residuals)
        found = summary(np.empty(3 + len(self.others)), self.c, max(total - left, 0), left, max(self.freedom, 1))
        return {name: found[name] if self.freedom or name == "r" else math.nan for name in ("r", "s", "f")}

    def margins(self, level: float = 0.95) -> Floats:
        """Return the half-widths of the intervals of a, b, log β, c and the others, from the linearised model."""
        from scipy.special import stdtrit

        if not 0 < level < 1:
            raise ValueError(f"level is {level}; it must be above 0 and below 1")
        exponent = self.log_beta + self.x[:, 0]
        by_beta = 10 ** -bent(-exponent)  # over −b, which may be 0
        slopes = np.column_stack([self.x[:, 0], bent(exponent), by_beta, np.ones(len(self.y)), self.x[:, 1:]])
        sizes = np.linalg.norm(slopes, axis=0)
        _, lengths, axes = np.linalg.svd(slopes / sizes, full_matrices=False)
        with np.errstate(divide="ignore", invalid="ignore"):
            errors = self.statistics["s"] * np.linalg.norm(axes.T / lengths, axis=1) / sizes
            errors[2] /= abs(self.b)
        return stdtrit(self.freedom, (1 + level) / 2) * errors

    @property
    def optimum(self) -> float | None:
        """The log P or π of the highest activity, log(a / (β (b − a))), or None if the curve has no peak."""
        return math.log10(self.a / (self.b - self.a)) - self.log_beta if 0 < self.a < self.b else None

    @property
    def bends_inside(self) -> bool:
        """Whether the bend lies within the data. If not, the data cannot tell b from β."""
        return bool(self.x[:, 0].min() <= -self.log_beta <= self.x[:, 0].max())

    def equation(self, form: str = "log P", names: Sequence[str] | None = None) -> str:
        """Write it in the form "log P" or "π". `names` are those of the further columns."""
        if form not in FORMS:
            raise ValueError(f"form is {form!r}; it must be one of {', '.join(FORMS)}")
        names = [f"x{j + 1}" for j in range(len(self.others))] if names is None else names
        terms = [(-self.b, FORMS[form]), *zip(self.others, names, strict=True), (self.c, "")]
        rest = " ".join(f"{'−' if value < 0 else '+'} {abs(value):.3g} {name}" for value, name in terms).rstrip()
        return f"log(1/c) = {self.a:.3g} {form} {rest}, log β = {self.log_beta:.3g}".replace("= -", "= −")


def fit_bilinear(
    x: ArrayLike, y: ArrayLike, search: str = "profile", starts: str = "orthogonal", budget: int = 20_000, seed: int = 0
) -> BilinearFit:
    """Fit `y[n]` to `x[n, m]`, whose first column is log P or π, and whose others enter linearly.

    "profile" searches along β alone, and is the surest and the fastest. The rest search the parameters together:
    "dfp" and "powell" from "orthogonal" or "uniform" `starts`, and "genetic" and "annealing" from `seed`.

    >>> logp = np.arange(7.0)
    >>> print(fit_bilinear(logp[:, None], curve(logp, 0.9, 1.5, -3.3, 2)).equation())
    log(1/c) = 0.9 log P − 1.5 log(β P + 1) + 2, log β = −3.3
    """
    if search not in SEARCHES:
        raise ValueError(f"search is {search!r}; it must be one of {', '.join(SEARCHES)}")
    if starts not in STARTS:
        raise ValueError(f"starts is {starts!r}; it must be one of {', '.join(STARTS)}")
    x, y = design.shaped_table(x, y)
    validated_series(x[:, 0], y, x[:, 1:])
    design.require_varying_activity(y, intercept=True)
    if search == "profile":
        return BilinearFit(**bilinear(x[:, 0], y, x[:, 1:]), x=x.copy(), y=y.copy())
    return _searched(x.copy(), y.copy(), search, starts, budget, seed)


def fit_at_bend(x: Floats, y: Floats, bend: float) -> BilinearFit:
    """Fit all but β, which is 10^−bend."""
    from molgauge.implementations.qsar.ols import ols

    try:
        fit = ols(np.column_stack([x, -bent(x[:, 0] - bend)]), y)
    except design.ColumnError as error:
        raise design.ColumnError(sorted({column % x.shape[1] for column in error.columns}), error.problem) from None
    a, *others, b = fit["coef"].tolist()
    return BilinearFit(a, b, -float(bend), fit["intercept"], np.array(others), x.copy(), y.copy())


def _searched(x: Floats, y: Floats, search: str, starts: str, budget: int, seed: int) -> BilinearFit:
    """Search in standard units, so that one box suits any table. The best c is simply the mean residual."""
    from molgauge.tools.qsar import searches  # SciPy's optimisers are slow to import

    logp, spreads = x[:, 0], x.std(axis=0)
    linear, activity = design.centred(x) / spreads, design.centred(y) / y.std()
    low, high = logp.min(), logp.max()

    def bend_of(trial: Floats) -> float:
        return min(max(trial[0], low - MARGIN), high + MARGIN)

    def objective(trial: Floats) -> float:
        left = activity - linear @ trial[2:] + trial[1] / spreads[0] * bent(logp - bend_of(trial))
        left -= left.sum() / len(y)
        return math.sqrt(left @ left / (len(y) - 1))

    bounds = [(low, high), (-8, 8), (-4, 4), *[(-1.5, 1.5)] * (x.shape[1] - 1)]
    if search in ("dfp", "powell"):
        found = searches.multistart(objective, bounds, getattr(searches, search), starts, budget)
    else:
        found = getattr(searches, search)(objective, bounds, seed, budget)
    log_beta, b, coef = -bend_of(found.x), found.x[1] * y.std() / spreads[0], found.x[2:] * y.std() / spreads
    c = np.mean(y - x @ coef + b * bent(log_beta + logp))
    return BilinearFit(float(coef[0]), float(b), float(log_beta), float(c), coef[1:], x, y, found.evaluations)
