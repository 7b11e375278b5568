"""The inside of a study's worker. A worker answers with numbers only, so the rest goes back through files."""

import json
import math
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from molgauge.atomic import write_atomically
from molgauge.declare.needs import Package
from molgauge.declare.record import Json, jsonable
from molgauge.engine import fingerprints
from molgauge.engine.checkpoints import Checkpoints
from molgauge.engine.conduct import Conduct, declared
from molgauge.engine.data_read import DataRead
from molgauge.engine.loading_studies import load_study, study_file
from molgauge.engine.studies import ANSWER, PROGRESS, PROGRESS_SECONDS, Order

_study = cache(load_study)  # so that the one described is the one that runs


def describe(order: Order) -> int:
    study = _study(order.target, order.root)
    packages = [need.name for need in study.all_needs if isinstance(need, Package)]
    file = study_file(order.target, order.root)
    hashed = file and {"name": file.name, "sha256": fingerprints.sha256(file)}
    return _answer(order, declared(study, order.seed) | {"packages": packages, "file": hashed})


def conduct(order: Order) -> int:
    study = _study(order.target, order.root)
    seed = study.seed_for(order.seed)
    # The folder is named for the question, so that a changed study replaces its stale checkpoints and leaves no litter.
    question = (order.target if isinstance(order.target, str) else study.name, order.scale, seed, str(order.data))
    folder = order.checkpoints / fingerprints.digest(question)[:16]
    lacks = [need.missing(order.data) for need in study.all_needs]
    stamp = order.data and fingerprints.folder_stamp(order.data)
    inputs = fingerprints.digest((order.target, lacks, stamp, order.budget))
    checkpoints, read = Checkpoints(folder, inputs, order.started), DataRead(order.data, study.all_needs)
    # A finished study is kept only for the sake of this same command, should a later study in it be interrupted.
    finished = f"finished {order.command}"
    if (results := checkpoints.load(finished, None)) is not None:
        results["resumed"] = 1
    else:
        progress, store = _Reporter(order.mailbox / PROGRESS), _NotingData(checkpoints, read)
        results = Conduct(study, order.scale, seed, order.data, progress, store, order.budget).results()
        results = jsonable(results | {"data": read.hashes()})
        checkpoints.clear()
        if "seconds" in results:  # the experiment ran
            checkpoints.save(finished, results)
    return _answer(order, results | {"kept": str(checkpoints.file(finished))})


def _answer(order: Order, answer: Json) -> int:
    (order.mailbox / ANSWER).write_text(json.dumps(jsonable(answer)))
    return 0


@dataclass(frozen=True)
class _NotingData:
    """Keeps with each checkpoint the files read so far, which a resumed run might never open."""

    checkpoints: Checkpoints
    read: DataRead

    def save(self, name: str, value: Any) -> None:
        self.checkpoints.save(name, (value, sorted(self.read.opened)))

    def load(self, name: str, default: Any) -> Any:
        value, opened = self.checkpoints.load(name, (default, []))
        self.read.opened.update(opened)
        return value

    def folder(self, name: str) -> Path | None:
        return self.checkpoints.folder(name)


class _Reporter:
    def __init__(self, file: Path) -> None:
        self._file, self._last = file, -math.inf

    def __call__(self, activity: str, done: float) -> None:
        if time.monotonic() - self._last >= PROGRESS_SECONDS / 10:  # it may be called from an inner loop
            self._last = time.monotonic()
            write_atomically(self._file, json.dumps([str(activity), min(1.0, max(0.0, float(done)))]))
