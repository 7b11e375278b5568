"""The plan, as the functions that asv discovers.

asv imports this anew for each number, so whatever is slow to import waits until it is needed.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from typing import Any

from molgauge.asv.session import TIMEOUT, Session
from molgauge.asv.tracked import Failed, Skipped, Tracked
from molgauge.declare.errors import UsageError

REPEAT = (3, 10, 5.0)  # the fewest and the most samples in each of asv's rounds, and the seconds for them


def suites() -> dict[str, Callable[[], Any]]:
    """Return asv's benchmarks for all that the project declares, to go in a module's globals."""
    if "asv_runner" not in sys.modules:  # something else is importing every file, as pytest --doctest-modules does
        return {}
    try:
        session = Session.current()
        plan = [Tracked(**each) for each in session.once("plan", lambda: _plan(session))]
    except UsageError as error:
        sys.exit(f"error: {error}")
    benchmarks: dict[str, Callable[[], Any]] = {}
    for tracked in plan:
        name = tracked.name
        while name in benchmarks:  # two names that differ only in their punctuation
            name += "_"
        benchmark = _timing(session, tracked) if tracked.quantity == "time" else _tracking(session, tracked)
        vars(benchmark).update(benchmark_name=name, version=tracked.version, unit=tracked.unit, timeout=TIMEOUT)
        benchmarks[name] = benchmark
    return {f"benchmark_{position}": benchmark for position, benchmark in enumerate(benchmarks.values())}


def _plan(session: Session) -> list[dict[str, str]]:
    from molgauge.asv.planning import plan

    return list(map(asdict, plan(session)))


def _timing(session: Session, tracked: Tracked) -> Callable[[], None]:
    """asv takes the samples, by a clock that runs only while the implementation does."""
    elapsed = 0.0

    @cache
    def setup() -> Callable[[], float]:
        from molgauge.asv.measuring import stopwatch

        with _explained(session, tracked):
            return stopwatch(session, tracked)

    def benchmark() -> None:
        nonlocal elapsed
        with _explained(session, tracked):
            elapsed += setup()()

    vars(benchmark).update(setup=lambda: setup(), timer=lambda: elapsed, number=1, repeat=REPEAT, warmup_time=0)
    return benchmark


def _tracking(session: Session, tracked: Tracked) -> Callable[[], Any]:
    @cache
    def value() -> Any:
        with _explained(session, tracked):
            if tracked.quantity == "cell":
                from molgauge.asv.studying import cell

                return _rounded(cell(session, tracked))
            from molgauge.asv import measuring

            if tracked.quantity == "ratio":
                # In this form, asv finds their median and its interval.
                return {"samples": list(map(_rounded, measuring.ratios(session, tracked))), "number": 1}
            return _rounded(measuring.reading(session, tracked))

    def benchmark() -> Any:
        return value()

    vars(benchmark).update(setup=lambda: value())  # only there does asv print why it skips
    return benchmark


def _rounded(value: float) -> float:
    return float(f"{value:.6g}")  # asv prints every digit


@contextmanager
def _explained(session: Session, tracked: Tracked) -> Iterator[None]:
    try:
        yield
    except Skipped as reason:
        session.keep_reason(tracked.version, str(reason))
        raise NotImplementedError(str(reason)) from None
    except (Failed, UsageError) as reason:
        session.keep_reason(tracked.version, str(reason))
        sys.exit(f"failed: {reason}")
