"""The laws of freely jointed chains. Each statistic has an exact mean and variance, so none needs calibrating."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import combinations, product
from math import factorial, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import factorial2

from molgauge.declare.arguments import Args, Seed
from molgauge.declare.generic import VALID
from molgauge.declare.inputs import Tag, Values
from molgauge.declare.judge import Judge, Measurement
from molgauge.declare.law import Law, Measure, Trial, audit, law
from molgauge.reference.arrays import Floats

# In standard errors. A check makes under 1,000 tests at the first limit and 100,000 at the second: a chance of 1e-5.
LIMIT, LIMIT_FOR_BINS = 6.0, 7.5
FEWEST_SAMPLES = 500
FEWEST_IN_A_BIN, MOST_BINS = 400, 2048
LAGS = (1, 2, 3, 4, 8, 16, 32)
LONGEST_PIECE = 1024
SEEDS = 40
POOLED_BONDS, MOST_POOLED_CALLS = 100_000, 300
# Powers of x, y and z: enough to show a drift, a favoured axis or plane, a cube, and an icosahedron.
MOMENTS = ("x", "y", "z", "xx", "yy", "zz", "xy", "xz", "yz", "xyz", "zzz", "xxxx", "zzzz", "xxyy", "xxyyzz")


class Statistic(NamedTuple):
    name: str
    expected: float
    actual: float
    error: float  # standard


def _answers(trial: Trial, most_calls: int, fewest_calls: int, *args: Any) -> list[Values]:
    """Return the answers for successive seeds: more of them for a smaller input."""
    segments, length, count, seed = args
    calls = np.clip(POOLED_BONDS // max(segments * count, 1), fewest_calls, most_calls)
    return [trial.once(segments, length, count, Seed(seed.value + step)) for step in range(calls)]


def statistical(name: str, statement: str) -> Callable[[Measure], Law]:
    """Like `audit`, but small calls are pooled, since an implementation may have a separate path for them."""

    def declare(inspect: Measure) -> Law:
        def measure(trial: Trial, rng: Generator, *args: Any) -> Iterator[Measurement]:
            answers = _answers(trial, MOST_POOLED_CALLS, 1, *args)
            for measurement in inspect(trial.method, trial.judge, np.concatenate(answers), *args):
                yield replace(measurement, setting=f"over {len(answers)} seeds" * (len(answers) > 1))

        return Law(name, statement, measure, on=Tag.TYPICAL | Tag.COSTLY, shrinks=False, audit=inspect)

    return declare


def _mean(name: str, values: Floats, mean: float, variance: float) -> Iterator[Statistic]:
    """Yield the mean of uncorrelated values, if there are enough for it to be normal."""
    if values.size >= FEWEST_SAMPLES:
        yield Statistic(f"mean {name}", mean, values.mean(), np.sqrt(variance / values.size))


def _measured(args: Args, judge: Judge, statistics: list[Statistic], limit: float = LIMIT) -> Iterator[Measurement]:
    if statistics:
        names, *columns = zip(*statistics, strict=True)
        expected, actual, errors = np.array(columns)
        allowed = limit * errors + Judge.ULPS * judge.accuracy.epsilon * np.abs(expected)
        yield Measurement(args, expected, actual, allowed=allowed, labels=names.__getitem__)


def _bonds(beads: Values, length: float) -> Floats:
    """Return the bonds' directions, `[3, chain, bond]`."""
    return np.diff(np.moveaxis(beads, 2, 0).copy(), axis=2) / length


def _grain(judge: Judge, beads: Values, length: float) -> float:
    """Return the step in which rounded positions give a bond's direction."""
    return judge.accuracy.epsilon * np.abs(beads).sum() / max(beads.size, 1) / length


def _dots(a: Floats, b: Floats) -> Floats:
    return np.einsum("i...,i...->...", a, b)


@audit("bond-lengths", "Every bond has the given length.", on=VALID, remembered=True)
def bond_lengths(method: Any, judge: Judge, beads: Values, *args: Any) -> Iterator[Measurement]:
    length, bonds = args[1], _bonds(beads, 1.0)
    lengths = np.sqrt(_dots(bonds, bonds))
    # A bond is the difference of two rounded positions, which may have been summed in any order.
    farthest = np.abs(beads).max(axis=(1, 2), initial=length)[:, None]
    allowed = np.broadcast_to(64 * judge.accuracy.epsilon * farthest, lengths.shape)
    yield Measurement(args, np.broadcast_to(length, lengths.shape), lengths, allowed=allowed)


@audit("no-repeats", "No run of bonds is a copy of another.", on=VALID, remembered=True)
def no_repeats(method: Any, judge: Judge, beads: Values, *args: Any) -> Iterator[Measurement]:
    segments, length, count, _ = args
    # Two bonds in a row fall in one of 10¹⁴ cells. Without signs, a mirrored copy is a copy too.
    x, y = (4096 * np.minimum(np.abs(_bonds(beads, length)[:2].reshape(2, -1)), 1)).astype(np.int64)
    cells = x << 13 | y
    keys = np.sort(cells[:-1] << 26 | cells[1:])
    by_chance = keys.size**2 / 2e13 * max(1, 4096 * _grain(judge, beads, length)) ** 4
    # Chains seeded one by one with 32 bits each are sound, and now and then two of them are the same.
    most = 4 + by_chance + 2 * LIMIT * np.sqrt(by_chance) + (segments + 1) * min(count // 20, 4 + count**2 // 10**8)
    repeats = np.array([np.count_nonzero(keys[1:] == keys[:-1])], dtype=np.float64)
    yield Measurement(args, np.zeros(1), repeats, allowed=np.array([most]), labels=lambda _: "repeated pairs of bonds")


def _moment(powers: list[int]) -> float:
    """Return the mean of xᵃ yᵇ zᶜ over the unit sphere."""
    if any(power % 2 for power in powers):
        return 0.0
    return prod(factorial(p) / factorial(p // 2) / 2 ** (p // 2) for p in powers) / factorial2(sum(powers) + 1)


@statistical("uniform-directions", "Bonds point every way with equal chance.")
def uniform_directions(method: Any, judge: Judge, beads: Values, *args: Any) -> Iterator[Measurement]:
    component = dict(zip("xyz", _bonds(beads, args[1]).reshape(3, -1), strict=True))
    moments: list[Statistic] = []
    for name in MOMENTS:
        powers = [name.count(axis) for axis in "xyz"]
        mean, square = _moment(powers), _moment([2 * power for power in powers])
        moments += _mean(
            f"{'·'.join(name)} of a unit bond",
            reduce(np.multiply, (component[axis] for axis in name)),
            mean,
            square - mean**2,
        )
    yield from _measured(args, judge, moments)

    # Each height is uniform, by Archimedes' theorem, and so is the angle about each axis. Fine bins show any gap.
    total = component["x"].size
    if (bins := min(total // FEWEST_IN_A_BIN, MOST_BINS)) > 1:
        angles = {
            f"atan2({b}, {a})/π": np.arctan2(component[b], component[a]) / np.pi for a, b in combinations("xyz", 2)
        }
        extremes, aliasing = [], total * _grain(judge, beads, args[1]) / 4
        for name, values in (component | angles).items():
            counts = np.bincount(np.clip((values + 1) * bins / 2, 0, bins - 1).astype(np.int64), minlength=bins)
            worst = np.abs(counts - total / bins).argmax()
            place = f"bonds with {name} near {(2 * worst + 1) / bins - 1:.4f}"
            extremes.append(Statistic(place, total / bins, counts[worst], np.sqrt(total / bins) + aliasing))
        yield from _measured(args, judge, extremes, LIMIT_FOR_BINS)


@statistical("independent-bonds", "A bond's direction does not depend on the bonds before it.")
def independent_bonds(method: Any, judge: Judge, beads: Values, *args: Any) -> Iterator[Measurement]:
    bonds = _bonds(beads, args[1])
    statistics: list[Statistic] = []
    for lag in LAGS:
        cosines = _dots(bonds[:, :, lag:], bonds[:, :, :-lag])
        statistics += _mean(f"cosine between bonds {lag} apart", cosines, 0, 1 / 3)
        statistics += _mean(f"squared cosine between bonds {lag} apart", cosines**2, 1 / 3, 4 / 45)
    for a, b in product(range(3), repeat=2):
        name = f"{'xyz'[a]} of a bond times {'xyz'[b]} of the next"
        statistics += _mean(name, bonds[a, :, :-1] * bonds[b, :, 1:], 0, 1 / 9)
        # Two components of one bond are correlated in size, but not with those of the next.
        sizes = (bonds[a, :, :-1] ** 2 - 1 / 3) * (bonds[b, :, 1:] ** 2 - 1 / 3)
        statistics += _mean(f"covariance of the squares: {name}", sizes, 0, (4 / 45) ** 2)
    yield from _measured(args, judge, statistics)


@statistical("independent-chains", "A chain does not depend on the other chains.")
def independent_chains(method: Any, judge: Judge, beads: Values, *args: Any) -> Iterator[Measurement]:
    bonds = _bonds(beads, args[1])
    statistics: list[Statistic] = []
    for lag in LAGS:
        statistics += _mean(f"cosine between chains {lag} apart", _dots(bonds[:, lag:], bonds[:, :-lag]), 0, 1 / 3)
    if bonds.size:
        statistics += _mean(
            "cosine between a chain's end and the next", _dots(bonds[:, 1:, 0], bonds[:, :-1, -1]), 0, 1 / 3
        )
        for (end, position), axis in product((("first", 0), ("last", -1)), range(3)):
            statistics += _mean(f"{'xyz'[axis]} of the {end} bond", bonds[axis, :, position], 0, 1 / 3)
            statistics += _mean(f"{'xyz'[axis]}² of the {end} bond", bonds[axis, :, position] ** 2, 1 / 3, 4 / 45)
    yield from _measured(args, judge, statistics)


def _pieces(beads: Values, length: float) -> Iterator[tuple[int, Floats]]:
    """Cut the chains into shorter ones, `[piece, bead, 3]` in bond lengths, which are freely jointed chains too."""
    segments = beads.shape[1] - 1
    for n in sorted({4, 16, 64, 256, segments}):
        if 1 < n <= min(segments, LONGEST_PIECE):
            starts = np.arange(segments // n) * n
            yield n, beads[:, starts[:, None] + np.arange(n + 1)].reshape(-1, n + 1, 3) / length


@statistical("root-n-scaling", "The mean square distance between a chain's ends is N b².")
def root_n_scaling(method: Any, judge: Judge, beads: Values, *args: Any) -> Iterator[Measurement]:
    statistics: list[Statistic] = []
    for n, pieces in _pieces(beads, args[1]):
        squares = np.sum((pieces[:, -1] - pieces[:, 0]) ** 2, axis=1)
        statistics += _mean(f"R²/b² over {n} bonds", squares, n, 2 / 3 * n * (n - 1))
    yield from _measured(args, judge, statistics)


@statistical("mean-rg", "The mean square radius of gyration is b² N (N + 2) / (6 (N + 1)).")
def mean_rg(method: Any, judge: Judge, beads: Values, *args: Any) -> Iterator[Measurement]:
    statistics: list[Statistic] = []
    for n, pieces in _pieces(beads, args[1]):
        # Rg² is the sum of wᵢⱼ uᵢ·uⱼ over bonds, and the cosines are uncorrelated, each with variance 1/3.
        bond = np.arange(1, n + 1)
        weights = np.outer(bond, n + 1 - bond) / (n + 1) ** 2
        pieces -= pieces.mean(axis=1, keepdims=True)
        squares = np.einsum("pij,pij->p", pieces, pieces) / (n + 1)
        statistics += _mean(
            f"Rg²/b² over {n} bonds", squares, np.trace(weights), 4 / 3 * np.sum(np.triu(weights, 1) ** 2)
        )
    yield from _measured(args, judge, statistics)


@law("seed", "Another seed gives other chains.", on=Tag.TYPICAL | Tag.COSTLY, draws=1)
def seed_matters(trial: Trial, rng: Generator, *args: Any) -> Iterator[Measurement]:
    answers = _answers(trial, SEEDS, 2, *args)
    # The last chain too, since an implementation may seed its first thread only.
    for end in (0, -1) if trial.method.size(*args) else ():
        distinct = len({(beads[end, -1] - beads[end, 0]).tobytes() for beads in answers})
        expected, actual, by_chance = np.array([[len(answers)], [distinct], [len(answers) // SEEDS]], dtype=np.float64)
        yield Measurement(args, expected, actual, allowed=by_chance, labels=lambda _: "different chains")


LAWS = (
    bond_lengths,
    no_repeats,
    uniform_directions,
    independent_bonds,
    independent_chains,
    root_n_scaling,
    mean_rg,
    seed_matters,
)
