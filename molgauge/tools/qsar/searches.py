"""Minimisers for any function of a few parameters: two local ones, and three ways to look for the lowest minimum.

An objective takes a vector and returns a number. Where it overflows or gives NaN, it counts as very high. `bounds` has
a row (lowest, highest) for each parameter, and says where to look: a local search that starts there may leave it.
`budget` is the most evaluations for one search. Each returns the lowest point that it evaluated.

>>> def valley(p):
...     return 100 * (p[1] - p[0] ** 2) ** 2 + (1 - p[0]) ** 2
>>> dfp(valley, [-1.2, 1]).x.round(5).tolist()
[1.0, 1.0]
>>> multistart(valley, [(-2, 2), (-2, 2)], powell, "uniform").value < 1e-12
True
"""

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy import optimize

from molgauge.reference.arrays import Floats
from molgauge.reference.chain.arguments import whole_number
from molgauge.tools.qsar.designs import DESIGNS

Objective = Callable[[Floats], float]

BUDGET = 20_000
VERY_HIGH = 1e100  # a line search cannot interpolate through infinity
STALLED = 1e-13  # a relative gain
DIFFERENCE = 6e-6  # the cube root of epsilon, which suits central differences


@dataclass(frozen=True)
class Minimum:
    x: Floats
    value: float  # infinite if the objective was nowhere finite
    evaluations: int


Local = Callable[..., Minimum]


def dfp(objective: Objective, start: ArrayLike, scale: ArrayLike | None = None, budget: int = BUDGET) -> Minimum:
    """Descend by Davidon, Fletcher and Powell's variable metric, with central differences and exact line searches.

    `scale` is each parameter's typical size: by default that of its start, or 1 where that is 0.
    """
    with _tally(objective, *_frame(start, scale), budget) as height:
        point, value = np.zeros(len(height.origin)), math.inf
        # The metric is forgotten whenever it stalls, until a fresh one gains nothing either.
        while height.value < value * (1 - math.copysign(STALLED, value)) or not height.evaluations:
            value = height.value
            point = _variable_metric(height, point)
    return height.lowest


def powell(objective: Objective, start: ArrayLike, scale: ArrayLike | None = None, budget: int = BUDGET) -> Minimum:
    """Descend along Powell's conjugate directions, without derivatives. `scale` is as for `dfp`."""
    with _tally(objective, *_frame(start, scale), budget) as height:
        size = len(height.origin)
        options = {"xtol": 1e-6, "ftol": STALLED, "maxfev": budget, "direc": 0.1 * np.eye(size)}
        optimize.minimize(height, np.zeros(size), method="Powell", options=options)
    return height.lowest


def multistart(
    objective: Objective, bounds: ArrayLike, local: Local = dfp, design: str = "orthogonal", budget: int = BUDGET
) -> Minimum:
    """Run `dfp` or `powell` from each point of an "orthogonal" or "uniform" design. Each start has the whole budget."""
    if design not in DESIGNS:
        raise ValueError(f"design is {design!r}; it must be one of {', '.join(DESIGNS)}")
    low, width = _box(bounds)
    return _lowest([local(objective, low + width * run, width, budget) for run in DESIGNS[design](len(low))])


def genetic(
    objective: Objective, bounds: ArrayLike, rng: Generator | int = 0, budget: int = BUDGET, polish: bool = True
) -> Minimum:
    """Breed 15 vectors for each parameter by mutation, crossover and selection: SciPy's differential evolution.

    With `polish`, `dfp` goes on from the fittest, with a budget of its own.
    """
    with _tally(objective, *_box(bounds), budget) as height:
        cube = [(0, 1)] * len(height.origin)
        optimize.differential_evolution(
            height, cube, strategy="rand1bin", maxiter=budget, tol=1e-6, recombination=0.9, polish=False, seed=rng
        )
    return _polished(height, budget) if polish else height.lowest


def annealing(
    objective: Objective, bounds: ArrayLike, rng: Generator | int = 0, budget: int = BUDGET, polish: bool = True
) -> Minimum:
    """Cool a random walk, by SciPy's generalised simulated annealing. `polish` is as for `genetic`."""
    with _tally(objective, *_box(bounds), budget) as height:
        cube = [(0, 1)] * len(height.origin)
        optimize.dual_annealing(height, cube, maxiter=budget, no_local_search=True, seed=rng)
    return _polished(height, budget) if polish else height.lowest


class _Spent(Exception):
    """The budget has run out."""


class _Tally:
    """The objective in scaled coordinates, which counts its calls and remembers the lowest."""

    def __init__(self, objective: Objective, origin: Floats, scale: Floats, budget: int) -> None:
        self.objective, self.origin, self.scale, self.budget = objective, origin, scale, budget
        self.x, self.value, self.evaluations = origin, math.inf, 0

    def __call__(self, point: Floats) -> float:
        if self.evaluations == self.budget:
            raise _Spent
        self.evaluations += 1
        x = self.origin + self.scale * point
        try:
            value = float(self.objective(x))
        except OverflowError:
            return VERY_HIGH
        if not math.isfinite(value):
            return VERY_HIGH
        if value < self.value:
            self.x, self.value = x, value
        return min(value, VERY_HIGH)

    @property
    def lowest(self) -> Minimum:
        return Minimum(self.x, self.value, self.evaluations)


@contextlib.contextmanager
def _tally(objective: Objective, origin: Floats, scale: Floats, budget: int) -> Iterator[_Tally]:
    with np.errstate(all="ignore"), contextlib.suppress(_Spent):
        yield _Tally(objective, origin, scale, whole_number("budget", budget, lowest=1))


def _variable_metric(height: _Tally, point: Floats) -> Floats:
    """Take DFP's steps, the first along the gradient, and return the point where they stall."""
    value, slope = height(point), _gradient(height, point)
    if not slope.any():
        return point
    metric = np.eye(len(point)) * 0.1 / np.linalg.norm(slope)
    while True:
        direction = -metric @ slope
        line = optimize.minimize_scalar(
            lambda t, start, way: height(start + t * way), (0, 1), args=(point, direction), tol=1e-3
        )
        if not line.fun < value - STALLED * abs(value):
            return point
        step = line.x * direction
        point, value = point + step, line.fun
        change = _gradient(height, point) - slope
        slope, carried = slope + change, metric @ change
        if not (step @ change > 0 and change @ carried > 0):
            return point
        metric += np.outer(step, step) / (step @ change) - np.outer(carried, carried) / (change @ carried)


def _gradient(height: _Tally, point: Floats) -> Floats:
    # A parameter may have shrunk far below its scale, as a rate often does.
    steps = DIFFERENCE * np.maximum(np.abs(point + height.origin / height.scale), 1e-4)
    return np.array([height(point + step) - height(point - step) for step in np.diag(steps)]) / (2 * steps)


def _polished(rough: _Tally, budget: int) -> Minimum:
    return _lowest([rough.lowest, dfp(rough.objective, rough.x, rough.scale, budget)])


def _lowest(found: list[Minimum]) -> Minimum:
    return replace(min(found, key=lambda each: each.value), evaluations=sum(each.evaluations for each in found))


def _frame(start: ArrayLike, scale: ArrayLike | None) -> tuple[Floats, Floats]:
    origin = np.array(start, np.float64)
    if origin.ndim != 1 or not origin.size or not np.isfinite(origin).all():
        raise ValueError(f"start must be a list of finite numbers, not {start!r}")
    sizes = np.where(origin, np.abs(origin), 1.0) if scale is None else np.asarray(scale, np.float64)
    if sizes.shape not in ((), origin.shape) or not np.all(np.isfinite(sizes) & (sizes > 0)):
        raise ValueError(f"scale must be a positive number, or one for each of {len(origin)} parameters, not {scale!r}")
    return origin, sizes


def _box(bounds: ArrayLike) -> tuple[Floats, Floats]:
    """Return the lowest corner and the widths."""
    ends = np.array(bounds, np.float64)
    if ends.shape[1:] != (2,) or not ends.size or not np.isfinite(ends).all() or (ends[:, 0] >= ends[:, 1]).any():
        raise ValueError(f"bounds must be a finite pair (lowest, highest) for each parameter, not {bounds!r}")
    return ends[:, 0], ends[:, 1] - ends[:, 0]
