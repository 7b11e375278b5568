"""One implementation's check, taken a law at a time and in any order."""

from collections.abc import Container
from typing import TypedDict

from molgauge.declare import defaults, generic
from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.law import Law
from molgauge.declare.method import Method
from molgauge.declare.record import Json
from molgauge.engine import failures
from molgauge.engine.candidate import Candidate
from molgauge.engine.cases import Violation
from molgauge.engine.check import Explainer, diagnosed, is_advice, law_row
from molgauge.engine.examination import THOROUGH, USUAL, Examination
from molgauge.engine.records import new_entry, new_record
from molgauge.pytest_plugin.ledger import Ledger
from molgauge.report.failure import failure_text


class Outcome(TypedDict):
    """What running one law found."""

    row: Json  # as in a record, but without its failure
    failed: list[Json]  # the rows of the laws that its calls broke, guards included, each with its text
    stopped: str  # why no further law can run


class Sitting:
    def __init__(
        self, method: Method, implementation: Implementation, settings: Json, selected: Container[str], ledger: Ledger
    ) -> None:
        self._method, self._implementation, self._settings = method, implementation, settings
        self._selected, self._ledger = selected, ledger
        self._examination: Examination | None = None

    def outcome(self, law: Law) -> Outcome:
        """Run a law, unless this process or another has. A target that cannot be run is a `UsageError`."""
        if error := self._ledger.get("error"):
            raise UsageError(error)
        try:
            return self._ledger.once(f"law {law.name}", lambda: self._run(law))
        except BaseException as error:
            self.close()  # the worker may be in the middle of a call, as when another plugin's time limit ran out
            if isinstance(error, UsageError):
                self._ledger.once("error", error.__str__)
            raise

    def diagnosis(self) -> Json:
        def compute() -> Json:
            examination = self._started()
            return diagnosed(examination.candidate, examination.seed, bool(examination.stopped), lambda activity: None)

        try:
            return self._ledger.once("diagnosis", compute)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        if self._examination:
            self._examination.candidate.stop()
        self._examination = None

    def _started(self) -> Examination:
        if self._examination is None:
            candidate = Candidate(self._method, self._implementation, self._settings["timeout"])
            effort = THOROUGH if self._settings["thorough"] else USUAL
            self._examination = Examination(candidate, self._settings["seed"], effort)
            self._explain = Explainer(candidate)
        self._examination.stopped = self._ledger.get("stopped") or ""
        return self._examination

    def _run(self, law: Law) -> Outcome:
        examination = self._started()
        found = [
            each for each in examination.violations_under(law) if not is_advice(each.case.law, self._implementation)
        ]
        if stopped := examination.stopped:
            self._ledger.once("stopped", lambda: stopped)
        # A law that was run only for a guard's sake keeps its own failure quiet, unless that ended the check.
        wanted = [each for each in found if stopped or each.case.law in generic.GUARDS or law.name in self._selected]
        row = law_row(law, self._implementation, examination.tallies[law.name], None)
        if any(each.case.law is law for each in found):
            row |= {"status": "failed", "reason": ""}
        return Outcome(row=row, failed=[self._saved(examination, each) for each in wanted], stopped=stopped)

    def _saved(self, examination: Examination, violation: Violation) -> Json:
        law = violation.case.law
        row = law_row(law, self._implementation, examination.tallies[law.name], self._explain(violation))
        entry = new_entry(self._implementation, named=True) | {"verdict": "failed", "laws": [row]}
        record = new_record("check", self._method, self._settings, [entry])
        failures.save_each(record, defaults.FAILURES)
        return row | {"text": failure_text(record.method, row)}
