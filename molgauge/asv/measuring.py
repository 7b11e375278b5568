"""Measures one implementation on one input, with the commit's code. Every answer that is measured is checked.

The inputs, the true answers and the judges are the working tree's, so that they are the same for all commits.
"""

import atexit
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.random import Generator

from molgauge import catalog
from molgauge.asv.commits import require_no_strays
from molgauge.asv.session import Session
from molgauge.asv.tracked import Failed, Skipped, Tracked
from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args
from molgauge.declare.defaults import TIMEOUT
from molgauge.declare.errors import OutsideLimitsError, UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.judge import Judge
from molgauge.declare.record import Json
from molgauge.declare.registry import Registry
from molgauge.engine.bench import idlest_cores
from molgauge.engine.candidate import Candidate
from molgauge.engine.timing import Lane, calls_in_turn, turn

REFERENCE, CPU = "reference", "cpu"
# A GPU implementation's further ratios: their columns, their baselines, and whether transfers count.
GPU_RATIOS = {
    "over its reference with transfers": (REFERENCE, True),
    "over cpu": (CPU, False),
    "over cpu with transfers": (CPU, True),
}
LEAST_BYTES = 4e6  # below this, a page or two of the allocator's would read as a regression
FEWEST_PAIRS, MOST_PAIRS, SECONDS_FOR_PAIRS = 3, 15, 10.0
SLOWEST_REFERENCE = 60.0  # seconds for a call, as foreseen from the smallest input


def stopwatch(session: Session, tracked: Tracked) -> Callable[[], float]:
    """Return a function that gives the seconds for a call, each time from a new turn."""
    trial = _Trial(session, tracked)
    trial.readings()  # while its worker is warm, so that memory and error need none of their own
    trial.require_right(trial.lane)
    return lambda: trial.sample(trial.lane)


def reading(session: Session, tracked: Tracked) -> float:
    """Return the memory or the error. The error of a wrong answer is still its error."""
    readings = _Trial(session, tracked).readings()
    if tracked.quantity == "memory" and readings["wrong"]:
        raise Failed(readings["wrong"])
    if readings[tracked.quantity] is None:
        raise Skipped(f"its {tracked.quantity} cannot be measured")
    return float(readings[tracked.quantity])


def ratios(session: Session, tracked: Tracked) -> list[float]:
    """Time it and the commit's baseline in turns, so that the machine's drift divides out."""
    name, transfers = GPU_RATIOS.get(tracked.column, (REFERENCE, False))
    trial = _Trial(session, tracked)
    trial.require_right(trial.lane)
    lanes, found, deadline = [trial.lane, trial.baseline(name)], list[float](), time.monotonic() + SECONDS_FOR_PAIRS
    while len(found) < FEWEST_PAIRS or (len(found) < MOST_PAIRS and time.monotonic() < deadline):
        for side in np.random.default_rng().permutation(2):
            trial.sample(lanes[side])
        moving = transfers * (trial.lane.transfer_seconds or 0.0)
        found.append((_own_seconds(lanes[0]) + moving) / _own_seconds(lanes[1]))
    return found


def _own_seconds(lane: Lane) -> float:
    """Other processes interrupt the reference's long calls and miss a kernel's short ones, which would flatter it."""
    return (lane.candidate.implementation.device == "cpu" and lane.unhindered) or lane.samples[-1]


class _Trial:
    def __init__(self, session: Session, tracked: Tracked) -> None:
        self._session, self._tracked, self._commit = session, tracked, session.commit()
        self._registry = Registry(catalog.methods(), Path(session.start))
        self._method = self._registry.method(tracked.owner)
        workload, _, size = tracked.case.rpartition("-")
        self._workload, self._size = self._method.workloads[workload], int(size)

    @cached_property
    def lane(self) -> Lane:
        """The implementation after one call, which has the same input at every commit so that its error repeats."""
        today = self._registry.implementations(self._method)[self._tracked.subject]
        lane = self._started(self._commit.implementation(self._method.name, today), TIMEOUT)
        self._warm(lane, self._args)
        return lane

    def baseline(self, name: str) -> Lane:
        plain = Implementation(REFERENCE, self._method.reference, role="plain")
        today = next((each for each in self._method.implementations if each.name == name), plain)
        lane = self._started(self._commit.implementation(self._method.name, today, False), 5 * SLOWEST_REFERENCE)
        workload, size = self._method.smallest_workload()
        smallest, warming = self._method.workloads[workload].build(size), Lane(lane.candidate)
        self._warm(warming, smallest)
        self._turn(warming, smallest, np.random.default_rng())
        if (seconds := lane.candidate.least_seconds(self._args)) > SLOWEST_REFERENCE:
            raise Skipped(f"a call of the reference would take about {seconds:.0f} s")
        lane.first_seconds, lane.truth = seconds, self.lane.truth
        return lane

    def sample(self, lane: Lane) -> float:
        calls = calls_in_turn(lane.candidate, lane.samples[-1] if lane.samples else lane.first_seconds, self._args)
        # A fresh seed, so that not even a cache on disk has seen the input.
        lane.samples.append(self._turn(lane, self._args, np.random.default_rng(), calls))
        self.require_right(lane)
        return lane.samples[-1]

    def readings(self) -> Json:
        question = self._tracked.owner, self._tracked.subject, self._tracked.case
        return self._session.once_for_commit(question, self._read)

    def require_right(self, lane: Lane) -> None:
        if lane.wrong:
            raise Failed(_wrongness(lane))

    @cached_property
    def _args(self) -> Args:
        return self._workload.build(self._size)

    def _read(self) -> Json:
        lane = self.lane
        # On a second call, since the first may load or compile.
        lane.first_seconds = self._turn(lane, self._args, np.random.default_rng(), watch_memory=True)
        return {
            "memory": None if lane.peak_bytes is None else max(lane.peak_bytes, LEAST_BYTES),
            "error": max(float(lane.errors[0][0]), self._round_off(lane)) if lane.errors else None,
            "wrong": lane.wrong and _wrongness(lane),
        }

    def _round_off(self, lane: Lane) -> float:
        assert lane.truth is not None
        exact = Accuracy(float32=lane.candidate.implementation.accuracy.float32)
        floors = self._method.classes.get("exact", Judge)(exact).round_off(self._args, lane.truth)
        return float(floors.sum() / max(floors.size, 1))

    def _started(self, implementation: Implementation, timeout: float) -> Lane:
        if implementation.missing:
            raise Skipped(f"it is {implementation.missing}")
        candidate = Candidate(self._method, implementation, timeout, self._cores, self._commit.revision)
        atexit.register(candidate.stop)
        try:
            candidate.require_within_limits(self._args)
            candidate.start()
        except OutsideLimitsError as error:
            raise Skipped(f"the input is {error}") from None
        except UsageError as error:
            raise self._commit.not_loaded(error) from None
        return Lane(candidate)

    @cached_property
    def _cores(self) -> list[int]:
        return idlest_cores(1)

    def _warm(self, lane: Lane, args: Args) -> None:
        lane.first_seconds = self._turn(lane, args, np.random.default_rng(0))
        if revision := self._commit.revision:
            command = lane.candidate.implementation.command
            require_no_strays(lane.candidate.start().ask("call", revision.proof, command, seconds=TIMEOUT).strays)

    def _turn(self, lane: Lane, args: Args, rng: Generator, calls: int = 1, watch_memory: bool = False) -> float:
        disguises = [self._method.disguise(rng, lane.candidate.domain, *args) for _ in range(calls)]
        seconds = turn(lane, args, disguises, watch_memory)
        if lane.stopped:  # even for slowness, which as n/a would pass every gate
            raise Failed(f"{lane.candidate.implementation.name} gave no answer: {lane.stopped}")
        return seconds


def _wrongness(lane: Lane) -> str:
    return f"{lane.candidate.implementation.name} is wrong: {lane.wrong}"
