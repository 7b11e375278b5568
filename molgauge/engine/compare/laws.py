"""Checks HEAD, and tries each case that it fails on BASE, so that only what is new is held against it."""

from dataclasses import replace

from molgauge.declare import generic
from molgauge.declare.errors import OutsideLimitsError, UsageError
from molgauge.declare.inputs import Tag
from molgauge.declare.record import Json
from molgauge.engine.candidate import Candidate, Request
from molgauge.engine.cases import Case, RefusedError, Violation, attempt, warm_up
from molgauge.engine.check import explained, law_row
from molgauge.engine.compare.entries import Findings
from molgauge.engine.examination import MOST_LOST_WORKERS, SMALL_ONLY, USUAL, Examination
from molgauge.engine.recipes import repeat
from molgauge.engine.records import Progress

FIRST_SHRINK_SECONDS, LATER_SHRINK_SECONDS = 5.0, 0.5
TRIES_TO_CALL_STEADY = 4
SECONDS_TO_MEET_A_RACE = 20.0
GUARD_NAMES = {guard.name for guard in generic.GUARDS}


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
    old = {name: violation for name, violation in examination.shared.items() if name not in new}
    for position, (name, violation) in enumerate((new | old).items()):
        progress(f"shrinking the failure of {name}", 1.0)
        first = position == 0 and name in new
        failure = explained(head, violation, FIRST_SHRINK_SECONDS if first else LATER_SHRINK_SECONDS, confirm=first)
        failures[name], where = failure, f"the law {name} on {failure['kind']}: {failure['summary']}"
        if name in new:
            findings.change(f"law/{name}", f"It {'newly ' * bool(base)}breaks {where}", acceptable=False)
        else:
            findings.shared(f"law/{name}", f"Both sides break {where}")
    if examination.stopped:
        findings.give_up("unchecked", f"later laws were not tried: {examination.stopped}")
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
        # Once HEAD is to blame for something, the verdict is settled, and no long search is worth its time.
        if self._base and base_shares(self._base, self.candidate, violation.case, violation.earlier, not self._blamed):
            self.shared.setdefault(violation.case.law.name, violation)
            if len(self._deadly_kinds) < MOST_LOST_WORKERS:
                self.stopped = ""  # a hang that is old costs only its kind of input
            return True
        self._blamed = True
        return False


def base_shares(base: Candidate, head: Candidate, case: Case, earlier: tuple[Request, ...], search: bool) -> bool:
    """Say whether BASE fails a case as HEAD did. With `search`, allow for a fault that needs earlier calls, or luck."""
    if case.law.name in base.implementation.waive:
        return False
    try:
        found = _attempted(base, case)
        if search and not found:
            steady = not head.running or all(_attempted(head, case) for _ in range(TRIES_TO_CALL_STEADY))
            found, _ = repeat(base, case, earlier, SECONDS_TO_MEET_A_RACE / (10 if steady else 1))
    except (RefusedError, OutsideLimitsError, UsageError):
        return False
    # A crash may become a NaN, but a wrong number where BASE raised an error is news.
    return found is not None and (found.case.law is case.law or {found.case.law.name, case.law.name} <= GUARD_NAMES)


def _attempted(candidate: Candidate, case: Case) -> Violation | None:
    warm_up(candidate)
    return attempt(candidate, case)
