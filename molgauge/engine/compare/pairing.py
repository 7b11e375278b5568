"""Times two revisions in turns on the same inputs, launch after launch, until the difference is plain.

A process keeps a speed of its own, a few percent from the next one's, through where its memory happens to lie. So
however many calls a launch makes, it gives one sample: the median of its paired ratios.
"""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from molgauge.declare.arguments import Args
from molgauge.declare.record import Json
from molgauge.engine.candidate import Candidate
from molgauge.engine.compare.intervals import ratio_interval, speed_verdict, trimmed_interval
from molgauge.engine.records import Progress
from molgauge.engine.timing import TURN_SECONDS, Lane, calls_in_turn, turn

USUAL_LAUNCHES, FEWEST_LAUNCHES = 5, 3  # before a verdict; the second only when time is up
LAUNCHES_FOR_SUSPECT = 8  # even when time is up, since a few launches cannot prove even a gross slowdown
SECONDS_IN_LAUNCH = 0.15  # for each input, or half of what starting the workers takes if that is more
CALLS_IN_BUDGET = 40  # an input is left out if the budget would not pay for so many calls
LONG_CALL = 0.1  # seconds; such a call does not feel cold caches, and evens out brief disturbances

ERROR_GROWTH, ERROR_RISK = 1.02, 1e-4


@dataclass
class Duel:
    """Both sides' running of one input."""

    name: str
    args: Args
    base: Lane
    head: Lane
    threshold: float  # a fraction
    inputs_in_all: int  # about how many the whole comparison times, any of which could raise a false alarm
    log_ratios: list[float] = field(default_factory=list)  # one for each launch
    left_out: str = ""

    @property
    def stopped(self) -> bool:
        return bool(self.left_out or self.base.stopped or self.head.stopped)

    @property
    def status(self) -> str:
        timed = self.log_ratios and not self.stopped
        return speed_verdict(self.log_ratios, self.threshold, self.inputs_in_all) if timed else "not timed"

    @property
    def looks_slower(self) -> bool:
        return ratio_interval(self.log_ratios).centre > 1 + 2 * self.threshold

    @property
    def errors(self) -> np.ndarray:
        """The mean error of each call, with a column for each side."""
        return np.array([(base[0], head[0]) for base, head in zip(self.base.errors, self.head.errors, strict=False)])

    @property
    def error_grew(self) -> bool:
        errors = self.errors
        if not len(errors) or self.base.truth is None:
            return False
        # Below round-off, the order of a sum would read as a regression.
        floor = self.head.candidate.judge.round_off(self.args, self.base.truth).mean()
        excess = errors[:, 1] - ERROR_GROWTH * errors[:, 0]
        return bool(errors[:, 1].mean() > floor and trimmed_interval(excess.tolist(), ERROR_RISK).low > 0)

    def row(self) -> Json:
        row = {"input": self.name, "size": self.head.candidate.method.size(*self.args), "status": self.status}
        if self.status == "not timed":
            sides = [f"{side}: {lane.stopped}" for side, lane in (("BASE", self.base), ("HEAD", self.head))]
            return row | {"reason": self.left_out or sides[bool(self.head.stopped)]}
        errors = self.errors.mean(axis=0).tolist() if len(self.errors) else [None, None]
        return row | {
            "reason": "",
            **dict(zip(("ratio", "low", "high"), ratio_interval(self.log_ratios), strict=True)),
            "base_seconds": float(np.median(self.base.samples)),
            "head_seconds": float(np.median(self.head.samples)),
            "base_error": errors[0],
            "head_error": errors[1],
            "ratios": np.exp(self.log_ratios).tolist(),
        }


def duels(
    base: Candidate,
    head: Candidate,
    inputs: Mapping[str, Args],
    settings: Json,
    progress: Progress,
    trusted: Callable[[], bool],
) -> list[Duel]:
    """Time each input until it is decided, or the budget is spent. `trusted` is asked after the first launch."""
    by_size = sorted(inputs.items(), key=lambda item: head.method.size(*item[1]))
    terms = settings["threshold"] / 100, len(inputs) * settings["compared"]
    everything = [Duel(name, args, Lane(base), Lane(head), *terms) for name, args in by_size]
    rng, budget = np.random.default_rng(settings["seed"]), settings["budget"]
    started, launches, waiting = time.monotonic(), 0, everything
    while waiting:
        before = time.monotonic()
        progress(f"timing, launch {launches + 1}", min((before - started) / budget, 1.0))
        _launch(waiting, rng, math.inf if launches else budget / CALLS_IN_BUDGET)
        if not launches and not trusted():
            return []
        launches, now = launches + 1, time.monotonic()
        waiting = [d for d in waiting if not d.stopped and (launches < USUAL_LAUNCHES or d.status == "undecided")]
        out_of_time = launches >= FEWEST_LAUNCHES and now + (now - before) > started + budget
        if (out_of_time or launches >= USUAL_LAUNCHES) and any(duel.status == "slower" for duel in everything):
            break
        if out_of_time:
            waiting = [duel for duel in waiting if launches < LAUNCHES_FOR_SUSPECT and duel.looks_slower]
    return everything


def _launch(waiting: list[Duel], rng: Generator, patience: float) -> None:
    candidates, started = (waiting[0].base.candidate, waiting[0].head.candidate), time.monotonic()
    for index in rng.permutation(2):
        candidates[index].stop()
        candidates[index].start()
        candidates[index].pause()
    seconds = 0.0
    for duel in waiting:
        expected = min(candidate.least_seconds(duel.args) or math.inf for candidate in candidates)
        if seconds and patience < expected < math.inf:
            duel.left_out = f"a call would take about {expected:.2g} s; a larger budget would time it"
            continue
        if not (seconds and all(candidate.running for candidate in candidates) and expected > LONG_CALL):
            _pair(duel, rng, calls=1, head_first=bool(rng.integers(2)), judged=not duel.log_ratios)
        seconds = seconds or max(SECONDS_IN_LAUNCH, (time.monotonic() - started) / 2)
        _sample(duel, rng, seconds)


def _sample(duel: Duel, rng: Generator, seconds: float) -> None:
    """Add one launch's sample. Each side goes first equally often, since going second can help or hurt."""
    deadline = time.monotonic() + seconds
    log_ratios: list[float] = []
    last = max(duel.base.samples[-1:] + duel.head.samples[-1:], default=TURN_SECONDS)
    while len(log_ratios) < (4 if last < LONG_CALL else 2) or time.monotonic() < deadline:
        for head_first in rng.permutation(2):
            # Judging can take longer than the calls do, and every answer's error is measured anyway.
            judged = not (log_ratios or duel.log_ratios)
            base, head = _pair(duel, rng, calls_in_turn(duel.head.candidate, last, duel.args), head_first, judged)
            if duel.stopped:
                return
            duel.base.samples.append(base)
            duel.head.samples.append(head)
            log_ratios.append(math.log(head / base))
            last = max(base, head)
    duel.log_ratios.append(float(np.median(log_ratios)))


def _pair(duel: Duel, rng: Generator, calls: int, head_first: bool, judged: bool) -> tuple[float, float]:
    """Give both sides the same new forms of the input, and return their times."""
    if duel.stopped:
        return 0.0, 0.0
    head = duel.head.candidate
    disguises = [head.method.disguise(rng, head.domain, *duel.args) for _ in range(calls)]
    lanes = (duel.head, duel.base) if head_first else (duel.base, duel.head)
    first, second = (turn(lane, duel.args, disguises, judged=judged) for lane in lanes)
    # Both sides are read from one clock, or a side that waits would be charged for other processes too.
    if duel.base.unhindered and duel.head.unhindered and head.implementation.device == "cpu":
        return duel.base.unhindered, duel.head.unhindered
    return (second, first) if head_first else (first, second)
