"""Tables of descriptors and activities, and the changes to them that the linear methods share."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.random import Generator

from molgauge.declare.arguments import Args
from molgauge.declare.implementation import Implementation
from molgauge.declare.inputs import Domain, InputKind, invalid, with_last
from molgauge.declare.shrinking import Fails, fewer_rows, rounder_numbers
from molgauge.reference.arrays import Floats

Result = TypeVar("Result")
Table = tuple[Floats, Floats]
SYNONYMS = {"x": ("descriptors", "features", "predictors"), "y": ("activities", "activity", "targets", "response")}
BLOCK_EDGES = 15, 16, 17, 63, 64, 65, 127, 129, 255, 256, 257, 1_025  # rows


def table(rng: Generator, rows: int, columns: int, noise: float = 0.5) -> Table:
    """Return mildly correlated columns of unlike means and spreads, and an activity that they all bear on."""
    x = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1)) * rng.uniform(-1, 1, columns)
    y = x @ rng.normal(size=columns) / np.sqrt(columns) + rng.normal(5, noise, rows)
    return (x + rng.uniform(-3, 3, columns)) * 10 ** rng.uniform(-1, 1, columns), y


def extreme(domain: Domain, factor: float) -> float:
    """Return a factor that tries float64, or one that tries float32 as hard."""
    return float(factor ** (0.35 if domain.float32 else 1))


def unusual_units(rng: Generator, domain: Domain, x: Floats, y: Floats) -> Iterator[Table]:
    vast = extreme(domain, 1e12)
    yield x * rng.permutation(np.geomspace(1 / vast, vast, x.shape[1])), y
    for of_x, of_y in (1 / vast, 1), (vast, 1), (1, 1 / vast), (1, vast):
        yield x * of_x, y * of_y


def distant_origins(domain: Domain, x: Floats, y: Floats) -> Iterator[Table]:
    far = extreme(domain, 1e7)
    yield x + far * x.std(axis=0), y
    yield x, y + far * y.std()


def indicators(rng: Generator, rows: int, columns: int) -> Table:
    """Return a Free–Wilson table, in which each substituent is in at least one compound and the parent in two."""
    x = np.vstack([np.identity(columns), np.zeros((2, columns)), rng.random((rows - columns - 2, columns)) < 0.3])
    x = rng.permutation(x)
    return x, x @ rng.normal(size=columns) + rng.normal(5, 0.3, rows)


def spoiled(valid: InputKind) -> list[InputKind]:
    """Return the kinds of invalid input that every linear method has."""
    return [
        invalid("a NaN descriptor", valid, lambda x, *rest: (with_last(x, np.nan), *rest)),
        invalid("an infinite activity", valid, lambda x, y, *rest: (x, with_last(y, np.inf), *rest)),
        invalid("unequal numbers of rows", valid, lambda x, y, *rest: (x, y[:-1], *rest)),
        invalid("a constant column", valid, lambda x, *rest: (np.c_[x[:, :-1], np.full(len(x), 0.1)], *rest)),
    ]


def other_tables(rng: Generator, domain: Domain, x: Floats, y: Floats, *rest: Any) -> Iterator[tuple[str, Args]]:
    yield "new activities", (x, x[:, -1] / x[:, -1].std() + rng.permutation(y) / y.std(), *rest)
    yield "new descriptors", (np.roll(x, 1, axis=1), y, *rest)


def shrinker(require_valid: Callable[..., object]) -> Callable[[Args, Fails, int], None]:
    """Return a search that drops rows, then the columns of each table, and then digits."""

    def shrink(args: Args, still_fails: Fails, worst: int) -> None:
        def fails(args: Args) -> bool:
            try:
                require_valid(*args)
            except ValueError:
                return False
            return still_fails(args)

        def with_columns(kept: np.ndarray) -> Args:
            return tuple(each[:, kept] if np.ndim(each) == 2 else each for each in args)

        for _ in range(2):  # fewer columns need fewer rows
            args = fewer_rows(args, (0, 1), fails)
            (kept,) = fewer_rows((np.arange(args[0].shape[1]),), [0], lambda kept: fails(with_columns(*kept)))
            args = with_columns(kept)
        rounder_numbers(args, fails, [place for place, each in enumerate(args) if np.ndim(each)])

    return shrink


class _Contents:
    """Arguments that are equal when their values are."""

    def __init__(self, args: Args) -> None:
        self.args, self._key = args, tuple((np.shape(each), np.asarray(each).tobytes()) for each in args)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Contents) and self._key == other._key


def remembered(function: Callable[..., Result]) -> Callable[..., Result]:
    """Keep the latest results, since several laws judge each answer, and each timed call is judged."""
    return lambda *args: _cached(function)(_Contents(args))


@cache
def _cached(function: Callable[..., Any]) -> Callable[[_Contents], Any]:
    """Kept out of the closure, which is pickled with the method when files are checked."""
    return lru_cache(maxsize=8)(lambda contents: function(*contents.args))


def ours(name: str, **reference_terms: Any) -> list[Implementation]:
    """Return the reference and the tuned code of a method, whose module and function both bear this name."""
    return [
        Implementation("reference", f"molgauge.reference.qsar.{name}:{name}", role="plain", **reference_terms),
        Implementation("cpu", f"molgauge.implementations.qsar.{name}:{name}", role="tuned"),
    ]


def starter(name: str) -> Implementation:
    return Implementation("starter", f"molgauge.catalog.qsar.starters.{name}:{name}")
