"""A claim: what a paper says, how it is measured, and what counts as agreement, all fixed before anything runs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from molgauge.declare.errors import UsageError
from molgauge.declare.needs import Need
from molgauge.declare.study_fields import is_list_of, not_text


class Estimate(NamedTuple):
    """A measurement that brings its own interval, such as a bootstrap's."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Claim:
    """One statement of a paper.

    `measure` takes the experiment's tables, and returns a number, an `Estimate`, or one number for each seed with the
    run's own first. It agrees if it is `within` a distance of `published`, or `at_least` and `at_most` a bound.

    >>> Claim("Size grows as the root of N", published=0.5026, measure=len, within=1e-4).agreement
    'within 0.0001'
    """

    text: str
    _: KW_ONLY
    published: float | str | None = None
    measure: Callable[[Any], Any] | None = None
    within: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    unit: str = ""
    chance: bool | None = None  # whether it varies with the seed; by default, the engine finds out
    regardless: str = ""  # why it depends on neither the authors' scale nor their data
    needs: Sequence[Need] = ()
    untestable: str = ""  # why it has no measure

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise UsageError(f"the claim {self.text!r} {problem}")

    @property
    def agreeing(self) -> tuple[float, float]:
        """The least and the greatest values that agree."""
        if self.within is not None:
            assert isinstance(self.published, Real)
            centre = float(self.published)
            reach = self.within + 2 * math.ulp(abs(centre) + self.within)  # so that 0.8 is within 0.1 of 0.7
            return centre - reach, centre + reach
        return -math.inf if self.at_least is None else self.at_least, math.inf if self.at_most is None else self.at_most

    @property
    def agreement(self) -> str:
        terms = {"within": self.within, "at least": self.at_least, "at most": self.at_most}
        return " and ".join(f"{words} {number:g}" for words, number in terms.items() if number is not None)

    @property
    def stated(self) -> float | str:
        """What the paper says. A claim that is only a bound says that bound."""
        return self.agreement if self.published is None else self.published

    def _problem(self) -> str:
        if problem := not_text(self, "text", "unit", "regardless", "untestable"):
            return problem
        if not is_list_of(self.needs, lambda need: isinstance(need, Need)):
            return "takes needs=[DataSet(...), Package(...)]"
        if not isinstance(self.chance, bool | None):
            return f"takes chance=True, False or None, not {self.chance!r}"
        if not isinstance(self.published, Real | str | None):
            return f"takes published as a number or text, not {self.published!r:.60}"
        return self._problem_with_agreement()

    def _problem_with_agreement(self) -> str:
        limits = [limit for limit in (self.within, self.at_least, self.at_most) if limit is not None]
        if not all(map(_is_finite, limits)):
            return "needs finite numbers for within, at_least and at_most"
        if self.untestable:
            return ""
        if not callable(self.measure):
            return "needs measure=FUNCTION, or untestable=REASON"
        if not limits:
            return "must say what counts as agreement: within=, at_least= or at_most="
        if self.within is None:
            return "" if self.agreeing[0] <= self.agreeing[1] else "has at_least above at_most"
        if len(limits) > 1:
            return "takes within=, or bounds, but not both"
        if not _is_finite(self.published):
            return f"needs a finite number to be within a distance of, not published={self.published!r}"
        return "" if self.within >= 0 else f"needs within= from 0 up, not {self.within}"


def _is_finite(value: object) -> bool:
    return isinstance(value, Real) and bool(np.isfinite(float(value)))
