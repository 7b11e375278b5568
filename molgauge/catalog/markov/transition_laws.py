"""The laws of `transition-matrix`.

The successors of a state are independent draws from its row of P. By Hoeffding's inequality, the mean of any quantity
from 0 to 1 over the first N of them strays beyond √(L / 2N) with a chance of at most 2e⁻ᴸ. N is itself random, so that
chance is added up over every N that it could be, and over every quantity that the laws use.
"""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.random import Generator

from molgauge.declare.arguments import Args
from molgauge.declare.generic import VALID
from molgauge.declare.inputs import Domain, InputKind, Tag, Values
from molgauge.declare.judge import Judge, Measurement
from molgauge.declare.law import Trial, audit, law
from molgauge.declare.symmetry import Changed, Transform, invariant
from molgauge.reference.arrays import Floats, Indices

# States, the lag, and the matrix.
WORKED: tuple[tuple[list[int], int, list[list[float]]], ...] = (
    ([0, 1, 0, 1, 2], 1, [[0, 1, 0], [1 / 2, 0, 1 / 2], [0, 0, 1]]),
    ([0, 0, 0, 1, 1, 0], 2, [[1 / 3, 2 / 3], [1, 0]]),
    ([1, 1, 2, 1], 1, [[1, 0, 0, 0], [0, 1 / 2, 1 / 2, 0], [0, 1, 0, 0], [0, 0, 0, 1]]),
)
# It goes round, so that it is far from its transpose and from its powers.
KNOWN = np.array([[0.15, 0.80, 0.05], [0.0, 0.25, 0.75], [0.90, 0.0, 0.10]])
SAMPLED_STEPS, LAGS = 100_000, (2, 3)
QUANTITIES, FALSE_ALARM = 100, 1e-6  # no fewer than the laws use; the chance that any of them strays
L = np.log(2 * SAMPLED_STEPS * QUANTITIES / FALSE_ALARM)


def _worked_inputs(rng: Generator, domain: Domain) -> Iterator[Args]:
    for states, lag, matrix in WORKED:
        yield np.array(states, np.int64), len(matrix), lag


@law(
    "worked-cases",
    "Short paths have the matrices that are worked out by hand.",
    on=(InputKind("worked case", _worked_inputs, Tag.EDGE),),
    shrinks=False,
)
def worked_cases(trial: Trial, rng: Generator, states: Indices, *rest: int) -> Iterator[Measurement]:
    matrix = next(matrix for path, _, matrix in WORKED if path == states.tolist())
    yield Measurement((states, *rest), np.array(matrix, np.float64), trial(states, *rest))


@audit("rows-sum-to-one", "Each row sums to one.", on=VALID)
def rows_sum_to_one(method: Any, judge: Judge, matrix: Values, *args: Any) -> Iterator[Measurement]:
    yield Measurement(args, np.ones(len(matrix)), matrix.sum(axis=1), labels=lambda row: f"the sum of row {row}")


def relabelled(rng: Generator, domain: Domain, states: Indices, n_states: int, lag: int) -> Changed:
    """Return the path with its states renamed, and how the old matrix gives the new."""
    names = rng.permutation(n_states)
    old = np.argsort(names)
    return Changed((names[states], n_states, lag), "with the states renamed", lambda matrix: matrix[np.ix_(old, old)])


def _sampled(rng: Generator, domain: Domain) -> Iterator[Args]:
    edges = np.cumsum(KNOWN, axis=1)[:, :-1].tolist()
    path = accumulate(rng.random(SAMPLED_STEPS - 1).tolist(), lambda now, draw: bisect(edges[now], draw), initial=0)
    yield np.fromiter(path, np.int64), len(KNOWN), 1


def _strays(states: Indices, lag: int) -> Floats:
    """Return how far each row may be from the truth. Sliding counts pool `lag` chains, which widens it by √lag."""
    return np.sqrt(lag * L / (2 * np.bincount(states[:-lag])))[:, None] * np.ones(len(KNOWN))


SAMPLED = (InputKind("a path of a known chain", _sampled, Tag.COSTLY),)


@law("known-chain", "A long path gives back the chain that made it, within sampling error.", on=SAMPLED, shrinks=False)
def known_chain(trial: Trial, rng: Generator, *args: Any) -> Iterator[Measurement]:
    yield Measurement(args, KNOWN, trial(*args), allowed=_strays(args[0], 1))


@law(
    "chapman-kolmogorov",
    "For a Markov chain, lag k gives the k-th power of lag 1, within sampling error.",
    on=SAMPLED,
    shrinks=False,
)
def chapman_kolmogorov(trial: Trial, rng: Generator, states: Indices, n: int, lag: int) -> Iterator[Measurement]:
    one = trial(states, n, 1)
    for k in LAGS:
        # Each of the k factors adds at most the error of its worst row.
        allowed = _strays(states, k) + k * _strays(states, 1).max()
        power = np.linalg.matrix_power(one, k)
        yield Measurement(
            (states, n, k), power, trial(states, n, k), f"against lag 1 to the power {k}", allowed=allowed
        )


relabelling = invariant(Transform("relabelling", "Renaming the states reorders the rows and columns.", relabelled))
LAWS = worked_cases, rows_sum_to_one, relabelling, known_chain, chapman_kolmogorov
