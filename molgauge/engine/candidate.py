"""An implementation under test: called in a worker, in its own units and limits, with each answer guarded."""

import math
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np

from molgauge.declare import generic, routines
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args, numbers_in
from molgauge.declare.defaults import compile_seconds
from molgauge.declare.errors import OutsideLimitsError, UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.inputs import Values
from molgauge.declare.method import Method
from molgauge.declare.results import MalformedError, Parts, shaped
from molgauge.declare.routines import Routine
from molgauge.engine.copying import pickled
from molgauge.engine.host import Timed
from molgauge.engine.program import Program
from molgauge.engine.revisions.isolation import Revision
from molgauge.engine.signature import Contract
from molgauge.engine.sweep import footprint
from molgauge.engine.worker import Mishap, Worker

HARDEST = 50  # times the slowest call so far: three times the neighbours, cubed, and some to spare
OUR_COMPILE_SECONDS = 300.0
# A grid over the space between a few distant atoms can fill the machine, so stop that early.
TINY_INPUT, MEMORY_FOR_TINY_INPUT = 50, 2e9  # items, bytes


class Request(NamedTuple):
    routine: Routine
    calls: tuple[Args, ...]


class Candidate:
    def __init__(
        self,
        method: Method,
        implementation: Implementation,
        timeout: float,
        cores: Sequence[int] = (),
        revision: Revision | None = None,
        watched: bool = False,
    ) -> None:
        self.method, self.revision, self._watched = method, revision, watched
        self._used: set[str] = set()
        self._adopt(implementation)
        self.timeout = timeout
        self.memory = math.inf
        self._compile_seconds = OUR_COMPILE_SECONDS if implementation.is_ours else compile_seconds(timeout)
        self._cores = cores
        self._worker: Worker | None = None
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._compiled: set[Routine] = set()
        self._remembered: dict[Args, Values] = {}
        self.history: list[Request] = []  # all that the latest worker was asked
        self.first_answered: Request | None = None
        self.calls = 0
        self.largest_answered = 0
        self._seconds_for_largest = 0.0
        self.slowest_seconds = 0.0
        self.launch_seconds = 0.0  # what each call of a command costs beyond its timed part

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    @property
    def running(self) -> bool:
        return self._worker is not None and self._worker.alive

    def start(self) -> Worker:
        """Return the live worker, starting one if need be. A target that cannot be loaded is a `UsageError`."""
        if self._worker is not None and self._worker.alive:
            return self._worker
        self.stop()
        implementation = self.implementation
        request = self._program_request() if implementation.command else self._function_request()
        self._worker, self.history, self._compiled, self._remembered = Worker(self._cores), [], set(), {}
        try:
            if self._watched:
                self._worker.ask("call", footprint.watch, seconds=self.timeout + self._compile_seconds)
            if self.revision:
                self._worker.ask("call", self.revision.enter, seconds=self.timeout + self._compile_seconds)
            if implementation.is_handed_device_arrays:
                self._worker.ask("use_gpu", seconds=self.timeout + self._compile_seconds)
            self._worker.ask(*request, seconds=self.timeout + self._compile_seconds)
        except Mishap as mishap:
            self.stop()
            lead = "" if mishap.manner == "usage" else f"cannot import {implementation.name}: it "
            raise UsageError(f"{implementation.origin}{lead}{mishap.summary}\n{mishap.detail}".strip()) from None
        return self._worker

    def stop(self) -> None:
        if self._worker is not None:
            self._worker.close()
        if self._scratch is not None:
            self._scratch.cleanup()

    def used(self) -> set[str]:
        """Return the files that a watched implementation has come to depend on since this was last asked."""
        self._gather_used()
        used, self._used = self._used, set()
        return used

    def may_refuse(self, args: Args) -> bool:
        """Whether refusing a file or a timed input is no fault. Our learned models refuse what they were not taught."""
        return self.domain.realistic_only if self.implementation.is_ours else self.method.degenerate(*args)

    def pause(self) -> None:
        if self._worker is not None:
            self._worker.pause()

    @contextmanager
    def held_to(self, seconds: float, memory: float = math.inf) -> Iterator[None]:
        """Tighten the limits on each call for a while."""
        usual = self.timeout, self.memory
        self.timeout, self.memory = min(seconds, self.timeout), memory
        try:
            yield
        finally:
            self.timeout, self.memory = usual

    @contextmanager
    def claiming(self, accuracy: Accuracy) -> Iterator[None]:
        """Judge the same worker by another claim for a while."""
        declared = self.implementation
        self._adopt(replace(declared, accuracy=accuracy))
        try:
            yield
        finally:
            self._adopt(declared)

    def __call__(self, *args: Any) -> Values:
        return self.answers(routines.plain, args)[0]

    def once(self, *args: Any) -> Values:
        self.start()
        if args not in self._remembered:
            self._remembered[args] = self(*args)
        return self._remembered[args]

    def answers(self, routine: Routine, *calls: Args) -> list[Values]:
        results = self.observe(routine, *calls)
        if routine is routines.first_result_before_and_after:  # the second call's answer may have another shape
            calls = calls[0], calls[0]
        return [self._guarded(args, result) for args, result in zip(calls, results, strict=True)]

    def observe(self, routine: Routine, *calls: Args) -> list[Any]:
        if self.implementation.command and routine is not routines.plain:
            raise OutsideLimitsError(generic.FOR_FUNCTIONS_ONLY)
        self.require_within_limits(*calls)
        worker, request = self.start(), Request(routine, calls)
        self.history.append(request)
        self.calls += len(calls)
        may_compile, started = self._may_compile(routine), time.monotonic()
        seconds = self.timeout * len(calls) + self._compile_seconds * may_compile
        size = max(self.method.size(*args) for args in calls)
        tiny = not may_compile and size < TINY_INPUT
        memory = min(self.memory, MEMORY_FOR_TINY_INPUT) if tiny else self.memory
        results = worker.ask("run", routine, list(map(self.as_sent, calls)), seconds=seconds, memory=memory)
        if not may_compile:
            self._note_answer(size, (time.monotonic() - started) / len(calls))
        else:
            self._gather_used()  # now, since a later call may end the worker
        self.first_answered = self.first_answered or request
        return results

    def timed(self, calls: Sequence[Args], watch_memory: bool = False) -> list[Timed]:
        worker = self.start()
        seconds = self.timeout * len(calls) + self._compile_seconds * self._may_compile(routines.plain)
        started = time.monotonic()
        timings = worker.ask("time", list(map(self.as_sent, calls)), watch_memory, seconds=seconds)
        if self.implementation.command:
            self.launch_seconds = max(time.monotonic() - started - sum(t.seconds for t in timings), 0) / len(calls)
        self._note_answer(self.method.size(*calls[0]), timings[-1].seconds)
        return [
            timing._replace(result=self._guarded(args, timing.result))
            for args, timing in zip(calls, timings, strict=True)
        ]

    def least_seconds(self, args: Args) -> float:
        """How long a call should take, if time follows size."""
        return self._seconds_for_largest * self.method.size(*args) / max(self.largest_answered, 1)

    def slowness_could_explain_a_timeout(self, args: Args) -> bool:
        """Allow for time in the square of the size, or for an input that is far harder than its size shows."""
        growth = self.method.size(*args) / max(self.largest_answered, 1)
        return max(2 * growth * self.least_seconds(args), HARDEST * self.slowest_seconds) > self.timeout

    def as_sent(self, args: Args) -> Args:
        return self.method.in_unit(args, self.implementation.length_unit)

    def require_within_limits(self, *calls: Args) -> None:
        for name, (low, high) in self.domain.limits.items():
            for args in calls:
                values = numbers_in(self.method.quantities(args)[name])
                if np.any((values < low) | (values > high)):
                    raise OutsideLimitsError(f"outside its limits on {name}")

    def _function_request(self) -> tuple[Any, ...]:
        implementation = self.implementation
        names = {name: self.method.synonyms.get(name, ()) for name in self.method.parameters}
        contract, staged = Contract(names, self.method.added_to), implementation.role == "peer"
        target = implementation.target if isinstance(implementation.target, str) else pickled_function(implementation)
        return "load", target, implementation.name, implementation.root, implementation.options, contract, staged

    def _program_request(self) -> tuple[Any, ...]:
        # The folder is made out here, because a worker that is killed cannot clear up.
        self._scratch = tempfile.TemporaryDirectory(prefix="molgauge-", ignore_cleanup_errors=True)
        its = self.implementation
        example, scratch = self.method.example(), self._scratch.name
        return "load_program", Program(its.command, its.options, its.root, example, scratch, echo=True)

    def _gather_used(self) -> None:
        if self._watched and self._worker is not None and self._worker.alive:
            with suppress(Mishap):
                self._used |= self._worker.ask("call", footprint.gathered, seconds=self._compile_seconds)

    def _note_answer(self, size: int, seconds: float) -> None:
        self.slowest_seconds = max(self.slowest_seconds, seconds)
        if size >= self.largest_answered:
            self.largest_answered, self._seconds_for_largest = size, seconds

    def _adopt(self, implementation: Implementation) -> None:
        self.implementation = implementation
        self.judge = self.method.judge(implementation.accuracy)
        self.domain = self.method.domain(implementation)

    def _may_compile(self, routine: Routine) -> bool:
        """Say whether this is the first call with arrays of its layout, for which numba and its like compile anew."""
        layout = routine if routine in (routines.column_major, routines.strided) else routines.plain
        first = layout not in self._compiled
        self._compiled.add(layout)
        return first

    def _guarded(self, args: Args, parts: Parts) -> Values:
        try:
            result = shaped(self.method.read(parts, *args), self.method.shape(*args))
        except MalformedError as error:
            raise Mishap("shape", str(error)) from None
        if not np.isfinite(result).all():
            index = int(np.argmin(np.isfinite(result)))
            place = self.method.label(index, *args) or list(map(int, np.unravel_index(index, result.shape)))
            raise Mishap("finite", f"returned {result.flat[index]}" + f" at {place}" * bool(place))
        result *= self.method.scale("result", self.implementation.length_unit)
        return result


def pickled_function(implementation: Implementation) -> bytes:
    assert callable(implementation.target)
    try:
        return pickled(implementation.target, [implementation.target])
    except Exception as error:
        raise UsageError(
            f"{implementation.name} cannot be sent to a worker ({error}). Put it in a file, and name FILE.py:NAME"
        ) from None
