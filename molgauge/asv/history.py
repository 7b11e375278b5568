"""asv's results in; for each machine and environment, a record of every number and of the commits where it changed."""

import datetime
import math
import re
from collections import defaultdict
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from molgauge.asv.results import Results
from molgauge.asv.tracked import Tracked
from molgauge.declare.errors import UsageError
from molgauge.declare.record import Json, Record, jsonable
from molgauge.engine.revisions.git import git

# The least factor that counts as a change. Errors repeat exactly on one machine, and the others do not.
FACTORS = {"ratio": 1.1, "time": 1.1, "memory": 1.1, "error": 1.001, "cell": 1.001}
NO_RESULT = {"value": None, "low": None, "high": None}


def histories(folder: Path) -> list[Record]:
    results = Results(folder)
    by_place: dict[tuple[str, str], list[Json]] = defaultdict(list)
    for run in results.runs():
        if any(Tracked.from_version(result["version"]) for result in run["results"].values()):
            by_place[run["machine"], run["environment"]].append(run)
    if not by_place:
        raise UsageError(f"{folder} holds no results of molgauge's suites. To make some: asv run")
    return [_history(_in_order(runs, folder), results.declared) for runs in by_place.values()]


def _in_order(runs: list[Json], folder: Path) -> list[Json]:
    """Give each commit its subject, and sort by ancestry if git knows them all, since dates tie and are rebased."""
    subjects: dict[str, str] = {}
    hashes = [run["commit"] for run in runs if re.fullmatch("[0-9a-f]+", run["commit"])]
    with suppress(UsageError):  # the results are not kept in the repository
        log = git(folder, "log", "--ignore-missing", "--date-order", "--reverse", "--format=%H %s", *hashes, "--")
        subjects = dict(line.partition(" ")[::2] for line in log.split("\n"))
    places = {commit: place for place, commit in enumerate(subjects)}
    known = all(run["commit"] in places for run in runs)
    ordered = sorted(runs, key=lambda run: places[run["commit"]] if known else run["date"])
    return [run | {"subject": subjects.get(run["commit"], "")} for run in ordered]


def _history(runs: list[Json], declared: set[str]) -> Record:
    # The latest description of each is the one that holds.
    described = {name: Tracked.from_version(each["version"]) for run in runs for name, each in run["results"].items()}
    implementations: dict[tuple[str, str], list[Json]] = defaultdict(list)
    studies: dict[str, list[Json]] = defaultdict(list)
    for name in sorted(described, key=_naturally):
        if tracked := described[name]:
            gone = bool(declared) and name not in declared
            series = {key: getattr(tracked, key) for key in ("quantity", "case", "unit")}
            series |= {"benchmark": name, "points": _points(name, runs, FACTORS[tracked.quantity], gone)}
            if tracked.quantity == "cell":
                studies[tracked.owner].append(series | {"table": tracked.subject, "column": tracked.column})
            else:
                implementations[tracked.owner, tracked.subject].append(series | {"column": tracked.column})
    settings = {
        "machine": runs[-1]["machine"],
        "environment": runs[-1]["environment"],
        "commits": [{"commit": run["commit"], "date": _when(run["date"]), "subject": run["subject"]} for run in runs],
        "factors": FACTORS,
        "other_benchmarks": sorted(name for name, tracked in described.items() if not tracked),
    }
    about = runs[-1]["about"]
    provenance = {
        "time": _when(max(result["at"] for run in runs for result in run["results"].values())),
        "versions": {"python": about.get("python", "")},
        "system": about.get("os", ""),
        "processor": about.get("cpu", ""),
        "cores": int(cores) if (cores := str(about.get("num_cpu"))).isdecimal() else None,
    }
    entries = [{"name": name, "method": method, "series": each} for (method, name), each in implementations.items()]
    tables = [{"name": name, "series": each} for name, each in studies.items()]
    return Record("history", {}, jsonable(settings), jsonable(entries), provenance, jsonable(tables))


def _points(name: str, runs: list[Json], factor: float, gone: bool) -> list[Json]:
    """Return the number at each commit, with how it changed there."""
    last = max(position for position, run in enumerate(runs) if name in run["results"])
    points, status = list[Json](), ""
    level: Json = {}  # the result at the last change, so that a slow drift is seen in the end
    for position, run in enumerate(runs):
        absent = {"status": "skipped", "reason": "it is no longer declared"} if gone and position > last else {}
        result: Json = run["results"].get(name) or NO_RESULT | {"status": "not run", "reason": ""} | absent
        change = _change(level, status, result, factor)
        point = {key: result[key] for key in ("status", "value", "low", "high", "reason")}
        before = level.get("value") if change else None
        points.append(point | {"commit": run["commit"], "change": change, "before": before})
        if change in ("better", "worse"):
            _backdate(points, factor)
        if result["status"] == "measured" and (change or not level):
            level = result
        status = status if result["status"] == "not run" else result["status"]
    return points


def _backdate(points: list[Json], factor: float) -> None:
    """Noise can hide a change until a later commit. Move the latest one back to where its new values began."""
    for later, earlier in pairwise(reversed(points)):
        if earlier["status"] != "measured" or earlier["change"]:
            return
        old, new = (later["before"], earlier["value"])[:: 1 if later["change"] == "worse" else -1]
        if not new > factor * old:
            return
        earlier.update(change=later["change"], before=later["before"])
        later.update(change="", before=None)


def _change(level: Json, status: str, result: Json, factor: float) -> str:
    if result["status"] == "failed":
        return "failed" * (status != "failed")
    if result["status"] != "measured":
        return "stopped" * (result["status"] == "skipped" and status == "measured")
    if level and level["version"] != result["version"]:
        return "redefined"
    if level and _exceeds(result, level, factor):
        return "worse"
    if level and _exceeds(level, result, factor):
        return "better"
    return "resumed" * (status == "failed" or (status == "skipped" and bool(level)))


def _exceeds(larger: Json, smaller: Json, factor: float) -> bool:
    """Where there are samples, their intervals must also be apart."""
    low = math.inf if larger["low"] is None else larger["low"]
    high = -math.inf if smaller["high"] is None else smaller["high"]
    return bool(larger["value"] > factor * smaller["value"] and low > high)


def _naturally(name: str) -> list[str | int]:
    return [int(part) if position % 2 else part for position, part in enumerate(re.split("([0-9]+)", name))]


def _when(seconds: float) -> str:
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC).isoformat(timespec="seconds")
