"""The inputs of `forecast`.

Every value lies on a binary grid, and so does every shift. Adding one to the other is then exact, and leaves each
displacement as it was to the last bit: no shift can carry one across a rounding tie, wherever a model puts its ties.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Domain, Tag, input_kind, invalid, with_last
from molgauge.reference.arrays import Floats

# The grid, and the largest shift, in Å. Twice that shift still fits the grid into each precision.
GRAIN, REACH = {False: 2.0**-30, True: 2.0**-18}, {False: 5e5, True: 24.0}


def on_grid(domain: Domain, values: ArrayLike) -> Floats:
    grain = GRAIN[domain.float32]
    return np.rint(np.asarray(values) / grain) * grain


def shifts(rng: Generator, domain: Domain, history: Floats, reach: float) -> Floats:
    """Return a constant for each column, of either sign, within any limits on the history."""
    low, high = domain.bounds("history")
    reach = min(reach, REACH[domain.float32])
    least, most = np.maximum(low - history.min(axis=0), -reach), np.minimum(high - history.max(axis=0), reach)
    return on_grid(domain, least + (most - least) * rng.uniform(0.01, 0.99, history.shape[1]))


def vibration(rng: Generator, frames: int, columns: int, speed: float, noise: float = 0.02) -> Floats:
    """Return three oscillations and a drift in each column, with steps of about `speed`, some share of it noise."""
    rates, phases = rng.uniform(0.02, 0.3, (3, 1, columns)), rng.uniform(0, 2 * np.pi, (3, 1, columns))
    moves = np.sin(rates * np.arange(frames)[:, None] + phases).mean(axis=0) + rng.normal(0, 0.1, columns)
    return rng.uniform(-3, 3, columns) + speed * np.cumsum(moves + rng.normal(0, noise, moves.shape), axis=0)


def _input(domain: Domain, history: ArrayLike, steps: int) -> Args:
    return on_grid(domain, domain.clip("history", history)), int(domain.clip("steps", steps))


@input_kind("vibrations")
def vibrations(rng: Generator, domain: Domain) -> Iterator[Args]:
    for frames, columns, steps, speed in (40, 3, 12, 2e-4), (21, 9, 80, 1e-3), (100, 2, 33, 5e-5), (64, 6, 6, 0.02):
        yield _input(domain, vibration(rng, frames, columns, speed), steps)


@input_kind("smooth motion", Tag.EDGE)
def smooth(rng: Generator, domain: Domain) -> Iterator[Args]:
    for frames, steps in (21, 30), (60, 9):
        yield _input(domain, vibration(rng, frames, 3, 1e-3, noise=0), steps)


@input_kind("a few displacements, of both signs or only negative", Tag.EDGE)
def few_states(rng: Generator, domain: Domain) -> Iterator[Args]:
    for choices in [-2, -1, 0, 1, 2], [-7, -4, -3], [-40_000, 1, 70_000]:
        yield _input(domain, np.cumsum(1e-5 * rng.choice(choices, (50, 4)), axis=0), 20)


@input_kind("one column, one step, or a square", Tag.EDGE)
def shapes(rng: Generator, domain: Domain) -> Iterator[Args]:
    for frames, columns, steps in (21, 1, 5), (30, 4, 1), (21, 21, 21), (22, 40, 2), (257, 1, 257):
        yield _input(domain, vibration(rng, frames, columns, 1e-3), steps)


@input_kind("a last displacement never seen before", Tag.EDGE)
def surprise(rng: Generator, domain: Domain) -> Iterator[Args]:
    history = vibration(rng, 40, 3, 1e-4, noise=0.3)
    history[-1] += 2e-4
    yield _input(domain, history, 5)


@input_kind("far from the origin", Tag.EDGE)
def far(rng: Generator, domain: Domain) -> Iterator[Args]:
    history, steps = _input(domain, vibration(rng, 40, 3, 1e-3), 10)
    yield history + shifts(rng, domain, history, np.inf), steps


@input_kind("at rest, at a steady speed, or no steps", Tag.DEGENERATE)
def still(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield _input(domain, np.tile([0.0, 1.25], (25, 1)), 4)
    yield _input(domain, np.arange(25)[:, None] * [2.0**-10, -(2.0**-12)], 4)
    yield _input(domain, vibration(rng, 25, 2, 1e-3), 0)


@input_kind("many columns", Tag.COSTLY | Tag.RACY | Tag.LARGE)
def wide(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield _input(domain, vibration(rng, 24, 303, 1e-3), 4)


# A random walk, since a fitted model may rightly grow without bound where its history is short or smooth.
@input_kind("a long history, and a long forecast", Tag.COSTLY)
def long(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield _input(domain, np.cumsum(rng.normal(1e-5, 5e-5, (100_003, 1)), axis=0), 100_003)


@input_kind("5,000 atoms", Tag.STRETCH)
def very_wide(rng: Generator, domain: Domain) -> Iterator[Args]:
    yield _input(domain, vibration(rng, 21, 15_003, 1e-3), 2)


KINDS = (
    vibrations,
    smooth,
    few_states,
    shapes,
    surprise,
    far,
    still,
    wide,
    long,
    very_wide,
    invalid("a NaN", vibrations, lambda history, steps: (with_last(history, np.nan), steps)),
    invalid("an infinity in the first frame", vibrations, lambda h, steps: (with_last(h, np.inf)[::-1].copy(), steps)),
    invalid("20 frames", vibrations, lambda history, steps: (history[:20], steps)),
    invalid("negative steps", vibrations, lambda history, steps: (history, -1)),
)
