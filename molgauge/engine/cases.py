"""A case is one law on one input. Attempting it finds a violation, or none."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace

import numpy as np

from molgauge.declare import generic, routines
from molgauge.declare.arguments import Args
from molgauge.declare.blame import DeclarationError
from molgauge.declare.errors import UsageError
from molgauge.declare.inputs import Tag
from molgauge.declare.judge import Objection
from molgauge.declare.law import Law
from molgauge.engine.candidate import Candidate, Request
from molgauge.engine.worker import Mishap

INVALID_INPUT_SECONDS = 5.0
GUARD_FOR = {"shape": generic.shape, "finite": generic.finite}


@dataclass(frozen=True)
class Case:
    law: Law
    args: Args
    seed: int  # for the law's own choices, such as which rotation
    kind: str  # the name of the kind of input that it was drawn from
    tags: Tag


@dataclass(frozen=True)
class Violation:
    case: Case
    cause: Objection | Mishap
    earlier: tuple[Request, ...]  # what the same worker was asked before

    @property
    def manner(self) -> str:
        return self.cause.manner if isinstance(self.cause, Mishap) else "wrong"


class RefusedError(Exception):
    """The implementation declined a degenerate input, as it may."""


def attempt(candidate: Candidate, case: Case) -> Violation | None:
    """Run a case. A crash, a NaN or the like is charged to its guard, with the one call that caused it."""
    candidate.start()
    history, before = candidate.history, len(candidate.history)
    invalid = case.law is generic.rejects_invalid
    try:
        with candidate.held_to(INVALID_INPUT_SECONDS) if invalid else nullcontext():
            for measurement in case.law.measure(candidate, np.random.default_rng(case.seed), *case.args):
                if objection := case.law.judge(candidate.judge, measurement):
                    return Violation(case, objection, tuple(history[:before]))
    except DeclarationError:
        if not invalid:  # there, a shape that is inferred from the reference is rightly refused
            raise
    except Mishap as mishap:
        if mishap.manner == "usage":
            raise UsageError(mishap.summary) from None
        if invalid:
            return None if mishap.manner == "refusal" else Violation(case, mishap, ())
        routine, calls = history[-1]
        if mishap.manner == "refusal" and _may_refuse(candidate, case, calls):
            raise RefusedError(mishap.summary) from None
        if routine in (routines.plain, routines.arguments_after):
            guard = GUARD_FOR.get(mishap.manner, generic.answers)
            return Violation(replace(case, law=guard, args=calls[0]), mishap, tuple(history[:-1]))
        return Violation(case, mishap, tuple(history[:before]))
    return Violation(case, Mishap("accepted", "returned an answer"), ()) if invalid else None


def rehearse(candidate: Candidate, requests: tuple[Request, ...]) -> None:
    """Make earlier calls again, for the state that they leave behind."""
    for routine, calls in requests:
        with suppress(Mishap):
            candidate.observe(routine, *calls)


def warm_up(candidate: Candidate) -> tuple[Request, ...]:
    """Get a new worker's compile out of the way with a call known to be answered, and return that call."""
    harmless = (candidate.first_answered,) if candidate.first_answered else ()
    if not candidate.running:
        rehearse(candidate, harmless)
    return harmless


def _may_refuse(candidate: Candidate, case: Case, calls: tuple[Args, ...]) -> bool:
    if candidate.implementation.is_ours:
        return False
    return bool(case.tags & Tag.DEGENERATE) or any(candidate.method.degenerate(*args) for args in calls)
