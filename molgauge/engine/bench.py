"""`bench`: implementations in, a record of their times, errors and memory out."""

import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import psutil

from molgauge.declare.arguments import Args
from molgauge.declare.devices import BASELINES
from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.inputs import Tag
from molgauge.declare.method import Method
from molgauge.declare.record import Json, Record
from molgauge.engine import failures
from molgauge.engine.candidate import Candidate
from molgauge.engine.cases import Case, RefusedError, Violation, attempt
from molgauge.engine.check import LATER_SHRINK_SECONDS, examine, explained, law_row
from molgauge.engine.examination import BRIEF, SMALL_ONLY, Tally
from molgauge.engine.records import Progress, new_entry, new_record, part_of
from molgauge.engine.timing import Lane, race
from molgauge.engine.worker import usable_cores

# Seconds for one call, beyond which an implementation that was not named is left out.
PATIENCE = {"plain": 0.5, "peer": 2.5}
BASELINE_PATIENCE = 2.5  # for one that a GPU's speed-up is measured against


def bench(
    method: Method,
    implementations: Sequence[Implementation],
    named: Collection[str],
    inputs: Mapping[str, Args],
    settings: Json,
    failures_folder: Path,
    progress: Progress,
    files: Json | None = None,
) -> Record:
    cores = idlest_cores(settings["threads"])
    entries: list[Json] = [new_entry(each, each.name in named) | {"timings": []} for each in implementations]
    with ExitStack() as workers:
        runners = []
        for position, (implementation, entry) in enumerate(zip(implementations, entries, strict=True)):
            if entry["verdict"] == "passed":
                candidate = workers.enter_context(Candidate(method, implementation, settings["timeout"], cores))
                report = part_of(progress, position / 2 / len(entries), 0.5 / len(entries))
                bystander = implementation.role == "plain" and implementation.name not in named
                examine(candidate, entry, settings["seed"], SMALL_ONLY if bystander else BRIEF, report, explain=False)
                candidate.pause()
                runners += [(candidate, entry)] * (entry["verdict"] != "error")
            if entry["verdict"] == "error" and implementation.name in named:
                raise UsageError(f"{implementation.name}: {entry['reason']}")
        rng = np.random.default_rng(settings["seed"])
        for position, (name, args) in enumerate(sorted(inputs.items(), key=lambda item: method.size(*item[1]))):
            size = method.size(*args)
            report = part_of(progress, 0.5 + position / 2 / len(inputs), 0.5 / len(inputs), f"timing {name}: ")
            report("finding the true answer", 0.0)
            method.truth(*args)
            lanes = [_lane(each, entry, _patience(each, named, runners), size) for each, entry in runners]
            race(lanes, args, rng, report)
            for lane, (_, entry) in zip(lanes, runners, strict=True):
                entry["timings"].append({"input": name, "size": size, "rank": None, "ratio": None} | lane.row())
                if lane.wrong:
                    note_failure(lane, entry, name)
    _rank([entry for _, entry in runners])
    record = new_record("bench", method, settings, entries, files)
    failures.save_each(record, failures_folder)
    return record


def idlest_cores(threads: int) -> list[int]:
    usable = usable_cores()
    if not 1 <= threads <= len(usable):
        raise UsageError(f"threads must be from 1 to {len(usable)}, the cores that can be used here, not {threads}")
    # The idlest, so that two benchmarks keep apart. Among equals the last: the first takes most interrupts.
    load = dict(enumerate(psutil.cpu_percent(interval=0.2, percpu=True)))
    return sorted(sorted(usable, key=lambda core: (load.get(core, 0) // 25, -core))[:threads])


def _patience(candidate: Candidate, named: Collection[str], runners: Sequence[tuple[Candidate, Json]]) -> float:
    its = candidate.implementation
    usual = math.inf if its.name in named else PATIENCE.get(its.role, math.inf)
    on_gpu = any(each.implementation.is_handed_device_arrays for each, _ in runners)
    return max(usual, BASELINE_PATIENCE) if on_gpu and its.name in BASELINES else usual


def _lane(candidate: Candidate, entry: Json, patience: float, size: int) -> Lane:
    lane = Lane(candidate, patience)
    for smaller in entry["timings"]:
        expected = smaller.get("seconds", 0.0) * size / max(smaller["size"], 1)
        if expected > lane.patience:
            lane.stopped = f"a call would take about {expected:.2g} s; name it to time it"
    return lane


def note_failure(lane: Lane, entry: Json, input_name: str) -> None:
    """Make a wrong answer to a timed input one that can be replayed, unless the check already has one like it."""
    entry["verdict"], candidate = "failed", lane.candidate
    case = Case(lane.broken, lane.wrong_on, 0, input_name, Tag(0))
    with suppress(RefusedError):
        hung = lane.mishap if lane.mishap and lane.mishap.manner == "hang" else None  # too dear to see again
        if case.args and (violation := Violation(case, hung, ()) if hung else attempt(candidate, case)):
            law, rows = violation.case.law, entry["laws"]
            position = [row["law"] for row in rows].index(law.name)
            if not rows[position]["failure"]:
                failure = explained(candidate, violation, 0 if hung else LATER_SHRINK_SECONDS, confirm=False)
                rows[position] = law_row(law, candidate.implementation, Tally(rows[position]["cases"] + 1), failure)
    candidate.pause()


def _rank(entries: Sequence[Json]) -> None:
    """Rank, on each input, the implementations that were wrong on none."""
    for entry in entries:
        statuses = {row["status"] for row in entry["timings"]}
        if statuses == {"not timed"} and entry["verdict"] == "passed":
            entry |= {"verdict": "unchecked", "reason": "no input could be timed"}
    right = [entry for entry in entries if all(row["status"] != "wrong" for row in entry["timings"])]
    for rows in zip(*(entry["timings"] for entry in right), strict=True):
        timed = sorted((row for row in rows if row["status"] == "timed"), key=lambda row: row["seconds"])
        for rank, row in enumerate(timed, 1):
            row |= {"rank": rank, "ratio": row["seconds"] / timed[0]["seconds"]}
