"""The laws that every method gets."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from molgauge.declare import routines
from molgauge.declare.arguments import numbers_in
from molgauge.declare.conditioning import allowing_for_conditioning
from molgauge.declare.errors import OutsideLimitsError
from molgauge.declare.inputs import Tag, Values
from molgauge.declare.judge import Judge, Measurement, Objection
from molgauge.declare.law import Law, Trial, audit, law

SMALL = Tag.TYPICAL | Tag.EDGE | Tag.DEGENERATE
VALID = SMALL | Tag.COSTLY | Tag.STRETCH
STATEFUL = Tag.TYPICAL | Tag.LARGE
MOST_REPEATS = 400
SECONDS_OF_REPEATS = 1.0


def _one_call(trial: Trial, rng: Generator, *args: Any) -> Iterator[Measurement]:
    trial(*args)
    yield from ()


# These three watch every call that any law makes, so they need no inputs of their own.
answers = Law("answers", "Every valid input gets an answer: no exception, crash, exit or hang.", _one_call, on=())
shape = Law("shape", "The result is an array of numbers of the right shape.", _one_call, on=())
finite = Law("finite", "The result holds no NaN or infinity.", _one_call, on=())
GUARDS = (answers, shape, finite)

rejects_invalid = Law(
    "invalid-input", "Invalid input raises ValueError.", _one_call, on=Tag.INVALID, realistic=False, shrinks=False
)


@audit("reference", "The result agrees with the reference.", on=VALID)
def agreement(method: Any, judge: Judge, answer: Values, *args: Any) -> Iterator[Measurement]:
    yield Measurement(args, method.truth(*args), answer)


def _any_difference(judge: Any, measurement: Measurement) -> Objection | None:
    return None if np.array_equal(measurement.expected, measurement.actual) else Objection("it changed", measurement)


@law(
    "inputs-unchanged",
    "A call leaves its arguments as they were.",
    on=SMALL | Tag.COSTLY,
    draws=1,
    judge=_any_difference,
)
def inputs_unchanged(trial: Trial, rng: Generator, *args: Any) -> Iterator[Measurement]:
    after = trial.observe(routines.arguments_after, args)
    for name, sent, left in zip(trial.method.parameters, trial.as_sent(args), after, strict=True):
        before = numbers_in(sent).astype(np.float64)
        if before.shape != left.shape:
            yield Measurement(args, np.ones(1), np.zeros(1), f"in the shape of {name} after the call")
        else:
            yield Measurement(args, before, left, f"in {name} after the call")


@law("results-kept", "A later call leaves earlier results as they were.", on=STATEFUL, draws=2, judge=_any_difference)
def results_kept(trial: Trial, rng: Generator, *args: Any) -> Iterator[Measurement]:
    trial(*args)  # a call that fails anyway is no fault of this law
    _, other = next(trial.method.variations(rng, trial.domain, *args))
    before, after = trial.answers(routines.first_result_before_and_after, args, other)
    yield Measurement(args, before, after, "in the first result after a second call")


@law("repeatable", "The same input gets the same answer again, to round-off.", on=Tag.TYPICAL | Tag.RACY, draws=1)
def repeatable(trial: Trial, rng: Generator, *args: Any) -> Iterator[Measurement]:
    first = trial(*args)
    # A race shows rarely, so repeat as often as the implementation's speed allows.
    deadline = time.monotonic() + SECONDS_OF_REPEATS
    for repeat in range(MOST_REPEATS):
        again = trial(*args)
        if not np.array_equal(again, first):
            yield Measurement(args, first, again, f"on call {repeat + 2} with this input", to_round_off=True)
        if time.monotonic() > deadline:
            return


@law("fresh-answer", "New values get a new answer, even in the same arrays.", on=STATEFUL, draws=2)
def fresh_answer(trial: Trial, rng: Generator, *args: Any) -> Iterator[Measurement]:
    method = trial.method
    kinds = (kind for kind in method.inputs if kind.tags & Tag.REALISTIC or not trial.domain.realistic_only)
    unrelated = next(next(kinds).draw(rng, trial.domain))
    trial(*args)
    for change, other in method.variations(rng, trial.domain, *args):
        before, after = trial.answers(routines.refilled, args, other)
        setting = f"in a second call with {change}"
        # If the first answer is wrong too, the fault is not staleness.
        if np.array_equal(before, after) and not method.objection(trial.judge, args, before):
            for _, measurement in method.audited(trial.judge, other, after):
                yield replace(measurement, setting=setting)
        with suppress(OutsideLimitsError):
            trial(*unrelated)  # so that nothing kept from the last call fits the next
        yield Measurement(other, trial(*other), after, f"{setting}, against a call afresh", to_round_off=True)


@law("memory-layout", "Column-major and strided arrays get the same answer.", on=STATEFUL, draws=2)
def memory_layout(trial: Trial, rng: Generator, *args: Any) -> Iterator[Measurement]:
    usual = (args, trial(*args))
    for routine, setting in (routines.column_major, "in column-major order"), (routines.strided, "as strided views"):
        (answer,) = trial.answers(routine, args)
        found = Measurement.between([usual], (args, answer), f"with the arrays {setting}")
        yield allowing_for_conditioning(trial, rng, found, *usual) if trial.method.answer == "any" else found


STATE_LAWS = (inputs_unchanged, results_kept, repeatable, fresh_answer, memory_layout)
IN_PROCESS = (inputs_unchanged, results_kept, fresh_answer, memory_layout)
FOR_FUNCTIONS_ONLY = "for functions only: a command gets a new process and a new file for each call"
