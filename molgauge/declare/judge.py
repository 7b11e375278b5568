"""Measuring is apart from judging: a law makes a measurement, and the accuracy class says if it is too far off."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

import numpy as np

from molgauge.declare.accuracy import Accuracy
from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Values

Relation = Literal["equal", "at most", "at least"]
Answer = tuple[Args, Values]


def unchanged(values: Values) -> Values:
    return values


@dataclass(frozen=True)
class Measurement:
    """What an implementation gave for `args`, beside what the law says it should have given."""

    args: Args
    expected: Values
    actual: Values
    setting: str = ""  # what was done to the input, such as "after a rotation"
    relation: Relation = "equal"
    to_round_off: bool = False  # the same computation twice: no class excuses a difference
    allowed: Values | None = None  # where the law itself sets the limit, as for a statistic
    labels: Callable[[int], str] | None = None  # names a value by its flat index
    # Where `expected` comes from the implementation's own answers, it inherits their error through `carry`.
    sources: Sequence[Answer] = ()
    carry: Callable[..., Values] = unchanged

    @classmethod
    def between(
        cls,
        sources: Sequence[Answer],
        answer: Answer,
        setting: str,
        carry: Callable[..., Values] = unchanged,
        relation: Relation = "equal",
    ) -> Self:
        """Compare an answer with what `carry` makes of earlier ones."""
        expected = carry(*(values for _, values in sources))
        return cls(answer[0], expected, answer[1], setting, relation, sources=sources, carry=carry)

    @property
    def discrepancy(self) -> Values:
        excess = self.actual - self.expected
        if self.relation == "equal":
            return np.abs(excess)
        return np.maximum(excess if self.relation == "at most" else -excess, 0.0)


@dataclass(frozen=True)
class Objection:
    """Why a measurement is not accepted."""

    reason: str
    measurement: Measurement
    allowed: Values | None = None  # for each value, where they were judged one by one


class Judge:
    """The exact class: every value within round-off. A method's own classes derive from this."""

    realistic_only: ClassVar[bool] = False
    tightens: ClassVar[int] = 0  # 1 if a larger figure is a stricter claim, and -1 if a smaller one is
    # Rounding errors add up over a computation; this many units in the last place leave room for 10⁶ random steps.
    ULPS = 1024

    def __init__(self, accuracy: Accuracy) -> None:
        self.accuracy = accuracy

    def round_off(self, args: Args, values: Values) -> Values:
        """How far rounding alone can move each value."""
        return np.full(values.shape, self.ULPS * self.accuracy.epsilon * np.abs(values).max(initial=0.0))

    def allowance(self, args: Args, values: Values) -> Values:
        """How far each value of a sound implementation of this class can be from the truth."""
        return self.round_off(args, values)

    def allowed(self, measurement: Measurement) -> Values:
        if measurement.allowed is not None:
            return measurement.allowed
        if measurement.to_round_off:
            return self.round_off(measurement.args, measurement.expected)
        own = self.allowance(measurement.args, measurement.expected)
        if not measurement.sources:
            return own
        return own + np.abs(measurement.carry(*(self.allowance(*source) for source in measurement.sources)))

    def objection(self, measurement: Measurement) -> Objection | None:
        return beyond(measurement, self.allowed(measurement))

    def pooled(self, mean_error: float, values: int) -> str:
        """Say what is wrong with this mean absolute error over the answers to many inputs, or nothing."""
        return ""


class MeanError(Judge):
    """The tolerance class: a mean absolute error of at most X, on realistic input."""

    realistic_only, tightens = True, -1
    # Five standard errors of a mean, for errors that spread up to three times as widely as their mean.
    SAMPLING_SLACK = 15

    def round_off(self, args: Args, values: Values) -> Values:
        # Learned models compute in single precision whether or not they say so.
        return Judge(Accuracy(float32=True)).round_off(args, values)

    def objection(self, measurement: Measurement) -> Objection | None:
        if measurement.to_round_off or not measurement.actual.size:
            return super().objection(measurement)
        return _mean_beyond(measurement, self._limit(measurement.actual.size) * (2 if measurement.sources else 1))

    def pooled(self, mean_error: float, values: int) -> str:
        return _excess(mean_error, self._limit(values))

    def over_everything(self, measurement: Measurement) -> Objection | None:
        """Judge a measurement of all the inputs that the claim is about."""
        return _mean_beyond(measurement, self.accuracy.value)

    def _limit(self, values: int) -> float:
        """Some inputs are only a sample of those that the claim is about."""
        return float(self.accuracy.value * (1 + self.SAMPLING_SLACK / np.sqrt(values)))


def _mean_beyond(measurement: Measurement, limit: float) -> Objection | None:
    reason = _excess(measurement.discrepancy.mean(), limit)
    return Objection(reason, measurement) if reason else None


def _excess(error: float, limit: float) -> str:
    return "" if error <= limit else f"the mean absolute error is {error:.3g}; the limit is {limit:.3g}"


def beyond(measurement: Measurement, allowed: Values) -> Objection | None:
    """Object if any value is further off than allowed, or is NaN."""
    wrong = np.count_nonzero(~(measurement.discrepancy <= allowed))
    if not wrong:
        return None
    reason = f"{wrong:,} of {allowed.size:,} values {'is' if wrong == 1 else 'are'} off"
    return Objection("the value is off" if allowed.size == 1 else reason, measurement, allowed)
