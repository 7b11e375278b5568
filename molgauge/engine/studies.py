"""`reproduce`: runs each study in a worker of its own, and gathers the record."""

import json
import math
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from molgauge.declare import routines
from molgauge.declare.errors import UsageError
from molgauge.declare.project import Entry
from molgauge.declare.record import Json, Record
from molgauge.declare.study import Scale
from molgauge.engine.records import Progress, part_of, provenance
from molgauge.engine.revisions.isolation import Revision
from molgauge.engine.signature import Contract
from molgauge.engine.worker import Mishap, Worker

ANSWER, PROGRESS = "answer.json", "progress.json"  # in a worker's mailbox
PROGRESS_SECONDS = 0.2
IMPORT_SECONDS = 600.0
PACKAGES = ("numpy", "scipy", "numba", "pandas")
NO_ARGUMENTS = Contract({}, {})


@dataclass(frozen=True)
class Order:
    """All that a worker is told."""

    target: str | bytes  # "file.py:name", "package.module:name", or a pickled study
    root: str
    scale: Scale
    seed: int | None
    data: Path | None
    command: str
    checkpoints: Path
    mailbox: Path
    started: float
    budget: float | None


def reproduce(
    targets: Mapping[str, str | bytes],
    settings: Json,
    checkpoints: Path,
    progress: Progress,
    declared: Mapping[str, Entry],
    revision: Revision | None = None,
) -> Record:
    """Load every study before running any, so that a wrong name does not come to light after an hour.

    `declared` has the entries of those that a project declares. With a `revision`, all of them run its code.
    """
    data = settings["data"] and Path(settings["data"])
    shared = (settings["scale"], settings["seed"], data, settings["command"], checkpoints.absolute())
    with ExitStack() as stack:
        running = []
        for label, target in targets.items():
            mailbox = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="molgauge-")))
            root = revision.project if revision else declared[label].file.parent if label in declared else Path.cwd()
            worker = stack.enter_context(closing(Worker()))
            if revision:
                worker.ask("call", revision.enter, seconds=IMPORT_SECONDS)
            order = Order(target, str(root), *shared, mailbox, time.time(), settings.get("budget"))
            running.append(_Running(label, order, worker))
        for label, study in zip(targets, running, strict=True):
            progress(f"loading {label}", 0)
            with declared[label].blamed() if label in declared else nullcontext():
                study.ask("describe", IMPORT_SECONDS, strict=label in declared or label == targets[label])
        # Taken now, since the code may be edited or committed during a long run.
        origin = provenance([*PACKAGES, *(name for study in running for name in study.entry.pop("packages", ()))])
        for turn, study in enumerate(running):
            share = part_of(progress, turn / len(running), 1 / len(running), f"{study.entry['name']}: ")
            study.conduct(share, settings.get("timeout", math.inf), revision)
    entries = [study.entry for study in running]
    _tell_apart(entries)
    for entry in entries:
        _discard(entry.pop("kept", None))
    return Record("study", {}, settings, [], origin, entries)


class _Running:
    def __init__(self, label: str, order: Order, worker: Worker) -> None:
        self._order, self._worker = order, worker
        self.entry: Json = {
            "name": label,
            "title": label,
            "source": "",
            "status": "done",
            "reason": "",
            "scale": order.scale,
            "seed": order.seed,
            "seeds": [],
            "seconds": 0.0,
            "resumed": 0,
            "file": None,
            "broken_parts": [],
        } | {key: [] for key in ("departures", "claims", "choices", "findings", "data", "tables", "figures")}

    def ask(self, request: str, seconds: float, strict: bool = False) -> None:
        """Add the answer of a function in `study_host` to the entry, or else why there was none."""
        order, function = self._order, f"molgauge.engine.study_host:{request}"
        try:
            self._worker.ask(
                "load", function, request, order.root, {"order": order}, NO_ARGUMENTS, False, seconds=seconds
            )
            self._worker.ask("run", routines.plain, [()], seconds=seconds)
        except Mishap as mishap:
            # An installed name is a right call even if its package is at fault, and must not stop the other studies.
            if mishap.manner == "usage" and strict:
                raise UsageError(mishap.summary) from None
            summary = mishap.summary if mishap.manner == "usage" else f"It {mishap.summary}"
            self.entry |= {"status": "broken", "reason": f"{summary}\n{mishap.detail}".strip()}
        else:
            self.entry |= json.loads((order.mailbox / ANSWER).read_text())

    def conduct(self, progress: Progress, seconds: float, revision: Revision | None) -> None:
        if self.entry["status"] == "done":
            start = time.perf_counter()
            with _relayed(self._order.mailbox / PROGRESS, progress):
                self.ask("conduct", seconds)
            self.entry["seconds"] = self.entry["seconds"] or time.perf_counter() - start
        if revision and self._worker.alive:
            self.entry["proof"] = self._worker.ask("call", revision.proof, seconds=IMPORT_SECONDS)._asdict()
        self._worker.close()


@contextmanager
def _relayed(file: Path, progress: Progress) -> Iterator[None]:
    """Pass on a worker's progress from a thread, since this one is waiting for the answer."""
    over = threading.Event()

    def relay() -> None:
        while not over.wait(PROGRESS_SECONDS):
            with suppress(OSError):
                progress(*(json.loads(file.read_bytes()) if file.exists() else ("running", 0)))

    thread = threading.Thread(target=relay, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def _tell_apart(entries: list[Json]) -> None:
    """Give distinct names, since a report files each study's tables under its name."""
    taken = set()
    for position, entry in enumerate(entries, 1):
        if entry["name"] in taken:
            entry["name"] += f" ({position})"
        taken.add(entry["name"])


def _discard(kept: str | None) -> None:
    """Remove a finished study's results, so that they can never be replayed as a new measurement."""
    if kept is not None:
        with suppress(OSError):
            file = Path(kept)
            file.unlink(missing_ok=True)
            if not any(file.parent.glob("*.npz")):  # which an identical run beside this one would have
                for leftover in file.parent.iterdir():
                    leftover.unlink()
                file.parent.rmdir()
