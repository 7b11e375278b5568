"""Judges the two readings that a program takes of the clock, before and after it computes.

A program gives readings and not a duration, because readings can be checked: both must fall between its launch and its
exit, which a wrong unit, a processor-time clock or an old output file never does.
"""

import time
from typing import NamedTuple, Self

NO_CLOCK = (0, 0)
FEWEST_TICKS = 20
COARSE_TICKS = (10**9, 10**6, 10**3)  # nanoseconds
# Two readings with nothing between them are about 30 ns apart, and no memory moves 800 GB a second.
LEAST_NANOSECONDS, LEAST_FOR_NUMBER = 100, 0.01


class Moment(NamedTuple):
    """Now, on each clock that a program may read."""

    since_1970: int
    monotonic: int

    @classmethod
    def now(cls) -> Self:
        return cls(time.time_ns(), time.clock_gettime_ns(time.CLOCK_MONOTONIC))


def why_impossible(readings: tuple[int, int], launch: Moment, end: Moment) -> str:
    """Say why the readings cannot be from this run, going on from "it"; or nothing."""
    (before, after), tick = readings, _tick(readings)
    if readings == NO_CLOCK or any(a - tick < before <= after < b + tick for a, b in zip(launch, end, strict=True)):
        return ""
    return (
        f"wrote the clock readings {before} and {after}, but ran from {launch.since_1970} to {end.since_1970} "
        "nanoseconds since 1970: its output is stale, or the unit, the clock or the order is wrong"
    )


def why_useless(readings: tuple[int, int], numbers: int) -> str:
    """Say why the readings give no time for work on this many numbers, going on from "it"; or nothing."""
    if readings == NO_CLOCK:
        return "takes no clock readings"
    elapsed, tick = readings[1] - readings[0], _tick(readings)
    # A fine clock gives two whole microseconds once in a million calls, so that alone is not held against it.
    if tick > COARSE_TICKS[-1] and elapsed < FEWEST_TICKS * tick:
        return f"reads a clock with steps of {tick / 1e9:g} s, too coarse for a call of {elapsed / 1e9:g} s"
    if elapsed < LEAST_NANOSECONDS + LEAST_FOR_NUMBER * numbers:
        return f"reports {elapsed} ns for {numbers:,} numbers, so the work is not between its two clock readings"
    return ""


def _tick(readings: tuple[int, int]) -> int:
    return next((tick for tick in COARSE_TICKS if not any(reading % tick for reading in readings)), 1)
