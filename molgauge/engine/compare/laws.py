"""Checks HEAD, and tries each case that it fails on BASE, so that only what is new is held against it."""

from dataclasses import replace

from molgauge.declare.errors import OutsideLimitsError, UsageError
from molgauge.declare.inputs import Tag
from molgauge.declare.record import Json
from molgauge.engine.candidate import Candidate
from molgauge.engine.cases import Case, RefusedError, Violation, attempt, warm_up
from molgauge.engine.check import explained, law_row
from molgauge.engine.compare.entries import Findings
from molgauge.engine.examination import SMALL_ONLY, USUAL, Examination
from molgauge.engine.recipes import repeat
from molgauge.engine.records import Progress

FIRST_SHRINK_SECONDS, LATER_SHRINK_SECONDS = 5.0, 0.5
TRIES_TO_CALL_STEADY = 4
SECONDS_TO_MEET_A_RACE = 20.0


def compare_laws(
    base: Candidate | None, head: Candidate, seed: int, findings: Findings, progress: Progress
) -> list[Json]:
    """Note the laws that HEAD breaks, and return a row for every law."""
    implementation, laws = head.implementation, head.method.all_laws
    examination = _BesideBase(base, head, seed)
    names = list(laws)
    found = list(examination.violations(lambda law: progress(law.name, names.index(law.name) / len(names))))
    new = {violation.case.law.name: violation for violation in found}
    failures = {}
    for position, (name, violation) in enumerate((new | examination.shared | new).items()):
        progress(f"shrinking the failure of {name}", 1.0)
        first = position == 0 and name in new
        failure = explained(head, violation, FIRST_SHRINK_SECONDS if first else LATER_SHRINK_SECONDS, confirm=first)
        failures[name], where = failure, f"the law {name} on {failure['kind']}: {failure['summary']}"
        if name in new:
            findings.change(f"law/{name}", f"It {'newly ' * bool(base)}breaks {where}", acceptable=False)
        else:
            findings.shared(f"law/{name}", f"Both sides break {where}")
    if examination.stopped:
        findings.notes.append(f"Later laws were not tried: {examination.stopped}")
    return [law_row(laws[name], implementation, examination.tallies[name], failures.get(name)) for name in laws]


class _BesideBase(Examination):
    """Goes on past a failure that BASE shares, since an old fault must not hide a new one under the same law."""

    def __init__(self, base: Candidate | None, head: Candidate, seed: int) -> None:
        implementation = head.implementation
        usual = USUAL if implementation.is_ours else replace(USUAL, skips=Tag.INVALID)  # for others, that is advice
        super().__init__(head, seed, SMALL_ONLY if implementation.role == "plain" else usual)
        self._base, self._blamed = base, False
        self.shared: dict[str, Violation] = {}

    def excuses(self, violation: Violation) -> bool:
        if super().excuses(violation):
            return True
        if self._base_shares(violation):
            self.shared.setdefault(violation.case.law.name, violation)
            return True
        self._blamed = True
        return False

    def _base_shares(self, violation: Violation) -> bool:
        base, case = self._base, violation.case
        if base is None or case.law.name in base.implementation.waive:
            return False
        try:
            if _fails(base, case):
                return True
            if self._blamed:  # the verdict is settled, so spare the search
                return False
            # The fault may need the earlier calls, or be a race that BASE has yet to lose.
            dear = violation.manner in ("hang", "memory")
            steady = dear or all(_fails(self.candidate, case) for _ in range(TRIES_TO_CALL_STEADY))
            return repeat(base, case, violation.earlier, 0.0 if steady else SECONDS_TO_MEET_A_RACE)[0] is not None
        except (RefusedError, OutsideLimitsError, UsageError):
            return False


def _fails(candidate: Candidate, case: Case) -> bool:
    warm_up(candidate)
    return attempt(candidate, case) is not None
