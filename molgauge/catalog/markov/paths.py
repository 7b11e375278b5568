"""Paths through states: the inputs of `transition-matrix`."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Domain, Tag, input_kind, invalid
from molgauge.reference.arrays import Indices


def hopping(rng: Generator, n_states: int, steps: int, staying: float) -> Indices:
    """Return a path that stays where it is with this chance, and else hops to any state."""
    return np.cumsum(rng.integers(n_states, size=steps) * (rng.random(steps) >= staying)) % n_states


def placed(domain: Domain, states: ArrayLike, n_states: int, lag: int) -> Args:
    n_states = int(domain.clip("n_states", n_states))
    return np.asarray(states, np.int64) % n_states, n_states, int(domain.clip("lag", lag))


@input_kind("short paths")
def short(rng: Generator, domain: Domain) -> Iterator[Args]:
    for n_states, lag in (4, 1), (3, 2), (6, 3), (2, 1), (10, 7), (17, 1), (5, 5), (12, 2):
        yield placed(domain, hopping(rng, n_states, int(rng.integers(40, 300)), 0.4), n_states, lag)


@input_kind("states that are never met, or never left", Tag.EDGE)
def unvisited(rng: Generator, domain: Domain) -> Iterator[Args]:
    for lag in 1, 3:
        path = hopping(rng, 3, 50, 0.2)
        yield placed(domain, path, 6, lag)
        yield placed(domain, path + 2, 5, lag)
        yield placed(domain, 2 * path, 5, lag)
        yield placed(domain, [*path, 3], 4, lag)
        yield placed(domain, [*path, 3, 4, 5], 6, lag)
        yield placed(domain, [3, *path], 4, lag)


@input_kind("cycles, traps and one state", Tag.EDGE)
def regular(rng: Generator, domain: Domain) -> Iterator[Args]:
    for lag in 1, 2, 5:
        yield placed(domain, np.arange(31) % 5, 5, lag)
        yield placed(domain, np.minimum(np.arange(40), 7), 8, lag)
        yield placed(domain, np.zeros(9), 1, lag)


@input_kind("long lags", Tag.EDGE)
def long_lags(rng: Generator, domain: Domain) -> Iterator[Args]:
    for steps, lag in (30, 15), (30, 20), (30, 29), (2, 1), (700, 130), (900, 300):
        yield placed(domain, rng.integers(4, size=steps), 4, lag)


@input_kind("lengths round a power of two", Tag.EDGE)
def tails(rng: Generator, domain: Domain) -> Iterator[Args]:
    for power in 3, 6, 8, 10, 12:
        for beyond in -1, 0, 1, 2:
            yield placed(domain, rng.integers(3, size=2**power + beyond), 3, 1 + power % 4 // 2 * (beyond < 0))


@input_kind("no transition", Tag.DEGENERATE)
def none(rng: Generator, domain: Domain) -> Iterator[Args]:
    for steps, lag in (5, 5), (5, 8), (1, 1), (0, 1), (6, 100):
        yield placed(domain, rng.integers(3, size=steps), 3, lag)


@input_kind("many states", Tag.COSTLY)
def many_states(rng: Generator, domain: Domain) -> Iterator[Args]:
    for n_states, steps, lag in (300, 20_000, 2), (1_030, 5_000, 1):
        yield placed(domain, hopping(rng, n_states, steps, 0.2), n_states, lag)


@input_kind("long paths", Tag.COSTLY | Tag.RACY | Tag.LARGE)
def long_paths(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield placed(domain, hopping(rng, 7, 140_003, 0.3), 7, 3)
    # One count passes 16 bits, and one transition is very rare.
    yield placed(domain, [*np.zeros(150_000), 2, *hopping(rng, 2, 30_000, 0.9)], 3, 1)


@input_kind("a very long path, with a very long lag", Tag.COSTLY)
def very_long(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield placed(domain, hopping(rng, 5, 2**20 + 70_005, 0.5), 5, 70_000)


def _with_middle(states: Indices, value: int) -> Indices:
    return np.where(np.arange(len(states)) == len(states) // 2, value, states)


KINDS = (
    short,
    unvisited,
    regular,
    long_lags,
    tails,
    none,
    many_states,
    long_paths,
    very_long,
    invalid("a negative state", short, lambda states, n, lag: (_with_middle(states, -1), n, lag)),
    invalid("a last state that is too high", short, lambda states, n, lag: (np.append(states, n), n, lag)),
    invalid("a bad state in no pair", short, lambda states, n, lag: (_with_middle(states, n), n, len(states) - 1)),
    invalid("a lag of 0", short, lambda states, n, lag: (states, n, 0)),
)
