"""Reads a folder of asv's results."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from molgauge.asv.session import BUILD, REASONS
from molgauge.declare.errors import UsageError
from molgauge.declare.record import Json

INDEX, MACHINE = "benchmarks.json", "machine.json"
FORMAT = 2
SLACK_SECONDS = 5


def results_folder(path: Path) -> Path | None:
    """Return the results that a path stands for: all of them, one machine's, or those of a configuration."""
    if path.is_dir():
        return path if any(any(path.glob(mark)) for mark in (INDEX, MACHINE, f"*/{MACHINE}")) else None
    if not path.name.endswith((".conf.json", ".conf.jsonc")):
        return None
    try:
        from asv import config, util
    except ModuleNotFoundError:
        raise UsageError(f"reading {path} needs asv: pip install asv, or name its results folder") from None
    try:
        return path.parent / str(config.Config.load(str(path)).results_dir)
    except util.UserError as error:
        raise UsageError(str(error)) from None


class Results:
    def __init__(self, folder: Path) -> None:
        self._machines = [folder] if (folder / MACHINE).is_file() else [f.parent for f in folder.glob(f"*/{MACHINE}")]
        top = folder.resolve().parent if folder in self._machines else folder
        # The benchmarks that were declared at the latest run, whether or not it selected them.
        self.declared = set(_document(top / INDEX)) if (top / INDEX).is_file() else set()
        self._reasons: dict[tuple[str, str], list[tuple[float, str]]] = defaultdict(list)
        for line in (top / REASONS).read_bytes().splitlines() if (top / REASONS).is_file() else ():
            with suppress(ValueError):  # a line that an interrupt cut short
                note = json.loads(line)
                self._reasons[note["commit"], note["version"]].append((note["at"], note["reason"]))

    def runs(self) -> Iterator[Json]:
        """Yield what was stored for each commit, on each machine and in each environment."""
        for file in sorted(file for machine in self._machines for file in machine.glob("*.json")):
            if file.name != MACHINE:
                run = _document(file)
                if run.get("version") != FORMAT:
                    raise UsageError(f"{file} is not in version {FORMAT} of asv's format. If it is older: asv update")
                try:
                    rows = {
                        name: dict(zip(run["result_columns"], row, strict=False))
                        for name, row in run["results"].items()
                    }
                    yield {
                        "commit": run["commit_hash"],
                        "date": run["date"] / 1000,
                        "machine": run["params"]["machine"],
                        "environment": run["env_name"],
                        "about": run["params"],
                        "results": {name: self._result(run["commit_hash"], row) for name, row in rows.items()},
                    }
                except (LookupError, TypeError, AttributeError) as error:
                    raise UsageError(f"{file} is damaged: {type(error).__name__}: {error}") from None

    def _result(self, commit: str, row: Json) -> Json:
        value, low, high = ((row.get(key) or [None])[0] for key in ("result", "stats_ci_99_a", "stats_ci_99_b"))
        version, started = row.get("version"), (row.get("started_at") or 0) / 1000
        result = {"version": version, "at": started, "value": None, "low": None, "high": None, "reason": ""}
        if isinstance(value, int | float) and not math.isnan(value):
            return result | {"status": "measured", "value": value, "low": low, "high": high}
        # Other days and machines left reasons too, so go by the time. asv gives no duration if the build failed.
        if (duration := row.get("duration")) is None:
            subject, first, last = BUILD, started - SLACK_SECONDS, started + SLACK_SECONDS
        else:
            subject, first, last = str(version), started - 0.001, started + duration + SLACK_SECONDS
        reasons = (reason for at, reason in self._reasons.get((commit, subject), ()) if first <= at <= last)
        return result | {"status": "failed" if value is None else "skipped", "reason": next(reasons, "")}


def _document(file: Path) -> Any:
    try:
        document = json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        raise UsageError(f"{file} cannot be read as asv's results: {error}") from None
    if not isinstance(document, dict):
        raise UsageError(f"{file} cannot be read as asv's results: it holds no JSON object")
    return document
