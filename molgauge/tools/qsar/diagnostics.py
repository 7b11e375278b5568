"""The rules for a table that a Hansch equation can be trusted on, and the compounds that sway a fit. NumPy alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from molgauge.reference.arrays import Floats
from molgauge.reference.qsar import design
from molgauge.reference.qsar.regressor import autoscaling, validated_training
from molgauge.tools.qsar.domain import ApplicabilityDomain

Verdict = Literal["ok", "caution", "trouble"]

COMPOUNDS_PER_VARIABLE = 5
SAFE_CORRELATION, TROUBLING_CORRELATION = 0.8, 0.9
LEAST_RANGE = 1.0  # log units
FEW_COMPOUNDS = 3  # on one side of an indicator; with fewer, its coefficient merely absorbs their errors
OUTLYING = 3.0  # standardised residual
MOST_NAMED = 5


@dataclass(frozen=True)
class Diagnostic:
    rule: str  # "sample size", "collinearity", "inflation", "activity range", "indicator variables" or "influence"
    verdict: Verdict
    value: float  # what the rule measures
    message: str
    columns: tuple[int, ...] = ()  # those at fault
    rows: tuple[int, ...] = ()


def diagnose(x: ArrayLike, y: ArrayLike, names: Sequence[str] | None = None) -> list[Diagnostic]:
    """Judge `x[n, m]` and `y[n]` by every rule on the table. Give only the columns that the equation uses.

    >>> for each in diagnose([[0], [1], [2], [3]], [5.0, 5.1, 5.3, 5.4]):
    ...     if each.verdict != "ok":
    ...         print(each.message)
    4 compounds for 1 variable is 4 each, under the 5 that guard against chance correlation
    the activity spans 0.4, under the 1 log unit that stands clear of experimental error
    """
    x, y = validated_training(x, y)
    names = [f"x[:, {j}]" for j in range(x.shape[1])] if names is None else list(map(str, names))
    if len(names) != x.shape[1]:
        raise ValueError(f"names must name the {x.shape[1]} columns of x, not {len(names)}")
    return [sample_size(*x.shape), collinearity(x, names), inflation(x, names), activity_range(y), indicators(x, names)]


def sample_size(compounds: int, variables: int) -> Diagnostic:
    """Measure n/m, which should be 5 or more."""
    ratio = compounds / variables
    text = (
        f"{compounds} compounds for {variables} variable{'s' * (variables > 1)} is {np.floor(ratio * 100) / 100:g} each"
    )
    if ratio >= COMPOUNDS_PER_VARIABLE:
        return Diagnostic("sample size", "ok", ratio, text)
    text += f", under the {COMPOUNDS_PER_VARIABLE} that guard against chance correlation"
    return Diagnostic("sample size", "trouble", ratio, text)


def collinearity(x: Floats, names: Sequence[str]) -> Diagnostic:
    """Measure the largest |r| between two descriptors: safe below 0.8, and trouble above 0.9."""
    r = np.triu(correlations(x), 1)
    worst, pairs = float(np.abs(r).max()), np.argwhere(np.abs(r) >= SAFE_CORRELATION)
    if not len(pairs):
        text = f"no two descriptors correlate by more than {worst:.2f}" if len(r) > 1 else "there is one descriptor"
        return Diagnostic("collinearity", "ok", worst, text)
    first = pairs[np.argsort(-np.abs(r[*pairs.T]), kind="stable")[:MOST_NAMED]]
    listed = _listed([f"{names[i]} and {names[j]} (r = {r[i, j]:.3f})" for i, j in first], len(pairs))
    text = f"correlated by {SAFE_CORRELATION} or more, so their effects are hard to tell apart: {listed}"
    verdict: Verdict = "trouble" if worst > TROUBLING_CORRELATION else "caution"
    return Diagnostic("collinearity", verdict, worst, text, tuple(np.unique(pairs).tolist()))


def inflation(x: Floats, names: Sequence[str]) -> Diagnostic:
    """Measure the largest variance inflation factor, which also finds a descriptor that several others predict.

    The limits are the usual ones: caution from 5, and trouble from 10.
    """
    factors = inflation_factors(x)
    worst, inflated = float(factors.max()), np.argsort(-factors, kind="stable")[: np.count_nonzero(factors >= 5)]
    if not len(inflated):
        return Diagnostic("inflation", "ok", worst, f"the largest variance inflation factor is {worst:.3g}")
    listed = _listed([f"{names[j]} (VIF {factors[j]:.3g})" for j in inflated[:MOST_NAMED]], len(inflated))
    text = f"largely predicted by the other descriptors: {listed}"
    return Diagnostic(
        "inflation", "trouble" if worst >= 10 else "caution", worst, text, tuple(sorted(inflated.tolist()))
    )


def activity_range(y: Floats) -> Diagnostic:
    """Measure the span of y, taken to be a logarithm such as log(1/c), which should be 1 or more."""
    span = float(np.ptp(y))
    if round(span, 9) >= LEAST_RANGE:
        return Diagnostic("activity range", "ok", span, f"the activity spans {span:.3g}")
    text = f"the activity spans {span:.4g}, under the 1 log unit that stands clear of experimental error"
    return Diagnostic("activity range", "trouble", span, text)


def indicators(x: Floats, names: Sequence[str]) -> Diagnostic:
    """Count the columns with just two values. Each calls for care, and is trouble if it marks under 3 compounds."""
    low, high = (x == x.min(axis=0)).sum(axis=0), (x == x.max(axis=0)).sum(axis=0)
    rarer, found = np.minimum(low, high), np.flatnonzero(low + high == len(x))
    if not len(found):
        return Diagnostic("indicator variables", "ok", 0, "there is no indicator variable")
    first = found[np.argsort(rarer[found], kind="stable")[:MOST_NAMED]]
    listed = _listed([f"{names[j]} ({rarer[j]} of {len(x)} compounds)" for j in first], len(found))
    verdict: Verdict = "caution"
    text = "an indicator assumes one mechanism, and the same slopes, on both its sides"
    if rarer[first[0]] < FEW_COMPOUNDS:
        verdict, text = "trouble", f"an indicator for under {FEW_COMPOUNDS} compounds merely fits their errors"
    return Diagnostic("indicator variables", verdict, len(found), f"{text}: {listed}", tuple(found.tolist()))


def influence(
    x: ArrayLike, residuals: ArrayLike, labels: Sequence[str] | None = None, components: int | None = None
) -> Diagnostic:
    """Count the compounds outside a Williams plot's limits: a standardised residual past 3, or a leverage past h*."""
    x, residuals = validated_training(x, residuals)
    domain = ApplicabilityDomain.of(x, components)
    leverages, standardised = domain.leverages(), standardised_residuals(domain, residuals)
    rows = np.flatnonzero((np.abs(standardised) > OUTLYING) | (leverages > domain.limit))
    if not len(rows):
        text = f"no standardised residual passes {OUTLYING:g}, and no leverage passes {domain.limit:.2g}"
        return Diagnostic("influence", "ok", 0, text)
    first = rows[np.argsort(-np.maximum(np.abs(standardised) / OUTLYING, leverages / domain.limit)[rows])[:MOST_NAMED]]
    named = [
        f"{f'row {i}' if labels is None else labels[i]} (residual {standardised[i]:.1f}, leverage {leverages[i]:.2g})"
        for i in first
    ]
    text = (
        f"past a standardised residual of {OUTLYING:g} or a leverage of {domain.limit:.2g}: {_listed(named, len(rows))}"
    )
    return Diagnostic("influence", "caution", len(rows), text, rows=tuple(rows.tolist()))


def standardised_residuals(domain: ApplicabilityDomain, residuals: Floats) -> Floats:
    """Return e / (s √(1 − h)), or 0 for a compound that the model is bound to fit exactly."""
    room, freedom = 1 - domain.leverages(), max(len(residuals) - len(domain.axes) - 1, 1)
    deviations = np.sqrt(residuals @ residuals / freedom * np.where(room > 1e-9, room, 0))
    return np.divide(residuals, deviations, out=np.zeros(len(residuals)), where=deviations > 0)


def correlations(x: Floats) -> Floats:
    """Return Pearson's r between every two columns, or 0 for a constant one."""
    scaled = design.centred(x) / autoscaling(x)[1]
    return np.clip(scaled.T @ scaled / len(x), -1, 1)


def inflation_factors(x: Floats) -> Floats:
    """Return 1 / (1 − R²) of each column on the others: infinite if they give it exactly, or it is constant."""
    domain = ApplicabilityDomain.of(x)
    factors = len(x) * ((domain.axes.T / domain.lengths) ** 2).sum(axis=1)
    return np.where((domain.axes**2).sum(axis=0) > 1 - 1e-9, factors, np.inf)


def _listed(first: Sequence[str], count: int) -> str:
    return ", ".join(first) + f", and {count - len(first):,} more" * (count > len(first))
