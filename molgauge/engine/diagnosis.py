"""After a failure: is the result off by a constant factor, and which accuracy class would it meet?"""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice

import numpy as np

from molgauge.declare import generic
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.errors import OutsideLimitsError
from molgauge.declare.inputs import Tag
from molgauge.declare.judge import Measurement
from molgauge.declare.record import Json
from molgauge.engine.candidate import Candidate
from molgauge.engine.examination import Examination
from molgauge.engine.worker import Mishap

FACTOR_MATCH = 0.02  # of a usual factor's distance from 1
FEWEST_VALUES = 8


def constant_factor(candidate: Candidate, seed: int) -> Json | None:
    """Return the factor, if dividing by one number makes a wrong answer on a realistic input right."""
    method, rng = candidate.method, np.random.default_rng(seed)
    if method.answer != "unique":
        return None
    kind = next((kind for kind in method.inputs if kind.tags & Tag.REALISTIC), method.inputs[0])
    draws = (args for _ in range(FEWEST_VALUES) for args in kind.draw(rng, candidate.domain))
    args = next(draws)
    try:
        actual, expected = candidate(*args), method.truth(*args)
        # Any one wrong number is off by some factor, so other inputs must share it.
        others = [(candidate(*each), method.truth(*each)) for each in islice(draws, FEWEST_VALUES * (actual.size == 1))]
    except (Mishap, OutsideLimitsError):
        return None
    with np.errstate(all="ignore"):
        factor = float(np.sum(actual * expected) / np.sum(expected**2))
    if not factor or not np.isfinite(factor) or not candidate.judge.objection(Measurement(args, expected, actual)):
        return None
    # Errors that merely scatter have a best factor too, so it must account for nearly all of them.
    for got, true in (actual, expected), *others:
        if np.abs(got / factor - true).sum() > np.abs(got - true).sum() / 1.5:
            return None
    causes = [
        cause
        for usual, cause in method.factors.items()
        if abs(factor / usual - 1) <= FACTOR_MATCH * min(abs(usual - 1), 1)
    ]
    if not causes and candidate.judge.objection(Measurement(args, expected, actual / factor)):
        return None
    return {"factor": factor, "cause": causes[0] if causes else ""}


def class_met(candidate: Candidate, seed: int, on_class: Callable[[Accuracy], None]) -> Accuracy | None:
    """Return the strictest other class under which every law holds. Each is proved by a check, not guessed."""
    likely, claimed = [], candidate.implementation.accuracy
    with suppress(Mishap, OutsideLimitsError):
        likely = list(candidate.method.likely_classes(candidate, np.random.default_rng(seed), claimed))
    for accuracy in dict.fromkeys(likely):
        if accuracy != claimed:
            on_class(accuracy)
            with candidate.claiming(accuracy):
                found = Examination(candidate, seed).violations()
                if all(violation.case.law is generic.rejects_invalid for violation in found):
                    return accuracy
    return None
