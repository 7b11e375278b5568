"""`check`: implementations in, a record of which laws held out."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from molgauge.declare import generic
from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.law import Law
from molgauge.declare.method import Method
from molgauge.declare.record import Json, Record
from molgauge.engine import failures
from molgauge.engine.candidate import Candidate
from molgauge.engine.cases import Violation
from molgauge.engine.diagnosis import class_met, constant_factor
from molgauge.engine.examination import THOROUGH, USUAL, Effort, Examination, Tally
from molgauge.engine.recipes import Recipe, recipe_for
from molgauge.engine.records import Progress, new_entry, new_record, part_of
from molgauge.engine.shrink import shrink

# The first failure is the one that people read, so it gets the most care. The rest often share its cause.
FIRST_SHRINK_SECONDS, LATER_SHRINK_SECONDS = 12.0, 2.0
REPRODUCE_SECONDS = 10.0
CONFIRMING_SECONDS = 30.0  # in all: each fresh worker may have to compile


def check(
    method: Method,
    implementations: Sequence[Implementation],
    named: bool,
    settings: Json,
    failures_folder: Path,
    progress: Progress,
) -> Record:
    entries = [new_entry(implementation, named) for implementation in implementations]
    examine_each(method, implementations, entries, settings, progress)
    record = new_record("check", method, settings, entries)
    failures.save_each(record, failures_folder)
    return record


def examine_each(
    method: Method,
    implementations: Sequence[Implementation],
    entries: Sequence[Json],
    settings: Json,
    progress: Progress,
) -> None:
    for position, (implementation, entry) in enumerate(zip(implementations, entries, strict=True)):
        report = part_of(progress, position / len(entries), 1 / len(entries))
        if entry["verdict"] == "passed":
            with Candidate(method, implementation, settings["timeout"]) as candidate:
                effort = THOROUGH if settings["thorough"] else USUAL
                examine(candidate, entry, settings["seed"], effort, report, explain=True)


def examine(candidate: Candidate, entry: Json, seed: int, effort: Effort, progress: Progress, explain: bool) -> None:
    """Fill in an implementation's entry. With `explain`, failures are shrunk, confirmed and diagnosed."""
    implementation, laws = candidate.implementation, list(candidate.method.all_laws.values())
    examination, started = Examination(candidate, seed, effort), time.monotonic()
    done = 0.0

    def report(activity: str) -> None:
        progress(f"checking {implementation.name}: {activity}", done)

    def on_law(law: Law) -> None:
        nonlocal done
        done = laws.index(law) / len(laws)
        report(law.name if candidate.calls else "loading and compiling")

    try:
        found = [v for v in examination.violations(on_law) if not is_advice(v.case.law, implementation)]
        described, explainer = {}, Explainer(candidate, entry["decides"])
        for violation in found:
            report(f"shrinking the failure of {violation.case.law.name}")
            described[violation.case.law.name] = (
                explainer(violation) if explain else explained(candidate, violation, 0, confirm=False)
            )
        entry["laws"] = [
            law_row(law, implementation, examination.tallies[law.name], described.get(law.name)) for law in laws
        ]
        if explain and entry["decides"] and any(violation.manner == "wrong" for violation in found):
            entry |= diagnosed(candidate, seed, any(violation.manner == "hang" for violation in found), report)
    except UsageError as error:
        entry |= {"verdict": "error", "reason": str(error)}
        return
    entry["seconds"] = time.monotonic() - started
    cases = {name: tally.cases for name, tally in examination.tallies.items()}
    if found:
        entry["verdict"] = "failed"
    elif reason := shortfall(candidate.method, cases, examination.stopped):
        entry |= {"verdict": "error", "reason": reason}


def shortfall(method: Method, cases: Mapping[str, int], stopped: str) -> str:
    """Say why a check that found no failure is still no pass, from the number of cases that each law tried."""
    if stopped:
        return f"too little could be checked: {stopped}, which is waived"
    if not any(cases[law.name] for law in method.own_laws):
        return "nothing could be checked: its limits and waivers leave no input"
    return ""


def diagnosed(candidate: Candidate, seed: int, hangs: bool, report: Callable[[str], None]) -> Json:
    """Return what an entry says after wrong numbers: their constant factor, and the claim that they would meet."""
    found: Json = {"constant_factor": constant_factor(candidate, seed)}
    if not hangs:
        met = class_met(candidate, seed, lambda accuracy: report(f"trying {accuracy.flags or 'exact'}"))
        found["would_meet"] = None if met is None else {**asdict(met), "flags": met.flags}
    return found


def law_row(law: Law, implementation: Implementation, tally: Tally, failure: Json | None) -> Json:
    status, reason, left_out = "held", "", tally.left_out
    if law.name in implementation.waive:
        status, reason = "waived", implementation.waive[law.name]
    elif failure:
        status, reason = "failed", failure["summary"]
        failure["elsewhere"] = {kind: m.summary for kind, m in tally.mishaps.items() if kind != failure["kind"]}
    elif tally.violation:
        status = "advice"
        reason = "no ValueError for " + "; ".join(
            kind + f" ({mishap.manner})" * (mishap.manner not in ("accepted", "finite", "shape"))
            for kind, mishap in tally.mishaps.items()
        )
    elif tally.not_run:
        status, reason, left_out = "not run", tally.not_run, {}
    return {
        "law": law.name,
        "statement": law.statement,
        "status": status,
        "reason": reason,
        "cases": tally.cases,
        "refused": dict(tally.refused),
        "left_out": left_out,
        "failure": failure,
    }


def is_advice(law: Law, implementation: Implementation) -> bool:
    return law is generic.rejects_invalid and not implementation.is_ours


def explained(candidate: Candidate, violation: Violation, seconds: float, confirm: bool) -> Json:
    """Describe a violation, after shrinking it for `seconds` and, if asked, seeing it again in a fresh worker."""
    shrunk = shrink(candidate, violation, seconds) if seconds else violation
    recipe = recipe_for(candidate, shrunk, violation, REPRODUCE_SECONDS) if confirm else Recipe(shrunk)
    return failures.describe(candidate.method, recipe, violation.case.args)


class Explainer:
    """Explains one implementation's violations in turn, within the time that they share."""

    def __init__(self, candidate: Candidate, decides: bool = True) -> None:
        self._candidate, self._spent = candidate, 0.0
        self._seconds = FIRST_SHRINK_SECONDS if decides else LATER_SHRINK_SECONDS

    def __call__(self, violation: Violation) -> Json:
        started = time.monotonic()
        failure = explained(self._candidate, violation, self._seconds, confirm=self._spent < CONFIRMING_SECONDS)
        self._seconds, self._spent = LATER_SHRINK_SECONDS, self._spent + time.monotonic() - started
        return failure
