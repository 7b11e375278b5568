"""Laws of the form: change the input in this way, and the answer changes in that way."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.random import Generator

from molgauge.declare.arguments import Args
from molgauge.declare.inputs import Tag, Values
from molgauge.declare.judge import Measurement, unchanged
from molgauge.declare.law import Law, Trial


class Changed(NamedTuple):
    """A new input, and how its true answer follows from the old one's."""

    args: Args
    setting: str
    carry: Callable[[Values], Values] = unchanged


@dataclass(frozen=True)
class Transform:
    name: str
    statement: str
    apply: Callable[..., Changed]  # (rng, domain, *args), in float64
    realistic: bool = True


def invariant(transform: Transform) -> Law:
    """Return the law that an implementation respects `transform`."""

    def measure(trial: Trial, rng: Generator, *args: Any) -> Iterator[Measurement]:
        changed = transform.apply(rng, trial.domain, *args)
        before = (args, trial(*args))
        yield Measurement.between([before], (changed.args, trial(*changed.args)), changed.setting, changed.carry)

    on = Tag.TYPICAL | Tag.DEGENERATE
    return Law(transform.name, transform.statement, measure, on, draws=3, realistic=transform.realistic)
