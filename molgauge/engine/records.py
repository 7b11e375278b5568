"""What all records share: provenance, and the entry for one implementation."""

import datetime
import os
import platform
import re
import secrets
import subprocess
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import metadata
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

from molgauge import __version__
from molgauge.declare.devices import gpu_name
from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.method import Method
from molgauge.declare.record import Json, Record, jsonable

PACKAGE = Path(__file__).parents[1]  # in a checkout if git tracks it, and not if it is merely installed inside one

Progress = Callable[[str, float], None]  # what is being done, and the fraction of the work behind


def part_of(progress: Progress, start: float, share: float, heading: str = "") -> Progress:
    """Return the progress of one stretch of the work."""
    return lambda activity, done: progress(heading + activity, start + share * done)


def settled(seed: int | None, timeout: float) -> Json:
    """Return the settings that every run has, with a fresh seed if none was given."""
    if seed is not None and not (isinstance(seed, Integral) and seed >= 0):
        raise UsageError(f"the seed must be a whole number from 0 up, not {seed}")
    if not timeout > 0:
        raise UsageError(f"the timeout must be a positive number of seconds, not {timeout}")
    return {"seed": secrets.randbelow(10**9) if seed is None else seed, "timeout": timeout}


def new_entry(implementation: Implementation, named: bool) -> Json:
    """Start an implementation's entry. A peer decides the exit status only when it was named."""
    missing = implementation.missing
    return {
        "name": implementation.name,
        "accuracy": str(implementation.accuracy),
        "declaration": jsonable(implementation.to_json()),
        "decides": named or (implementation.role != "peer" and not missing),
        "verdict": ("error" if named else "unavailable") if missing else "passed",
        "reason": missing,
        "laws": [],
    }


def new_record(
    kind: Literal["check", "bench", "replay"],
    method: Method,
    settings: Json,
    entries: list[Json],
    files: Json | None = None,
) -> Record:
    peers = [entry["declaration"]["distribution"] for entry in entries]
    on_gpu = any(entry["declaration"].get("device") == "cuda" and entry["laws"] for entry in entries)
    origin = provenance(["numpy", "scipy", "numba", *filter(None, peers), *["numba-cuda"] * on_gpu])
    origin |= {"gpu": gpu_name()} if on_gpu else {}
    return Record(kind, described(method), settings, entries, origin, files=files or {})


def described(method: Method) -> Json:
    return {"name": method.name, "parameters": list(method.parameters), "item": method.item, "unit": method.unit}


def provenance(packages: Iterable[str]) -> Json:
    versions: dict[str, Any] = {"molgauge": __version__, "python": platform.python_version()}
    for package in packages:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return {
        "time": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        **_state_of(Path.cwd()),
        "molgauge_checkout": _state_of(PACKAGE) if _git(PACKAGE, "ls-files", "__init__.py") else None,
        "versions": versions,
        "system": platform.platform(),
        "processor": _processor(),
        "cores": os.cpu_count(),
    }


def _state_of(folder: Path) -> Json:
    """Return the commit of the repository around a folder, and whether a tracked file differs from it."""
    commit = _git(folder, "rev-parse", "HEAD")
    changes = commit and _git(folder, "status", "--porcelain", "--untracked-files=no")
    return {"commit": commit, "dirty": None if changes is None else bool(changes)}


def _git(folder: Path, *arguments: str) -> str | None:
    with suppress(OSError, subprocess.SubprocessError):
        command = ["git", "--no-optional-locks", "-C", str(folder), *arguments]
        return (
            subprocess.run(command, capture_output=True, check=True, timeout=5).stdout.decode(errors="replace").strip()
        )
    return None


def _processor() -> str:
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return found[1]
    return platform.processor() or platform.machine()
