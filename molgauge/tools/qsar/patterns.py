"""Pattern recognition as scikit-learn estimators: discriminant analysis and cluster analysis, on autoscaled columns."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import whole_number
from molgauge.reference.qsar import design
from molgauge.reference.qsar.regressor import autoscaling
from molgauge.tools.qsar.estimator import Estimator, one_of

# isort: split
from sklearn.base import ClassifierMixin, ClusterMixin
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

METHODS = ("ward", "average", "complete", "single", "k-means")
MOST_LINKED = 20_000  # compounds; their distances take 1.6 GB


class Discriminant(ClassifierMixin, Estimator):
    """Fisher's linear discriminant analysis, for classes such as active and inactive.

    `shrinkage`, from 0 to 1 or "auto" for Ledoit and Wolf's choice, steadies it when compounds are few. `priors` are by
    default the classes' shares. `coef_` and `intercept_` give the discriminant functions in the columns' own units: for
    two classes, one function that is positive for `classes_[1]`.

    >>> Discriminant().fit([[1], [2], [5], [6]], ["inactive", "inactive", "active", "active"]).predict([[4]]).tolist()
    ['active']
    """

    def __init__(self, shrinkage: float | str | None = None, priors: ArrayLike | None = None) -> None:
        self.shrinkage, self.priors = shrinkage, priors

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, labels = self._training(X, y)
        design.require_numbers(x=x)
        if len(np.unique(labels)) < 2:
            raise ValueError(f"discriminant analysis needs two classes or more, but every compound is {labels[0]}")
        self.mean_, self.scale_ = autoscaling(x)
        solver = "svd" if self.shrinkage is None else "lsqr"
        analysis = LinearDiscriminantAnalysis(solver, self.shrinkage, self.priors)
        self.analysis_ = analysis.fit((x - self.mean_) / self.scale_, labels)
        self.classes_, self.coef_ = analysis.classes_, analysis.coef_ / self.scale_
        self.intercept_ = analysis.intercept_ - self.coef_ @ self.mean_
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        scaled = self._scaled(X)
        return self.analysis_.predict(scaled)

    def predict_proba(self, X: ArrayLike) -> Floats:
        scaled = self._scaled(X)
        return self.analysis_.predict_proba(scaled)

    def decision_function(self, X: ArrayLike) -> Floats:
        scaled = self._scaled(X)
        return self.analysis_.decision_function(scaled)

    def _scaled(self, X: ArrayLike) -> Floats:
        return (self._new_rows(X) - self.mean_) / self.scale_


class Clusters(ClusterMixin, Estimator):
    """Groups of like compounds, by "ward", "average", "complete" or "single" linkage, or by "k-means".

    `labels_` numbers the clusters in the order of their first compounds. `centres_` has their means, in the columns'
    units, and `representatives_` the compound nearest to each mean: a varied series to make first.

    >>> Clusters(2).fit_predict([[1], [9], [2], [8]]).tolist()
    [0, 1, 0, 1]
    """

    def __init__(self, n_clusters: int = 2, method: str = "ward", random_state: int | None = 0) -> None:
        self.n_clusters, self.method, self.random_state = n_clusters, method, random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        x = self._training(X)
        design.require_numbers(x=x)
        if whole_number("n_clusters", self.n_clusters, 1) > (distinct := len(np.unique(x, axis=0))):
            raise ValueError(f"n_clusters is {self.n_clusters}; it must be at most {distinct}, the different rows")
        if one_of("method", self.method, METHODS) == "k-means":
            clustering = KMeans(self.n_clusters, n_init=10, random_state=self.random_state)
        elif len(x) <= MOST_LINKED:
            clustering = AgglomerativeClustering(self.n_clusters, linkage=self.method)
        else:
            raise ValueError(f"linkage takes at most {MOST_LINKED:,} compounds, not {len(x):,}; use k-means")
        scale = autoscaling(x)[1]
        _, firsts, found = np.unique(
            clustering.fit_predict(design.centred(x) / scale), return_index=True, return_inverse=True
        )
        self.labels_ = np.argsort(np.argsort(firsts))[found]
        members = [np.flatnonzero(self.labels_ == label) for label in range(len(firsts))]
        self.centres_ = np.array([x[rows].mean(axis=0) for rows in members])
        distances = np.linalg.norm((x - self.centres_[self.labels_]) / scale, axis=1)
        self.representatives_ = np.array([rows[distances[rows].argmin()] for rows in members])
        return self
