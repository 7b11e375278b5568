"""`replay`: repeats the failures of a stored record, each in a fresh worker."""

from dataclasses import replace
from pathlib import Path

from molgauge.declare.config import declared_implementations
from molgauge.declare.errors import OutsideLimitsError, UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.method import Method
from molgauge.declare.project import Project
from molgauge.declare.record import Json, Record, reading_stored
from molgauge.engine import failures
from molgauge.engine.candidate import Candidate, Request
from molgauge.engine.cases import Case, RefusedError
from molgauge.engine.check import law_row
from molgauge.engine.examination import Tally
from molgauge.engine.recipes import Recipe, repeat
from molgauge.engine.records import Progress, new_entry, new_record

INTERMITTENT_SECONDS = 20.0
USUAL_SECONDS = 0.5  # a failure that came at once may still have come by chance


def replay(
    method: Method,
    stored: Record,
    instead: Implementation | None,
    timeout: float,
    progress: Progress,
) -> Record:
    """Run each stored failure against its implementation as it is now, or against `instead`."""
    with reading_stored():
        old_failures = [
            (Implementation.from_json(old["declaration"]), [failures.restore(method, row) for row in failed])
            for old in stored.implementations
            if (failed := [row for row in old["laws"] if row["failure"]])
        ]
        for declared, _ in old_failures:
            method.validate(declared)
    if not old_failures:
        raise UsageError("this record holds no failure to replay")
    entries = []
    for declared, recipes in old_failures:
        implementation = _implementation(_as_declared_now(method, declared), instead)
        entry = new_entry(implementation, named=True)
        if entry["reason"]:
            raise UsageError(f"{implementation.name} is {entry['reason']}")
        with Candidate(method, implementation, timeout) as candidate:
            for position, (case, prelude, intermittent) in enumerate(recipes):
                progress(f"replaying {case.law.name} on {implementation.name}", position / len(recipes))
                entry["laws"].append(_again(candidate, case, prelude, intermittent))
        statuses = {row["status"] for row in entry["laws"]}
        entry["verdict"] = "failed" if "failed" in statuses else "passed" if "held" in statuses else "unchecked"
        entries.append(entry)
    return new_record("replay", method, {"timeout": timeout}, entries)


def _as_declared_now(method: Method, stored: Implementation) -> Implementation:
    """Follow a declaration that has changed since, as when the fix was to its options or its unit."""
    if not Path(stored.root).is_dir():
        stored = replace(stored, root=str(Path.cwd()))
    if stored.declared_in:
        found = declared_implementations(Project.around(Path(stored.root)), method)
        return next((each for each in found if each.name == stored.name), stored)
    built_in = (each for each in method.implementations if each.name == stored.name and stored.role != "user")
    return replace(stored, target=next(built_in, stored).target)


def _implementation(stored: Implementation, instead: Implementation | None) -> Implementation:
    if instead:
        # A bare function takes the failed one's place, claim and all; a declaration speaks for itself.
        bare = instead == Implementation(instead.name, instead.target)
        if not bare:
            return instead
        options = {} if stored.command else stored.options  # a program's options are words of its own
        return replace(stored, name=instead.name, target=instead.target, root=instead.root, command=(), options=options)
    if not (stored.target or stored.command):
        raise UsageError(
            f"{stored.name} had a function or options that a record cannot hold: name a target to replay on"
        )
    return stored


def _again(candidate: Candidate, case: Case, prelude: tuple[Request, ...], intermittent: bool) -> Json:
    tally, failure = Tally(), None
    try:
        found, tally.cases = repeat(candidate, case, prelude, INTERMITTENT_SECONDS if intermittent else USUAL_SECONDS)
        if found:
            case, failure = (
                found.case,
                failures.describe(candidate.method, Recipe(found, prelude, tally.cases > 1, confirmed=True)),
            )
    except RefusedError:
        tally.cases, tally.refused[case.kind] = 1, 1
    except OutsideLimitsError as error:
        tally.not_run = f"the input is {error}"
    return law_row(case.law, candidate.implementation, tally, failure)
