"""Times implementations in turns on one input, and checks every answer that it times."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator
from scipy.special import bdtr

from molgauge.declare import generic
from molgauge.declare.arguments import Args
from molgauge.declare.errors import OutsideLimitsError
from molgauge.declare.inputs import Values
from molgauge.declare.law import Law
from molgauge.declare.record import Json
from molgauge.declare.symmetry import Changed
from molgauge.engine.candidate import Candidate
from molgauge.engine.worker import Mishap

FEWEST_ROUNDS, MOST_ROUNDS = 6, 25  # six is the fewest that give a 95% interval for a median
SECONDS_FOR_ROUNDS = 8.0
TURN_SECONDS, MOST_CALLS_IN_TURN = 0.005, 16
LARGE = 100_000  # items


@dataclass
class Lane:
    """One implementation's running of one input."""

    candidate: Candidate
    patience: float = math.inf  # a first call that takes longer is its only one
    samples: list[float] = field(default_factory=list)  # seconds for a call, from each turn
    errors: list[tuple[float, float]] = field(default_factory=list)  # the mean and the largest, from each call
    first_seconds: float = 0.0
    peak_bytes: int | None = None
    stopped: str = ""  # why it is not timed
    outside_limits: bool = False
    wrong: str = ""
    wrong_on: Args = ()
    mishap: Mishap | None = None
    broken: Law = generic.answers
    seen: list[Values] = field(default_factory=list)  # a few values from each answer of a random method
    truth: Values | None = None
    unhindered: float | None = None  # of the latest turn: see `Timed`
    transfer_seconds: float | None = None  # likewise
    with_transfers: list[float] = field(default_factory=list)  # on a GPU, one for each sample

    def row(self) -> Json:
        row: Json = {"status": "wrong" if self.wrong else "not timed" if self.stopped else "timed"}
        row |= {"reason": self.wrong or self.stopped}
        if self.stopped:
            return row
        low, high = median_interval(self.samples)
        errors = np.array(self.errors)
        if self.with_transfers:
            row |= {"seconds_with_transfers": float(np.median(self.with_transfers))}
        return row | {
            "seconds": float(np.median(self.samples)),
            "low": low,
            "high": high,
            "mean_error": float(errors[:, 0].mean()) if self.errors else None,
            "largest_error": float(errors[:, 1].max()) if self.errors else None,
            "peak_bytes": self.peak_bytes,
            "samples": self.samples,
        }


def race(lanes: Sequence[Lane], args: Args, rng: Generator, progress: Callable[[str, float], None]) -> None:
    """Give each lane an untimed call, and then a turn in each of several rounds, in a new order every round."""
    started = time.monotonic()
    for lane in lanes:
        if not lane.stopped:
            progress(f"warming up {lane.candidate.implementation.name}", 0.0)
            lane.first_seconds = _turn(lane, args, rng, calls=1, watch_memory=True)
            if lane.first_seconds > lane.patience:
                lane.stopped = f"a call takes {lane.first_seconds:.2g} s; name it to time it"
    round_seconds = time.monotonic() - started
    rounds = int(np.clip(SECONDS_FOR_ROUNDS / max(round_seconds, TURN_SECONDS), FEWEST_ROUNDS, MOST_ROUNDS))
    for done in range(rounds):
        progress(f"round {done + 1} of {rounds}", (done + 1) / (rounds + 1))
        for lane in [lanes[index] for index in rng.permutation(len(lanes))]:
            if not lane.stopped:
                last_seconds = lane.samples[-1] if lane.samples else lane.first_seconds
                calls = calls_in_turn(lane.candidate, last_seconds, args)
                lane.samples.append(_turn(lane, args, rng, calls))
                if lane.transfer_seconds is not None:
                    lane.with_transfers.append(lane.samples[-1] + lane.transfer_seconds)


def median_interval(samples: Sequence[float]) -> tuple[float, float]:
    """Return a 95% interval for the median that assumes no distribution.

    >>> median_interval([5, 1, 9, 2, 8, 3, 7, 4, 6])
    (2, 8)
    """
    ordered = sorted(samples)
    outside = sum(bool(bdtr(below, len(ordered), 0.5) <= 0.025) for below in range(1, len(ordered)))
    return ordered[outside], ordered[-1 - outside]


def _turn(lane: Lane, args: Args, rng: Generator, calls: int, watch_memory: bool = False) -> float:
    """Return the median time of some calls. Each has an input that was never seen before, so no cache can help."""
    disguises = [lane.candidate.method.disguise(rng, lane.candidate.domain, *args) for _ in range(calls)]
    return turn(lane, args, disguises, watch_memory)


def calls_in_turn(candidate: Candidate, seconds: float, args: Args) -> int:
    # Making and checking a large input takes longer than a fast call does.
    if candidate.method.size(*args) >= LARGE:
        return 1
    return min(math.ceil(TURN_SECONDS / (seconds + candidate.launch_seconds)), MOST_CALLS_IN_TURN)


def turn(
    lane: Lane, args: Args, disguises: Sequence[Changed], watch_memory: bool = False, judged: bool = True
) -> float:
    """Return the median time of a call on these forms of one input, or 0 if the lane has stopped."""
    candidate = lane.candidate
    try:
        candidate.require_within_limits(args)
        timings = candidate.timed([disguise.args for disguise in disguises], watch_memory)
    except OutsideLimitsError as error:
        lane.stopped, lane.outside_limits = str(error), True
        return 0.0
    except Mishap as mishap:
        lane.stopped = f"it {mishap.summary}"
        refused = mishap.manner == "refusal" and candidate.may_refuse(args)
        slow = mishap.manner == "hang" and candidate.slowness_could_explain_a_timeout(args)
        if not (refused or slow or mishap.manner in ("memory", "untimed")):
            lane.wrong, lane.wrong_on, lane.mishap = lane.stopped, disguises[0].args, mishap
        return 0.0
    finally:
        candidate.pause()
    for disguise, timing in zip(disguises, timings, strict=True):
        _verify(lane, args, disguise.carry(timing.result), disguise.args, judged)
    if watch_memory:
        lane.peak_bytes = timings[0].peak_bytes
    known = [timing.unhindered for timing in timings if timing.unhindered]
    lane.unhindered = float(np.median(known)) if len(known) == len(timings) else None
    transfers = [timing.transfer_seconds for timing in timings if timing.transfer_seconds is not None]
    lane.transfer_seconds = float(np.median(transfers)) if transfers else None
    return float(np.median([timing.seconds for timing in timings]))


def _verify(lane: Lane, args: Args, answer: Values, called_with: Args, judged: bool) -> None:
    method = lane.candidate.method
    lane.truth = method.standard(*args) if lane.truth is None else lane.truth
    if lane.truth is not None:
        errors = np.abs(answer - lane.truth)
        lane.errors.append((errors.sum() / max(errors.size, 1), errors.max(initial=0.0)))
    elif method.answer == "random":
        sample = answer.ravel()[:: max(answer.size // 100, 1)].copy()
        if not lane.wrong and sample.any() and any(np.allclose(sample, seen, rtol=1e-6, atol=0) for seen in lane.seen):
            lane.wrong = "it gave the same answer for another seed"
        lane.seen.append(sample)
    if judged and not lane.wrong and (found := method.objection(lane.candidate.judge, args, answer)):
        lane.broken, objection = found
        worst = "" if objection.allowed is None else f", by up to {objection.measurement.discrepancy.max():.2g}"
        lane.wrong, lane.wrong_on = objection.reason + worst, called_with
