"""`check`: implementations in, a record of which laws held out."""

import time
from collections.abc import Sequence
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
    for position, (implementation, entry) in enumerate(zip(implementations, entries, strict=True)):
        report = part_of(progress, position / len(entries), 1 / len(entries))
        if entry["verdict"] == "passed":
            with Candidate(method, implementation, settings["timeout"]) as candidate:
                effort = THOROUGH if settings["thorough"] else USUAL
                examine(candidate, entry, settings["seed"], effort, report, explain=True)
    record = new_record("check", method, settings, entries)
    failures.save_each(record, failures_folder)
    return record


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
        found = [v for v in examination.violations(on_law) if not _is_advice(v.case.law, implementation)]
        described, deadline = {}, time.monotonic() + CONFIRMING_SECONDS
        for position, violation in enumerate(found):
            report(f"shrinking the failure of {violation.case.law.name}")
            seconds = LATER_SHRINK_SECONDS if position or not entry["decides"] else FIRST_SHRINK_SECONDS
            confirm = explain and time.monotonic() < deadline
            described[violation.case.law.name] = explained(candidate, violation, seconds * explain, confirm)
        entry["laws"] = [
            law_row(law, implementation, examination.tallies[law.name], described.get(law.name)) for law in laws
        ]
        if explain and entry["decides"] and any(violation.manner == "wrong" for violation in found):
            entry["constant_factor"] = constant_factor(candidate, seed)
            if not any(violation.manner == "hang" for violation in found):
                met = class_met(candidate, seed, lambda accuracy: report(f"trying {accuracy.flags or 'exact'}"))
                entry["would_meet"] = met and {**asdict(met), "flags": met.flags}
    except UsageError as error:
        entry |= {"verdict": "error", "reason": str(error)}
        return
    entry["seconds"] = time.monotonic() - started
    compared = [examination.tallies[law.name].cases for law in candidate.method.own_laws]
    if found:
        entry["verdict"] = "failed"
    elif examination.stopped:
        entry |= {"verdict": "error", "reason": f"too little could be checked: {examination.stopped}, which is waived"}
    elif not any(compared):
        entry |= {"verdict": "error", "reason": "nothing could be checked: its limits and waivers leave no input"}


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


def _is_advice(law: Law, implementation: Implementation) -> bool:
    return law is generic.rejects_invalid and not implementation.is_ours


def explained(candidate: Candidate, violation: Violation, seconds: float, confirm: bool) -> Json:
    """Describe a violation, after shrinking it for `seconds` and, if asked, seeing it again in a fresh worker."""
    shrunk = shrink(candidate, violation, seconds) if seconds else violation
    recipe = recipe_for(candidate, shrunk, violation, REPRODUCE_SECONDS) if confirm else Recipe(shrunk)
    return failures.describe(candidate.method, recipe, violation.case.args)
