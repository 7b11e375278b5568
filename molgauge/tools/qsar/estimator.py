"""What the estimators share. They import scikit-learn through this module, so that its absence is explained once."""

import contextlib
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.qsar.design import ColumnError, require_numbers

try:
    from sklearn.base import BaseEstimator, RegressorMixin
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ModuleNotFoundError('the QSAR estimators need scikit-learn: pip install "scikit-learn>=1.6"') from error


class Estimator(BaseEstimator):
    def _training(self, X: ArrayLike, *y: Any, **checks: Any) -> Any:
        return validate_data(self, X, *y, dtype=np.float64, order="C", ensure_min_samples=2, **checks)

    def _new_rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=np.float64, order="C", ensure_min_samples=0)


class Regressor(RegressorMixin, Estimator):
    """A subclass fits and predicts from float64 arrays that are known to be sound."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, activity = self._training(X, y, y_numeric=True)
        activity = np.array(activity, np.float64)
        require_numbers(x=x, y=activity)
        with self._naming_columns():
            self._fit(x, activity)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return self._predict(self._new_rows(X))

    def _fit(self, x: Floats, y: Floats) -> None:
        raise NotImplementedError

    def _predict(self, x: Floats) -> Floats:
        raise NotImplementedError

    @contextlib.contextmanager
    def _naming_columns(self) -> Iterator[None]:
        try:
            yield
        except ColumnError as error:
            raise (error.named(self.feature_names_in_) if hasattr(self, "feature_names_in_") else error) from None


def one_of(name: str, value: Any, choices: Any) -> Any:
    if value not in list(choices):
        raise ValueError(f"{name} is {value!r}; it must be one of {', '.join(choices)}")
    return value
