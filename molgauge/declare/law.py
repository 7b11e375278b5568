"""A law: a property of every right implementation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from molgauge.declare.arguments import Args
from molgauge.declare.blame import DeclarationError, blamed
from molgauge.declare.errors import UsageError
from molgauge.declare.inputs import Domain, InputKind, Tag, Values
from molgauge.declare.judge import Judge, Measurement, Objection

if TYPE_CHECKING:
    from molgauge.declare.method import Method
    from molgauge.declare.routines import Routine


class Trial(Protocol):
    """The implementation under test, as a law sees it. Every call runs in its worker."""

    method: Method
    domain: Domain
    judge: Judge

    def __call__(self, *args: Any) -> Values:
        """Return its answer, known to be finite and of the right shape."""

    def once(self, *args: Any) -> Values:
        """Return its answer to hashable arguments, from an earlier law's call if there was one."""

    def answers(self, routine: Routine, *calls: Args) -> list[Values]:
        """Make calls in the way that `routine` lays down, and return an answer for each."""

    def observe(self, routine: Routine, *calls: Args) -> list[Any]:
        """Return whatever `routine` returns, unchecked."""

    def as_sent(self, args: Args) -> Args:
        """Return the arguments in the implementation's own unit of length."""


Measure = Callable[..., Iterator[Measurement]]  # (trial, rng, *args)


def by_class(judge: Any, measurement: Measurement) -> Objection | None:
    return judge.objection(measurement)


@dataclass(frozen=True)
class Law:
    """`measure(trial, rng, *args)` yields measurements for one input, and the accuracy class judges each."""

    name: str
    statement: str  # one plain sentence
    measure: Measure
    on: Tag | tuple[InputKind, ...] = Tag.TYPICAL  # the method's inputs with any of these tags, or inputs of its own
    draws: int | None = None  # at most this many inputs of each kind
    classes: tuple[str, ...] = ()  # the accuracy classes that it is about; all if empty
    realistic: bool = True  # whether its calls stay realistic when its input is
    shrinks: bool = True
    judge: Callable[[Any, Measurement], Objection | None] = by_class
    # (method, judge, answer, *args) → measurements, if the law can be judged on one answer. Timed answers are.
    audit: Measure | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name and isinstance(self.statement, str)):
            raise UsageError('a law needs a name and a statement, as in @law("symmetric", "The order is immaterial.")')
        part = f"the law {self.name!r}"
        own_inputs = isinstance(self.on, tuple | list) and all(isinstance(kind, InputKind) for kind in self.on)
        if not (isinstance(self.on, Tag) or own_inputs):
            raise UsageError(f"{part} takes on= tags such as Tag.TYPICAL, or a tuple of input kinds, not {self.on!r}")
        object.__setattr__(self, "measure", blamed(self.measure, part, self._vetted))
        object.__setattr__(self, "judge", blamed(self.judge, f"the judge of {part}"))
        if self.audit:
            object.__setattr__(self, "audit", blamed(self.audit, part, self._vetted))

    def _vetted(self, found: Any) -> Measurement:
        """Let a law give plain numbers, and one number for all the values."""
        if not isinstance(found, Measurement):
            raise DeclarationError(
                f"the law {self.name!r} must yield Measurement(args, expected, actual), not {found!r:.60}"
            )
        given = {name: getattr(found, name) for name in ("expected", "actual", "allowed")}
        arrays = {name: np.asarray(value, np.float64) for name, value in given.items() if value is not None}
        shapes = {arrays[name].shape for name in ("expected", "actual") if arrays[name].ndim} or {()}
        if len(shapes) > 1:
            sizes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
            raise DeclarationError(f"the law {self.name!r} compares arrays of different shapes: {sizes}")
        shape = shapes.pop()
        whole: dict[str, Any] = {name: a if a.ndim else np.full(shape, a) for name, a in arrays.items()}
        return replace(found, **whole)


def law(name: str, statement: str, **settings: Any) -> Callable[[Measure], Law]:
    """Turn a measuring function into a `Law`."""
    return lambda measure: Law(name, statement, measure, **settings)


def audit(name: str, statement: str, remembered: bool = False, **settings: Any) -> Callable[[Measure], Law]:
    """Turn `inspect(method, judge, answer, *args)`, which yields measurements of one answer, into a `Law`."""

    def declare(inspect: Measure) -> Law:
        def measure(trial: Trial, rng: Any, *args: Any) -> Iterator[Measurement]:
            yield from inspect(trial.method, trial.judge, trial.once(*args) if remembered else trial(*args), *args)

        return Law(name, statement, measure, audit=inspect, **settings)

    return declare
