"""Searches for the simplest input that fails in the same way."""

import time
from contextlib import suppress
from dataclasses import replace

import numpy as np

from molgauge.declare.arguments import Args
from molgauge.declare.blame import DeclarationError
from molgauge.declare.errors import OutsideLimitsError
from molgauge.declare.judge import Objection
from molgauge.engine.candidate import Candidate
from molgauge.engine.cases import RefusedError, Violation, attempt, warm_up


class _TimeIsUpError(Exception):
    pass


def shrink(candidate: Candidate, violation: Violation, seconds: float) -> Violation:
    """Return the simplest violation found within `seconds`."""
    case, method = violation.case, candidate.method
    # A shrunk input is no longer realistic; and a time-out on a big input may be mere slowness, which shrinks away.
    maybe_slow = violation.manner == "hang" and case.args and method.size(*case.args) > 2 * candidate.largest_answered
    if not case.law.shrinks or candidate.domain.realistic_only or maybe_slow:
        return violation
    best, deadline = violation, time.monotonic() + seconds
    was_degenerate = method.degenerate(*case.args)
    step_seconds = max(1.0, 30 * candidate.slowest_seconds)

    def fails(args: Args) -> bool:
        nonlocal best
        if time.monotonic() > deadline:
            raise _TimeIsUpError
        if not was_degenerate and method.degenerate(*args):
            return False  # it might fail, but from another fault
        warm_up(candidate)
        # A law need not have been written for the inputs that shrinking makes up.
        with suppress(RefusedError, OutsideLimitsError, DeclarationError), candidate.held_to(step_seconds):
            found = attempt(candidate, replace(case, args=args))
            if found and found.case.law is case.law and found.manner == violation.manner:
                best = found
                return True
        return False

    with suppress(_TimeIsUpError):
        method.shrink(case.args, fails, _worst_row(violation))
    return replace(best, cause=violation.cause) if violation.manner == "hang" else best


def _worst_row(violation: Violation) -> int:
    if not isinstance(violation.cause, Objection) or not violation.cause.measurement.actual.size:
        return 0
    excess = violation.cause.measurement.discrepancy
    if violation.cause.allowed is not None:
        excess = excess - violation.cause.allowed
    return int(np.unravel_index(np.argmax(excess), excess.shape)[0]) if excess.ndim else 0
