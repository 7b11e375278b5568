"""`check --input`: a sweep of people's own files, beside the generated inputs or in their place."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from molgauge.declare import defaults
from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.method import Method
from molgauge.declare.record import Json, Record
from molgauge.engine import failures
from molgauge.engine.account import Account
from molgauge.engine.auditing import Auditing
from molgauge.engine.candidate import OUR_COMPILE_SECONDS, Candidate
from molgauge.engine.check import examine_each
from molgauge.engine.copying import pickled
from molgauge.engine.fingerprints import digest
from molgauge.engine.reading import Files
from molgauge.engine.records import Progress, new_entry, new_record, part_of
from molgauge.engine.stand_in import StandIn
from molgauge.engine.sweep.journal import Journal
from molgauge.engine.sweep.sweeping import Where, swept

TOO_SLOW = "plain code is slow, so name it to check it on files"


@dataclass(frozen=True)
class Sweep:
    files: Files
    where: Where
    only: bool  # whether the generated inputs are left out
    is_declared: bool  # whether the method has a name that a worker can find. If not, a journal cannot see it change
    say: Callable[[str], None]


def check_files(
    method: Method,
    implementations: Sequence[Implementation],
    named: bool,
    settings: Json,
    sweep: Sweep,
    failures_folder: Path,
    progress: Progress,
) -> Record:
    entries = [new_entry(implementation, named) for implementation in implementations]
    timeout = settings["timeout"]
    accounts = [
        Account(StandIn(method, implementation, timeout), entry)
        for implementation, entry in zip(implementations, entries, strict=True)
        if _takes_part(method, implementation, entry, named, sweep.only, timeout)
    ]
    share = 1.0 if sweep.only else len(sweep.files.sources) / (len(sweep.files.sources) + 50)
    with _journal(method, accounts, timeout, sweep) as journal:
        if accounts:
            _sweep(method, accounts, timeout, sweep, journal, part_of(progress, 0, share, "checking "))
        if not sweep.only:
            examine_each(method, implementations, entries, settings, part_of(progress, share, 1 - share))
        for account in accounts:
            progress(f"looking into {account.entry['name']}'s worst files", 1.0)
            with Candidate(method, account.stand_in.implementation, timeout) as candidate:
                account.settle(candidate)
    record = new_record("check", method, settings, entries, sweep.files.to_json() | {"only": sweep.only})
    failures.save_each(record, failures_folder)
    return record


def _takes_part(
    method: Method, implementation: Implementation, entry: Json, named: bool, only: bool, timeout: float
) -> bool:
    if entry["verdict"] != "passed":
        return False
    if implementation.role == "plain" and not named:
        entry |= {"verdict": "unchecked", "reason": TOO_SLOW} if only else {"files_skipped": TOO_SLOW}
        return False
    try:
        with Candidate(method, implementation, timeout) as candidate:
            candidate.start()
    except UsageError as error:
        entry |= {"verdict": "error", "reason": str(error)}
    return bool(entry["verdict"] == "passed")


@contextmanager
def _journal(method: Method, accounts: Sequence[Account], timeout: float, sweep: Sweep) -> Iterator[Journal]:
    identity = "check", method.name, list(method.all_laws), [each.stand_in.identity for each in accounts], timeout
    resumes = sweep.is_declared and len(sweep.files.sources) > 1
    path = defaults.SWEEPS / digest((identity, sweep.files.paths))[:16] if resumes else None
    with Journal(path, identity, sweep.say) as journal:
        journal.depend_on(file for account in accounts for file in account.stand_in.files)
        journal.announce(sweep.files.sources)
        yield journal


def _sweep(
    method: Method, accounts: Sequence[Account], timeout: float, sweep: Sweep, journal: Journal, progress: Progress
) -> None:
    stand_ins, files = [account.stand_in for account in accounts], sweep.files
    assert method.files
    copied = [each.implementation.target for each in stand_ins]
    copied += [] if sweep.is_declared else [method.reference, method.files.arguments]
    job = pickled(Auditing(method, stand_ins), filter(callable, copied))
    # Each implementation has its own limit. This one is for the reading and the true answer.
    seconds, seconds_per_byte = defaults.FILE_LIMIT
    limit = seconds + (2 * len(stand_ins) + 1) * (timeout + OUR_COMPILE_SECONDS), 10 * seconds_per_byte

    def report(activity: str, done: float) -> None:
        failed = max(account.counts["failed"] for account in accounts)
        if len(files.sources) > 1:  # one bad file gets its one line
            progress(activity + f"; {failed:,} failed" * bool(failed), done)

    with closing(swept(job, limit, files.sources, sweep.where, journal, report)) as outcomes:
        for outcome in outcomes:
            if outcome.problem:
                files.note_bad(outcome)
                if len(files.sources) > 1:
                    sweep.say(f"error: {outcome.name}: {outcome.problem}")
                continue
            about = {"file": outcome.name, "size": outcome.facts["size"], "after": outcome.facts["after"]}
            for account, finding in zip(accounts, outcome.facts["findings"], strict=True):
                account.add(about | finding)
    files.require_good(len(files.sources))
