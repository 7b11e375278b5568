import itertools
import math

import numpy as np
import pytest

from molgauge import Claim, Estimate
from molgauge.engine.verdicts import (
    INCONCLUSIVE,
    NOT_REPRODUCED,
    REPRODUCED,
    SUPPORTED,
    Conditions,
    judge,
    measurement,
)

NEAR, BOUND = {"published": 10, "within": 0.1}, {"at_most": 10}
FULL, REDUCED = Conditions([], 0, None), Conditions(["it is small"], 0, None)
THEIR_SEED, OTHER_SEED = Conditions([], 505, 505), Conditions([], 1, 505)
SCATTERED, FAR = [11, 9, 12, 10.5, 11.5], [20, 21, 19, 20.5, 19.5]


def verdict(terms, result, conditions):
    return judge(Claim("c", measure=len, **terms), measurement(result, conditions), conditions)[0]


@pytest.mark.parametrize(
    ("terms", "result", "conditions", "expected"),
    [
        (NEAR, 10.05, FULL, REPRODUCED),
        (NEAR, 10.2, FULL, NOT_REPRODUCED),
        ({"published": 0.7, "within": 0.1}, 0.8, FULL, REPRODUCED),
        (NEAR, 10.05, REDUCED, SUPPORTED),
        (NEAR, 10.2, REDUCED, INCONCLUSIVE),
        (NEAR | {"regardless": "It is algebra."}, 10.2, REDUCED, NOT_REPRODUCED),
        (NEAR | {"regardless": "It is algebra."}, 10, REDUCED, REPRODUCED),
        # At the authors' seed, their own draw decides.
        (NEAR, [10, *FAR], THEIR_SEED, REPRODUCED),
        (NEAR, SCATTERED, THEIR_SEED, NOT_REPRODUCED),
        (NEAR, 10, OTHER_SEED, SUPPORTED),
        (NEAR, 11, OTHER_SEED, INCONCLUSIVE),
        (NEAR, SCATTERED, OTHER_SEED, SUPPORTED),
        (NEAR, FAR, OTHER_SEED, INCONCLUSIVE),
        (NEAR, [10, 10.01], OTHER_SEED, REPRODUCED),
        (NEAR | {"chance": False}, 11, OTHER_SEED, NOT_REPRODUCED),
        # They gave no seed.
        (NEAR | {"chance": True}, 11, FULL, INCONCLUSIVE),
        (NEAR, [9, 10, 10.05], FULL, REPRODUCED),
        (NEAR, [9, 10, 11], FULL, SUPPORTED),
        (NEAR, SCATTERED, FULL, SUPPORTED),
        (NEAR, SCATTERED, REDUCED, INCONCLUSIVE),
        (NEAR, FAR, FULL, NOT_REPRODUCED),
        (NEAR, FAR[:2], FULL, INCONCLUSIVE),
        (NEAR, Estimate(12, 11, 13), FULL, NOT_REPRODUCED),
        (NEAR, Estimate(12, 9, 13), FULL, SUPPORTED),
        (BOUND, [8, 9], FULL, REPRODUCED),
        (BOUND, [8, 9], REDUCED, SUPPORTED),
        (BOUND, [8, 9, 11], FULL, INCONCLUSIVE),
        (BOUND, [8, 9, 11], REDUCED, INCONCLUSIVE),
        (BOUND, FAR, FULL, NOT_REPRODUCED),
        ({"at_least": 10}, FAR, FULL, REPRODUCED),
        # Neither a stray seed nor mere noise supports a claim.
        (NEAR, [12] * 19 + [8], FULL, INCONCLUSIVE),
        (NEAR, [12] * 199 + [8], FULL, NOT_REPRODUCED),
        (NEAR, [0, 20] * 10, FULL, INCONCLUSIVE),
        (NEAR, [9, 11] * 10, FULL, INCONCLUSIVE),
        (NEAR | {"chance": False}, [0, 20] * 10, FULL, INCONCLUSIVE),
        (NEAR, list(range(-50, 71)), FULL, INCONCLUSIVE),
        (NEAR, Estimate(50, -100, 200), FULL, INCONCLUSIVE),
        (NEAR, Estimate(10, -100, 200), FULL, INCONCLUSIVE),
        (NEAR, Estimate(10, 9, 11), FULL, REPRODUCED),
        (BOUND, [20] * 199 + [9], FULL, NOT_REPRODUCED),
        (BOUND, [20] * 19 + [9], FULL, INCONCLUSIVE),
        (BOUND, [9] * 199 + [20], FULL, REPRODUCED),
    ],
)
def test_verdict(terms, result, conditions, expected):
    assert verdict(terms, result, conditions) == expected


@pytest.mark.parametrize("result", [math.nan, -math.inf, [10, math.nan], Estimate(10, math.nan, 11)])
def test_what_is_not_finite_never_agrees(result):
    for terms, conditions in itertools.product([NEAR, BOUND], [FULL, REDUCED, THEIR_SEED, OTHER_SEED]):
        assert verdict(terms, result, conditions) == INCONCLUSIVE


def test_no_miss_counts_away_from_the_authors_conditions():
    away = [REDUCED, OTHER_SEED, Conditions(["other data"], 505, 505)]
    for terms, result, conditions in itertools.product([NEAR, BOUND], [99, FAR, Estimate(20, 19, 21)], away):
        assert verdict(terms, result, conditions) == INCONCLUSIVE


@pytest.mark.parametrize("seeds", [2, 5, 20])
def test_an_honest_draw_is_seldom_held_against_its_authors(seeds):
    draws = np.random.default_rng(0).normal(size=(1000, seeds + 1))
    verdicts = [verdict({"published": theirs, "within": 0}, ours, FULL) for theirs, *ours in draws]
    assert verdicts.count(NOT_REPRODUCED) <= 20  # 10 are expected, give or take 3


@pytest.mark.parametrize("result", [None, "10", [], [[1, 2]], Estimate(1, 2, 3)])
def test_a_measure_must_give_numbers(result):
    with pytest.raises((TypeError, ValueError)):
        measurement(result, FULL)
