"""The inside of a sweep's worker process: loads the job, and answers batches of files."""

import gc
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from molgauge import __version__
from molgauge.declare.errors import UsageError
from molgauge.engine.sweep import footprint
from molgauge.engine.sweep.outcomes import Job, Outcome, outcome_of

# New objects between collections. At the usual rate, they take a tenth of a worker's start.
WHILE_STARTING, USUALLY = 50_000, gc.get_threshold()[0]


class Order(NamedTuple):
    """All that a worker needs, on this machine or on another."""

    job: bytes
    folder: str
    search_path: list[str]  # where the user's own modules are
    version: str
    seconds: float  # for one file
    seconds_per_byte: float


class Answered(NamedTuple):
    outcomes: dict[int, Outcome]  # by position in the batch. The others are still to do
    used: set[str]


_job: Job
_marker: int


def begin(order: Order, marker: Path) -> None:
    global _job, _marker
    if order.version != __version__:
        raise UsageError(f"a worker has molgauge {__version__}, and this is {order.version}")
    if not Path(order.folder).is_dir():
        raise UsageError(f"a worker has no folder {order.folder}: it must see the files at the same paths")
    os.chdir(order.folder)
    sys.path += [folder for folder in order.search_path if folder not in sys.path]
    gc.set_threshold(WHILE_STARTING)
    _marker = os.open(marker, os.O_WRONLY)
    footprint.watch()
    _job = pickle.loads(order.job)


def answer(names: Sequence[str], seconds: float) -> Answered:
    """Start no file after `seconds`, so that slow files are shared out and a time limit on the batch is one on each."""
    outcomes, deadline = {}, time.monotonic() + seconds
    for position, name in enumerate(names):
        os.pwrite(_marker, bytes([position]), 0)
        outcomes[position] = outcome_of(_job, name, tempfile.gettempdir)  # which is the lane's scratch folder
        if time.monotonic() > deadline:
            break
    if gc.get_threshold()[0] == WHILE_STARTING:
        gc.freeze()
        gc.set_threshold(USUALLY)
    return Answered(outcomes, footprint.gathered(names) | _job.used())
