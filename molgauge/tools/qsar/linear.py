"""Linear models as scikit-learn estimators: Hansch regression, PLS, PCR, stepwise selection and best subsets.

Each has `coef_[m]` and `intercept_` in the columns' own units, with 0 for a column that it leaves out, and `selected_`,
the indices of the columns that it uses. All but `Hansch` leave out constant columns.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from molgauge.implementations.qsar.best_subset import best_subset, best_subsets
from molgauge.implementations.qsar.ols import regression
from molgauge.implementations.qsar.pcr import pcr_equation
from molgauge.implementations.qsar.pls import pls_equation
from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.qsar import design
from molgauge.reference.qsar.equation import Equation
from molgauge.reference.qsar.regressor import least_squares
from molgauge.tools.qsar.diagnostics import COMPOUNDS_PER_VARIABLE
from molgauge.tools.qsar.estimator import Regressor
from molgauge.tools.qsar.stepwise import regression_on, select
from molgauge.tools.qsar.validation import cross_validate

MOST_COMPONENTS, INNER_FOLDS = 10, 5
MOST_SUBSETS = 30_000_000  # of the largest size that is tried by default


class _Linear(Regressor):
    def _keep(self, equation: Equation, columns: Indices) -> None:
        self.selected_, self.intercept_, self.coef_ = columns, equation.intercept, np.zeros(self.n_features_in_)
        self.coef_[columns] = equation.coef

    def _keep_least_squares(self, x: Floats, y: Floats, columns: Indices) -> None:
        self.regression_ = regression_on(x, y, columns) if len(columns) else None
        self._keep(self.regression_ or Equation(np.empty(0), float(y.mean())), columns)

    def _predict(self, x: Floats) -> Floats:
        return x @ self.coef_ + self.intercept_


class Hansch(_Linear):
    """log(1/c) = b log P + ρσ + δEs + C, or any other columns, by least squares.

    `regression_` has every statistic: `r`, `s`, the equation's `f` and `p`, each variable's `partial_f` and
    `partial_p`, and the intervals. Dependent or constant columns raise `ColumnError`.

    >>> fit = Hansch().fit([[0], [1], [2], [3]], [1, 3, 4, 8])
    >>> fit.coef_.round(9).tolist(), round(fit.regression_.r, 4), round(fit.regression_.f, 2)
    ([2.2], 0.9648, 26.89)
    """

    def _fit(self, x: Floats, y: Floats) -> None:
        self.regression_ = regression(x, y)
        self._keep(self.regression_, np.arange(x.shape[1]))


class _Latent(_Linear):
    _equation: Callable[[Floats, Floats, int], Equation]

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def _fit(self, x: Floats, y: Floats) -> None:
        columns = _varying(x)
        self.n_components_ = self._by_press(x[:, columns], y) if self.n_components is None else self.n_components
        self._keep(self._equation(x[:, columns], y, self.n_components_), columns)

    def _by_press(self, x: Floats, y: Floats) -> int:
        """Return the fewest components whose PRESS is within a standard error of the least."""
        if design.flat(y):
            return 1
        order = np.lexsort([*x.T, y])  # so that the folds do not depend on the order of the rows
        x, y = x[order], y[order]
        counts = range(1, min(design.rank(x), MOST_COMPONENTS) + 1)
        squares = np.array([y - cross_validate(x, y, self._in_fold(k), INNER_FOLDS).predictions for k in counts]) ** 2
        best = min(squares, key=sum)
        return counts[int(np.argmax(squares.sum(axis=1) <= best.sum() + best.std() * math.sqrt(len(y))))]

    def _in_fold(self, count: int) -> Callable[[Floats, Floats, Floats], Floats]:
        def predicted(x: Floats, y: Floats, x_test: Floats) -> Floats:
            used = _varying(x)
            return self._equation(x[:, used], y, min(count, design.rank(x[:, used]))).predict(x_test[:, used])

        return predicted


class PLS(_Latent):
    """Partial least squares on autoscaled columns.

    By default `n_components_` is the fewest, up to 10, whose five-fold PRESS is within a standard error of the least.

    >>> PLS(2).fit([[1, 10], [2, 30], [3, 20], [4, 50]], [4, 8, 9, 14]).coef_.round(9).tolist()
    [2.0, 0.1]
    """

    _equation = staticmethod(pls_equation)


class PCR(_Latent):
    """Least squares on the leading principal components of the autoscaled columns, counted as for `PLS`."""

    _equation = staticmethod(pcr_equation)


class Stepwise(_Linear):
    """Least squares on the columns that `stepwise.select` chooses: "forward", "backward", "stepwise" or "remove".

    `steps_` lists each entry and removal with its F. `regression_` is as for `Hansch`, or None if no column is chosen;
    its p values ignore the choosing, and so flatter the fit.
    """

    def __init__(
        self,
        form: str = "stepwise",
        p_enter: float = 0.05,
        p_remove: float = 0.10,
        most: int | None = None,
        block: Sequence[int] | None = None,
    ) -> None:
        self.form, self.p_enter, self.p_remove, self.most, self.block = form, p_enter, p_remove, most, block

    def _fit(self, x: Floats, y: Floats) -> None:
        selection = select(x, y, self.form, self.p_enter, self.p_remove, self.most, self.block)
        self.steps_ = selection.steps
        self._keep_least_squares(x, y, selection.columns)


class BestSubset(_Linear):
    """Least squares on the `size` columns that fit best. `regression_` is as for `Stepwise`.

    By default the size is chosen by the extended BIC, which charges for the number of subsets tried. It is then at most
    n/5, and has at most 30 million subsets.
    """

    def __init__(self, size: int | None = None) -> None:
        self.size = size

    def _fit(self, x: Floats, y: Floats) -> None:
        design.require_varying_activity(y, intercept=True)
        columns = _varying(x)
        chosen = _by_bic(x[:, columns], y) if self.size is None else best_subset(x[:, columns], y, self.size)
        self._keep_least_squares(x, y, np.sort(columns[chosen]))


def _varying(x: Floats) -> Indices:
    if not len(columns := np.flatnonzero(~design.flat(x))):
        design.require_varying_columns(x)
    return columns


def _by_bic(x: Floats, y: Floats) -> Indices:
    (rows, columns), largest = x.shape, 1
    while largest < min(rows // COMPOUNDS_PER_VARIABLE, design.rank(x)):
        if math.comb(columns, largest + 1) > MOST_SUBSETS:
            break
        largest += 1

    def criterion(subset: Indices) -> float:
        left = y - (least_squares(x[:, subset], y, x[:, subset]) if len(subset) else y.mean())
        misfit = max(left @ left, (design.ROUNDING * np.linalg.norm(y)) ** 2)
        return rows * math.log(misfit) + len(subset) * math.log(rows) + 2 * math.log(math.comb(columns, len(subset)))

    return min([np.empty(0, np.intp), *best_subsets(x, y, largest)], key=criterion)
