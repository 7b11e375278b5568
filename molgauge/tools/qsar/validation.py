"""Cross-validation and y-scrambling. scikit-learn is needed only if the model is one of its estimators.

A `model` is an estimator, or a function `(x_train, y_train, x_test)` → predictions. It is fitted anew in every fold, so
its scaling, its choice of variables and its number of components never see the compounds that are left out. With no
model, it is least squares on all the columns, whose leave-one-out has a closed form.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.chain.arguments import whole_number
from molgauge.reference.qsar import design
from molgauge.reference.qsar.regressor import least_squares, validated_training
from molgauge.tools.qsar.domain import ApplicabilityDomain

Regressor = Callable[[Floats, Floats, Floats], ArrayLike]

ALONE = 1e-6  # a compound whose leverage is this near 1 is fitted by a column of its own


@dataclass(frozen=True, eq=False)
class CrossValidation:
    y: Floats
    predictions: Floats  # each by a model that did not see that compound

    @property
    def press(self) -> float:
        return float(np.sum((self.y - self.predictions) ** 2))

    @property
    def q2(self) -> float:
        """1 − PRESS / Σ(y − ȳ)²."""
        return explained(self.y, self.predictions)

    @property
    def sdep(self) -> float:
        """The root mean square error of prediction."""
        return (self.press / len(self.y)) ** 0.5


@dataclass(frozen=True, eq=False)
class Scrambling:
    r2: float  # with the true activities
    q2: float
    scrambled_r2: Floats  # [rounds]
    scrambled_q2: Floats

    @property
    def p(self) -> float:
        """The chance of so high a Q² if the descriptors say nothing of the activity: at least 1 / (rounds + 1)."""
        return float(1 + np.count_nonzero(self.scrambled_q2 >= self.q2 - 1e-12)) / (1 + len(self.scrambled_q2))


def cross_validate(
    x: ArrayLike,
    y: ArrayLike,
    model: Any = None,
    folds: int | None = None,
    groups: ArrayLike | None = None,
    seed: int = 0,
) -> CrossValidation:
    """Predict each compound from the others: leaving one out at a time, or one of `folds` random parts.

    Rows with the same label in `groups[n]`, such as repeats of one compound, are left out together.

    >>> round(cross_validate([[0], [1], [2], [3], [4]], [1, 3, 4, 8, 9]).q2, 4)
    0.9188
    """
    x, y = _validated(x, y)
    return CrossValidation(y, _held_out(x, y[None], model, folds, groups, seed)[0])


def y_scrambling(
    x: ArrayLike,
    y: ArrayLike,
    model: Any = None,
    rounds: int = 100,
    folds: int | None = None,
    groups: ArrayLike | None = None,
    seed: int = 0,
) -> Scrambling:
    """Fit and cross-validate the whole model again on each of `rounds` shuffles of y, in the same folds.

    With `groups`, a group's activities move together, to another group of the same size.
    """
    x, y = _validated(x, y)
    shuffles = _shuffles(_group_of_row(groups, len(y)), np.random.default_rng([seed, 1]))
    ys = np.array([y, *(y[next(shuffles)] for _ in range(whole_number("rounds", rounds, 1)))])
    if model is None:
        fits = _projected(ApplicabilityDomain.of(x), ys)
    else:
        fits = np.array([predicted(as_regressor(model), x, each, x) for each in ys])
    r2, q2 = (
        np.array(list(map(explained, ys, found))) for found in (fits, _held_out(x, ys, model, folds, groups, seed))
    )
    return Scrambling(float(r2[0]), float(q2[0]), r2[1:], q2[1:])


def explained(y: Floats, predictions: Floats) -> float:
    """Return R² of fitted values, or Q² of held-out ones."""
    return float(1 - np.sum((y - predictions) ** 2) / np.sum(design.centred(y) ** 2))


def as_regressor(model: Any) -> Regressor:
    """Return an estimator in the form of the method `regressor`. Each call fits a fresh copy."""
    if not hasattr(model, "fit"):
        return model
    from sklearn.base import clone

    return lambda x_train, y_train, x_test: clone(model).fit(x_train, y_train).predict(x_test)


def _validated(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    x, y = validated_training(x, y)
    design.require_varying_activity(y, intercept=True)
    return x, y


def _held_out(x: Floats, ys: Floats, model: Any, folds: int | None, groups: ArrayLike | None, seed: int) -> Floats:
    """Return the held-out predictions for each row of `ys[count, n]`."""
    fold = _fold_of_row(_group_of_row(groups, len(x)), folds, seed)
    found, left = np.empty_like(ys), np.arange(fold.max() + 1)
    if model is None and len(left) == len(x):
        domain = ApplicabilityDomain.of(x)
        room = 1 - domain.leverages()
        found[:] = ys - (ys - _projected(domain, ys)) / np.maximum(room, ALONE)
        left = fold[room < ALONE]
    regressor = least_squares if model is None else as_regressor(model)
    for number in left:
        out = fold == number
        found[:, out] = [predicted(regressor, x[~out], y[~out], x[out]) for y in ys]
    return found


def _projected(domain: ApplicabilityDomain, ys: Floats) -> Floats:
    means = ys.mean(axis=1, keepdims=True)
    return means + (ys - means) @ domain.scores @ domain.scores.T


def predicted(regressor: Regressor, x: Floats, y: Floats, x_test: Floats) -> Floats:
    """Fit and predict, leaving out a column that is refused. In a fold, a rare indicator may be constant, or y."""
    if design.flat(y):
        return np.full(len(x_test), y[0])
    try:
        return np.reshape(regressor(x.copy(), y.copy(), x_test.copy()), len(x_test))
    except design.ColumnError as error:
        if x.shape[1] == 1:
            return np.full(len(x_test), y.mean())
        spare = error.columns[-1]
    return predicted(regressor, np.delete(x, spare, axis=1), y, np.delete(x_test, spare, axis=1))


def _group_of_row(groups: ArrayLike | None, rows: int) -> Indices:
    if groups is None:
        return np.arange(rows)
    if np.shape(groups) != (rows,):
        raise ValueError(f"groups must have shape ({rows},), one for each row of x, not {np.shape(groups)}")
    return np.unique(groups, return_inverse=True)[1]


def _fold_of_row(group: Indices, folds: int | None, seed: int) -> Indices:
    if (count := int(group.max()) + 1) < 2:
        raise ValueError("cross-validation needs two groups or more, not 1")
    if folds is None or whole_number("folds", folds, 2) >= count:
        return group
    return np.random.default_rng(seed).permutation(count)[group] % folds


def _shuffles(group: Indices, rng: np.random.Generator) -> Iterator[Indices]:
    size = np.bincount(group)[group]
    places = np.lexsort([group, size])
    while True:
        order = np.empty_like(places)
        order[places] = np.lexsort([rng.permutation(group.max() + 1)[group], size])
        yield order
