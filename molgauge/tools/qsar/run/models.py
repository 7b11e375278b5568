"""Each model behind one interface, so that all are validated and reported alike.

scikit-learn takes a second to import, and may be missing, so it is used only where a model needs it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.qsar import design
from molgauge.reference.qsar.equation import Equation, Regression
from molgauge.reference.qsar.regressor import least_squares
from molgauge.tools.qsar.run.options import MODELS_THAT_TAKE, STEPWISE, FitOptions

Compute = Callable[..., Floats]  # the target of --using, whose result comes as its method reads it
JACKKNIFE_PARTS = 100


@dataclass(frozen=True)
class Terms:
    """The parameters of an equation, the constant last."""

    values: Floats
    margins: Floats  # half the 95% intervals
    partial_f: Floats | None = None  # of all but the constant
    partial_p: Floats | None = None


@dataclass(frozen=True)
class Fit:
    predict: Callable[[Floats], Floats]  # from all the columns
    used: Indices
    variables: int | None = None  # the degrees of freedom that it spends beside the constant, if they are known
    terms: Terms | None = None
    components: int | None = None
    regression: Regression | None = None  # if it is least squares on `used`
    facts: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Model:
    title: str
    fit: Callable[[Floats, Floats], Fit]
    refit: Any  # what is validated: an estimator, a function like the method `regressor`, or None for least squares
    searches: bool = False  # whether one fit is many


def model_of(name: str, options: FitOptions, compute: Compute | None) -> Model:
    given = {key: value for key in MODELS_THAT_TAKE if (value := getattr(options, key, None)) is not None}
    if name in STEPWISE:
        return _stepwise(name, most=given.pop("size", None), **given)
    if name == "network":
        return _network(random_state=options.seed, **given)
    if name == "best-subset":
        return _best_subset(given.get("size"), compute)
    if name == "ols":
        return Model("Least squares", partial(_least_squares, compute=compute), compute and partial(_refitted, compute))
    return _latent(name, given.get("components"), compute)


def users_model(compute: Compute) -> Model:
    return Model("Your regressor", lambda x, y: Fit(partial(compute, x, y), np.arange(x.shape[1])), compute, True)


def _least_squares(x: Floats, y: Floats, used: Indices | None = None, compute: Compute | None = None) -> Fit:
    from molgauge.tools.qsar.stepwise import regression_on

    columns = np.arange(x.shape[1]) if used is None else used
    fit = regression_on(x, y, columns)
    if compute:
        found = compute(x, y)
        fit = replace(fit, coef=found[: len(columns)], intercept=float(found[len(columns)]))
        left, total = float(np.sum(fit.residuals**2)), float(np.sum(design.centred(y) ** 2))
        fit = replace(fit, residual_sum=left, explained_sum=max(total - left, 0))
    terms = Terms(np.append(fit.coef, fit.intercept), np.append(*fit.margins()), fit.partial_f, fit.partial_p)
    return Fit(lambda rows: fit.predict(rows[:, columns]), columns, len(columns), terms, regression=fit)


def _refitted(compute: Compute, x: Floats, y: Floats, x_test: Floats) -> Floats:
    found = compute(x, y)
    return x_test @ found[: x.shape[1]] + found[x.shape[1]]


def _selecting(title: str, choose: Callable[[Floats, Floats], Indices], if_none: str) -> Model:
    def fit(x: Floats, y: Floats) -> Fit:
        if not len(used := np.sort(choose(x, y))):
            raise ValueError(f"no descriptor explains more than chance would: {if_none}")
        return replace(_least_squares(x, y, used), facts={"indices": used})

    def refit(x: Floats, y: Floats, x_test: Floats) -> Floats:
        used = choose(x, y)
        return least_squares(x[:, used], y, x_test[:, used]) if len(used) else np.full(len(x_test), y.mean())

    return Model(title, fit, refit, searches=True)


def _best_subset(size: int | None, compute: Compute | None) -> Model:
    from molgauge.implementations.qsar.best_subset import best_subset

    def choose(x: Floats, y: Floats) -> Indices:
        if size is not None:
            return np.flatnonzero(compute(x, y, size)) if compute else best_subset(x, y, size)
        from molgauge.tools.qsar.linear import BestSubset

        return BestSubset().fit(x, y).selected_

    if compute and size is None:
        raise ValueError("--using needs --size")
    return _selecting("Best subset", choose, "give --size to see the best all the same")


def _stepwise(form: str, **settings: Any) -> Model:
    from molgauge.tools.qsar.stepwise import select

    title = {"backward": "Backward elimination", "remove": "Removal in one step"}.get(form, f"{form.title()} selection")
    return _selecting(title, lambda x, y: select(x, y, form, **settings).columns, "raise --p-enter or --p-remove")


def _latent(name: str, components: int | None, compute: Compute | None) -> Model:
    from molgauge.implementations.qsar.pcr import pcr_equation
    from molgauge.implementations.qsar.pls import pls_equation

    equation = partial(_probed, compute) if compute else {"pls": pls_equation, "pcr": pcr_equation}[name]

    def count_for(x: Floats, y: Floats) -> int:
        if components is not None:
            return components
        from molgauge.tools.qsar import linear

        return getattr(linear, name.upper())().fit(x, y).n_components_

    def fit(x: Floats, y: Floats) -> Fit:
        found = equation(x, y, count := count_for(x, y))
        terms = Terms(np.append(found.coef, found.intercept), _jackknife(equation, x, y, count))
        return Fit(found.predict, np.arange(x.shape[1]), count, terms, count, facts={"components": count})

    def refit(x: Floats, y: Floats, x_test: Floats) -> Floats:
        design.require_varying_columns(x)
        return equation(x, y, min(count_for(x, y), design.rank(x))).predict(x_test)

    title = "Partial least squares" if name == "pls" else "Principal component regression"
    return Model(title, fit, refit, searches=components is None)


def _probed(compute: Compute, x: Floats, y: Floats, components: int) -> Equation:
    """Read a linear model's equation off its predictions."""
    mean, steps = x.mean(axis=0), x.std(axis=0)
    middle, *moved = compute(x, y, components, np.vstack([mean, mean + np.diag(steps)]))
    coef = (np.array(moved) - middle) / steps
    return Equation(coef, float(middle - mean @ coef))


def _jackknife(equation: Callable[[Floats, Floats, int], Equation], x: Floats, y: Floats, components: int) -> Floats:
    """Return half of each 95% interval, from how the equation moves when compounds are left out."""
    from scipy.special import stdtrit

    parts = min(len(y), JACKKNIFE_PARTS)
    found = np.zeros((parts, x.shape[1] + 1))
    for part, row in enumerate(found):
        kept = np.arange(len(y)) % parts != part
        varying = ~design.flat(x[kept])
        if not varying.any() or design.rank(rest := x[kept][:, varying]) < components:
            return np.full(x.shape[1] + 1, math.nan)
        fit = equation(rest, y[kept], components)
        row[:-1][varying], row[-1] = fit.coef, fit.intercept
    return stdtrit(parts - 1, 0.975) * math.sqrt(parts - 1) * found.std(axis=0)


def _network(**settings: Any) -> Model:
    from molgauge.tools.qsar.nonlinear import Network

    def fit(x: Floats, y: Floats) -> Fit:
        network = Network(**settings).fit(x, y)
        weights = {"hidden_weights": network.hidden_weights_, "output_weights": network.output_weights_}
        used = network.selected_ if len(network.selected_) else np.arange(x.shape[1])
        return Fit(network.predict, used, facts=weights)

    unfitted = Network(**settings)
    return Model(f"Network of {unfitted.hidden} {unfitted.activation} units", fit, unfitted, searches=True)


def bilinear_model(search: str, starts: str, seed: int, compute: Compute | None) -> Model:
    from molgauge.tools.qsar.kubinyi import BilinearFit, fit_bilinear

    def solved(x: Floats, y: Floats, search: str) -> BilinearFit:
        if not compute:
            return fit_bilinear(x, y, search, starts, seed=seed)
        if x.shape[1] > 1:
            raise ValueError("--using takes log P alone, without further descriptors")
        # The method's result is read as its curve at each log P, which gives the parameters back.
        return replace(fit_bilinear(x, compute(x[:, 0], y)), y=y)

    def fit(x: Floats, y: Floats) -> Fit:
        found = solved(x, y, search)
        named = {
            name: getattr(found, name) for name in ("a", "b", "log_beta", "c", "others", "optimum", "bends_inside")
        }
        values = np.array([found.a, found.b, found.log_beta, *found.others, found.c])
        margins = found.margins()[[0, 1, 2, *range(4, len(values)), 3]]
        return Fit(found.predict, np.arange(x.shape[1]), len(values) - 1, Terms(values, margins), facts=named)

    # The folds take the quickest search, since all of them seek the same minimum.
    return Model("Kubinyi's bilinear model", fit, lambda x, y, x_test: solved(x, y, "profile").predict(x_test))
