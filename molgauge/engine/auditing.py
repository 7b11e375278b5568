"""The job of `check --input`: each implementation on one file, as a rule judged by its answer to one call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from molgauge.declare import generic
from molgauge.declare.arguments import Args
from molgauge.declare.errors import OutsideLimitsError, UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.inputs import Tag, Values
from molgauge.declare.judge import Measurement, Objection
from molgauge.declare.law import Law
from molgauge.declare.method import Method
from molgauge.declare.record import Json
from molgauge.engine.candidate import Candidate
from molgauge.engine.cases import GUARD_FOR
from molgauge.engine.reading import read_input
from molgauge.engine.stand_in import StandIn
from molgauge.engine.worker import Mishap


def audits(method: Method, implementation: Implementation) -> list[Law]:
    """Return the laws that judge one answer; or, if the method has none, those that take any input and call again."""
    by_one_answer = [law for law in method.own_laws if law.audit]
    return [
        law
        for law in by_one_answer or [law for law in method.own_laws if isinstance(law.on, Tag)]
        if law.name not in implementation.waive
        if not law.classes or implementation.accuracy.name in law.classes
    ]


@dataclass
class Auditing:
    method: Method
    stand_ins: Sequence[StandIn]
    previous: str = ""  # the file before, for a fault that needs an earlier call

    def __call__(self, name: str, write: Callable[[bytes], None]) -> Json:
        args, truth = read_input(self.method, name)
        findings = [self._finding(stand_in, args, truth) for stand_in in self.stand_ins]
        after, self.previous = self.previous, name
        return {"size": int(self.method.size(*args)), "after": after, "findings": findings}

    def used(self) -> set[str]:
        return set().union(*(stand_in.used() for stand_in in self.stand_ins))

    def close(self) -> None:
        for stand_in in self.stand_ins:
            stand_in.close()

    def _finding(self, stand_in: StandIn, args: Args, truth: Values) -> Json:
        try:
            return self._judged(stand_in, args, truth)
        except OutsideLimitsError as error:
            return {"status": "left out", "reason": str(error)}
        except Mishap as mishap:
            return self._of_mishap(stand_in.candidate, mishap, args)

    def _judged(self, stand_in: StandIn, args: Args, truth: Values) -> Json:
        method, implementation, judge = self.method, stand_in.implementation, stand_in.candidate.judge
        answer = stand_in.answer(*args)
        standard = truth if method.answer == "unique" else method.standard(*args)
        agreement = Measurement(args, truth if standard is None else standard, answer)
        finding = {"status": "held"} | ({} if standard is None else _errors(agreement))
        for law in audits(method, implementation):
            if law.audit:
                found = iter([agreement]) if law is generic.agreement else law.audit(method, judge, answer, *args)
            else:
                found = law.measure(stand_in.candidate, np.random.default_rng(0), *args)
            for measurement in found:
                if objection := law.judge(judge, measurement):
                    failure = {"status": "failed", "law": law.name, "manner": "wrong", "reason": objection.reason}
                    return finding | failure | (_worst(objection) if law is generic.agreement else {})
        return finding

    def _of_mishap(self, candidate: Candidate, mishap: Mishap, args: Args) -> Json:
        if mishap.manner == "usage":
            raise UsageError(mishap.summary)
        if mishap.manner == "refusal" and candidate.may_refuse(args):
            return {"status": "refused"}
        law = GUARD_FOR.get(mishap.manner, generic.answers).name
        if law in candidate.implementation.waive:
            return {"status": "left out", "reason": f"it broke {law}, which is waived"}
        cause = {"manner": mishap.manner, "reason": f"it {mishap.summary}", "detail": mishap.detail}
        return {"status": "failed", "law": law} | cause


def _errors(measurement: Measurement) -> Json:
    errors = measurement.discrepancy
    worst = _value(measurement, errors) if errors.size else {}
    return {"values": errors.size, "error_sum": float(errors.sum())} | worst


def _worst(objection: Objection) -> Json:
    """Name the value that is furthest beyond what it is allowed, which need not be the furthest off."""
    measurement = objection.measurement
    return {} if objection.allowed is None else _value(measurement, measurement.discrepancy - objection.allowed)


def _value(measurement: Measurement, badness: Values) -> Json:
    index = int(np.argmax(badness))
    expected, actual = (float(np.ravel(each)[index]) for each in (measurement.expected, measurement.actual))
    return {"index": index, "expected": expected, "actual": actual, "error": abs(actual - expected)}
