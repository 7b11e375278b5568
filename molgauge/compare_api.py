"""The Python interface to comparisons. `molgauge compare` is a thin wrapper round it."""

import math
import os
from collections.abc import Sequence
from numbers import Real
from pathlib import Path

from molgauge import catalog
from molgauge.declare import defaults
from molgauge.declare.errors import UsageError
from molgauge.declare.record import Record
from molgauge.engine import compare as engine
from molgauge.engine.records import settled
from molgauge.report.progress import shown
from molgauge.study_api import data_folder


def compare(
    base: str,
    head: str | None = None,
    *,
    threshold: float = defaults.THRESHOLD,
    only: Sequence[str] = (),
    accept: Sequence[str] = (),
    require: Sequence[str] = (),
    budget: float = defaults.BUDGET,
    threads: int = 1,
    seed: int = 0,
    timeout: float = defaults.TIMEOUT,
    failures: str | os.PathLike[str] = defaults.FAILURES,
    progress: bool = False,
) -> Record:
    """Find what got slower, wrong or less accurate between two revisions of the repository round the current folder.

    `head` defaults to the working tree. `threshold` is in percent, and `budget` in seconds for timing one
    implementation. `only` and `require` name methods, implementations, studies or a device; `accept` names changes.
    """
    for name, value in ("threshold", threshold), ("budget", budget):
        if not (isinstance(value, Real) and 0 < float(value) < math.inf):
            raise UsageError(f"the {name} must be a positive number, not {value!r}")
    names = {"only": only, "accept": accept, "require": require}
    settings = settled(seed, timeout) | {"threshold": threshold, "budget": budget, "threads": threads}
    settings |= {option: [given] if isinstance(given, str) else list(given) for option, given in names.items()}
    with shown(progress) as report:
        return engine.compare(
            catalog.methods(), base, head, settings | {"data": data_folder(None)}, Path(failures), report
        )
