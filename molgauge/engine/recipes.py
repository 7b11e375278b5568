"""Finds what a fresh worker needs in order to repeat a violation: nothing, earlier calls, or many tries."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from molgauge.declare.arguments import size_of
from molgauge.declare.errors import OutsideLimitsError
from molgauge.engine.candidate import Candidate, Request
from molgauge.engine.cases import Case, RefusedError, Violation, attempt, rehearse, warm_up

MOST_TRIES = 5000


@dataclass(frozen=True)
class Recipe:
    violation: Violation
    prelude: tuple[Request, ...] = ()  # calls to make first
    intermittent: bool = False
    confirmed: bool = False  # seen again in a fresh worker


def repeat(
    candidate: Candidate, case: Case, prelude: tuple[Request, ...], seconds: float
) -> tuple[Violation | None, int]:
    """Try a case in a fresh worker, again and again for `seconds`. Return what was found, and on which try."""
    candidate.stop()
    rehearse(candidate, prelude)
    found, tries = attempt(candidate, case), 1
    deadline = time.monotonic() + seconds
    while not found and tries < MOST_TRIES and time.monotonic() < deadline:
        found, tries = attempt(candidate, case), tries + 1
    return found, tries


def recipe_for(candidate: Candidate, shrunk: Violation, original: Violation, seconds: float) -> Recipe:
    """Return the simplest recipe that worked within `seconds`, or else all that led to the original violation."""
    if shrunk.manner in ("hang", "memory"):  # too dear to see again
        return Recipe(shrunk, warm_up(candidate))
    deadline = time.monotonic() + seconds
    for violation, prelude, patience in _plans(shrunk, original):
        if time.monotonic() > deadline:
            break
        with suppress(RefusedError, OutsideLimitsError):
            found, tries = repeat(candidate, violation.case, prelude, patience)
            if found and found.case.law is violation.case.law:
                return Recipe(found, prelude, intermittent=tries > 1, confirmed=True)
    return Recipe(original, original.earlier, intermittent=True)


def _plans(shrunk: Violation, original: Violation) -> Iterator[tuple[Violation, tuple[Request, ...], float]]:
    yield shrunk, (), 1.0
    for violation in (shrunk, original) if shrunk is not original else (shrunk,):
        # The usual culprits: the call before, a call of the same size, the biggest call, the first call.
        earlier, size = violation.earlier, size_of(violation.case.args)
        alike = [request for request in earlier if size_of(request.calls[0]) == size]
        biggest = sorted(earlier, key=lambda request: size_of(request.calls[0]))[-1:]
        for request in {id(r): r for r in (*alike[:1], *earlier[-1:], *alike[-1:], *earlier[:1], *biggest)}.values():
            yield violation, (request,), 0.0
    yield original, original.earlier, 2.0
