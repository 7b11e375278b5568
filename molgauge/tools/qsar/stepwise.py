"""The four stepwise ways to choose variables, by the F test of each variable given the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from molgauge.implementations.qsar.ols import regression
from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.chain.arguments import whole_number
from molgauge.reference.qsar import design
from molgauge.reference.qsar.equation import Regression
from molgauge.reference.qsar.regressor import autoscaling, validated_training

FORMS = ("forward", "backward", "stepwise", "remove")
TOLERANCE = 1e-10  # the least share of a variable's variance that those in the equation must leave, for it to enter
TIE = 1e-10  # F values this close are equal, and the earlier column goes first


@dataclass(frozen=True)
class Step:
    column: int
    entered: bool  # or else it left
    f: float
    p: float


@dataclass(frozen=True, eq=False)
class Selection:
    columns: Indices  # in rising order; there may be none
    steps: list[Step]


def select(
    x: ArrayLike,
    y: ArrayLike,
    form: str = "stepwise",
    p_enter: float = 0.05,
    p_remove: float = 0.10,
    most: int | None = None,
    block: Sequence[int] | None = None,
) -> Selection:
    """Choose among the columns of `x[n, m]`. Constant ones are never chosen.

    "forward" starts with none, and enters the most significant while its p is at most `p_enter`.
    "backward" starts with all, and removes the least significant while its p is above `p_remove`.
    "stepwise" is forward selection, with backward elimination after each entry.
    "remove" starts with all, and removes the columns in `block` in one step: by default all with p above `p_remove`.

    At most `most` columns are kept. Starting with all needs n > m + 1, and no dependent columns.

    >>> select([[1, 1], [2, 0], [3, 0], [4, 1], [5, 1], [6, 0]], [1.1, 2.0, 3.1, 3.9, 5.0, 5.9]).columns.tolist()
    [0]
    """
    x, y = validated_training(x, y)
    design.require_varying_activity(y, intercept=True)
    _require_settings(form, p_enter, p_remove, block, x.shape[1])
    most = x.shape[1] if most is None else whole_number("most", most)
    search = _Search(x, y)
    if form in ("forward", "stepwise"):
        while len(search.chosen) < min(most, len(y) - 2) and search.enter(p_enter):
            while form == "stepwise" and search.drop(p_remove):
                pass
    else:
        search.start_with_all(x, y)
        if form == "remove":
            for step in search.tests():
                if step.p > p_remove if block is None else step.column in block:
                    search.take(step)
        while search.drop(-1 if len(search.chosen) > most else p_remove if form == "backward" else 1):
            pass
    return Selection(np.array(sorted(search.chosen), np.intp), search.steps)


class _Search:
    def __init__(self, x: Floats, y: Floats) -> None:
        self.x, self.y = design.centred(x) / autoscaling(x)[1], design.centred(y)
        self.chosen: list[int] = []
        self.steps: list[Step] = []
        # In a perfect fit, what is left is rounding, which must not make a variable significant.
        self.noise = float((design.ROUNDING * np.linalg.norm(y)) ** 2 + 1e-22 * self.y @ self.y)

    def start_with_all(self, x: Floats, y: Floats) -> None:
        varying = np.flatnonzero(~design.flat(x))
        if len(varying):
            regression_on(x, y, varying)  # refuses a design that cannot be fitted whole
        self.chosen = varying.tolist()

    def enter(self, p_enter: float) -> bool:
        basis = np.linalg.qr(self.x[:, self.chosen])[0]
        columns, residuals = self.x - basis @ (basis.T @ self.x), self.y - basis @ (basis.T @ self.y)
        sizes = (columns**2).sum(axis=0)
        slopes = residuals @ columns / np.where(sizes > TOLERANCE * len(self.y), sizes, np.inf)
        gains = slopes**2 * sizes
        best = int(np.argmax(gains >= (1 - TIE) * gains.max()))
        left, freedom = residuals - slopes[best] * columns[:, best], len(self.y) - len(self.chosen) - 2
        f = float(gains[best] / max(left @ left / freedom, self.noise))
        step = Step(best, True, f, float(special.fdtrc(1, freedom, f)))
        return bool(gains[best] > 0 and step.p <= p_enter) and self.take(step)

    def drop(self, p_remove: float) -> bool:
        weakest = min(self.tests(), key=lambda step: step.f, default=None)
        return weakest is not None and weakest.p > p_remove and self.take(weakest)

    def tests(self) -> list[Step]:
        """Return the step that would remove each chosen column."""
        basis, triangle = np.linalg.qr(self.x[:, self.chosen])
        inverse, freedom = np.linalg.inv(triangle), len(self.y) - len(self.chosen) - 1
        left = self.y - basis @ (basis.T @ self.y)
        f = (inverse @ (basis.T @ self.y)) ** 2 / (inverse**2).sum(axis=1) / max(left @ left / freedom, self.noise)
        tests = zip(self.chosen, f.tolist(), special.fdtrc(1, freedom, f).tolist(), strict=True)
        return [Step(column, False, f, p) for column, f, p in tests]

    def take(self, step: Step) -> bool:
        (self.chosen.append if step.entered else self.chosen.remove)(step.column)
        self.steps.append(step)
        return True


def regression_on(x: Floats, y: Floats, columns: Indices) -> Regression:
    """Fit some of the columns. An error numbers them as in x."""
    try:
        return regression(x[:, columns], y)
    except design.ColumnError as error:
        raise design.ColumnError(columns[list(error.columns)], error.problem) from None


def _require_settings(form: str, p_enter: float, p_remove: float, block: Sequence[int] | None, columns: int) -> None:
    if form not in FORMS:
        raise ValueError(f"form is {form!r}; it must be one of {', '.join(FORMS)}")
    if not (0 <= p_enter <= 1 and 0 <= p_remove <= 1):
        raise ValueError(f"p_enter is {p_enter} and p_remove is {p_remove}; both must be from 0 to 1")
    if form == "stepwise" and p_enter >= p_remove and p_remove < 1:
        raise ValueError(f"p_enter is {p_enter}; it must be below p_remove, {p_remove}, or a variable could cycle")
    if block is not None and (form != "remove" or not set(block) <= set(range(columns))):
        raise ValueError(f"block is {block!r}; it is for the form 'remove', and holds columns from 0 to {columns - 1}")
