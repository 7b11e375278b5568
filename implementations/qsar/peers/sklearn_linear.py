"""scikit-learn's LinearRegression, PLSRegression, and PCA between StandardScaler and LinearRegression."""

from collections.abc import Callable
from operator import call
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from molgauge.implementations.qsar.peers.numpy_lstsq import described
from molgauge.implementations.staged import Staged

Bound = Callable[[], Any]


def _prepare_ols(x: ArrayLike, y: ArrayLike) -> Bound:
    table, model = (np.array(x, np.float64), np.array(y, np.float64)), LinearRegression()
    return lambda: (*table, model.fit(*table).coef_, model.intercept_)


def _prepare_pls(x: ArrayLike, y: ArrayLike, components: int, x_new: ArrayLike) -> Bound:
    return _predicting(PLSRegression(components), x, y, x_new)


def _prepare_pcr(x: ArrayLike, y: ArrayLike, components: int, x_new: ArrayLike, solver: str = "full") -> Bound:
    # The default solver is randomised, and so approximate, on some shapes.
    model = make_pipeline(StandardScaler(), PCA(components, svd_solver=solver), LinearRegression())
    return _predicting(model, x, y, x_new)


def _predicting(model: Any, *arrays: ArrayLike) -> Bound:
    x, y, x_new = (np.array(each, np.float64) for each in arrays)
    return lambda: model.fit(x, y).predict(x_new)


ols = Staged(_prepare_ols, call, lambda fit: described(*fit))
pls = Staged(_prepare_pls, call, np.ravel)
pcr = Staged(_prepare_pcr, call, np.ravel)
