"""scikit-learn's ridge and support vector regression at their defaults, on columns scaled by the training rows."""

from typing import Any

from numpy.typing import ArrayLike
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from molgauge.reference.arrays import Floats


def ridge(x_train: ArrayLike, y_train: ArrayLike, x_test: ArrayLike) -> Floats:
    return _scaled(Ridge()).fit(x_train, y_train).predict(x_test)


def svr(x_train: ArrayLike, y_train: ArrayLike, x_test: ArrayLike) -> Floats:
    return _scaled(SVR()).fit(x_train, y_train).predict(x_test)


def _scaled(model: Any) -> Any:
    return make_pipeline(StandardScaler(), model)
