"""The Python interface to studies. `molgauge reproduce` is a thin wrapper round it."""

import math
import os
import shlex
import sys
from collections.abc import Sequence
from numbers import Integral, Real
from pathlib import Path

import cloudpickle

from molgauge.catalog import studies as catalog
from molgauge.declare import defaults
from molgauge.declare.errors import UsageError, unknown
from molgauge.declare.project import Project
from molgauge.declare.record import Json, Record
from molgauge.declare.study import SCALES, Study
from molgauge.engine import studies as engine
from molgauge.report.progress import shown

Place = str | os.PathLike[str]

CHECKPOINTS = Path(".molgauge", "checkpoints")


def reproduce(
    *studies: str | Study,
    scale: str = "quick",
    seed: int | None = None,
    data: Place | None = None,
    budget: float | None = None,
    out: Place | None = None,
    checkpoints: Place = CHECKPOINTS,
    progress: bool = False,
) -> Record:
    """Run each study, or else every declared one, and judge its claims.

    A study is a declared name, "file.py:name", "package.module:name" or a `Study`. Without a `seed`, each uses its
    authors'. `data` defaults to the folder that MOLGAUGE_DATA names. `budget` is the processor time, in seconds, that
    each study may plan for. `out` gets the report. An interrupted run resumes from the folder `checkpoints`.
    """
    if scale not in SCALES:
        raise unknown("scale", str(scale), SCALES)
    if seed is not None and not (isinstance(seed, Integral) and seed >= 0):
        raise UsageError(f"the seed must be a whole number from 0 up, not {seed!r}")
    if budget is not None and not (isinstance(budget, Real) and 0 < float(budget) < math.inf):
        raise UsageError(f"the budget must be a number of seconds above 0, not {budget!r}")
    settings: Json = {"scale": scale, "seed": None if seed is None else int(seed), "data": data_folder(data)}
    if budget is not None:
        settings["budget"] = int(budget) if budget == int(budget) else float(budget)
    project = Project.around(Path.cwd())
    declared = catalog.studies(project)
    targets = _targets(studies or list(declared), declared)
    settings["command"] = _command(targets, settings)
    if out is not None:
        require_room(Path(out))
    with shown(progress) as report:
        record = engine.reproduce(targets, settings, Path(checkpoints), report, project.studies)
    if out is not None:
        report_or_rescue(record, Path(out))
    return record


def require_room(out: Path) -> None:
    """Refuse a folder that cannot take the report before the run, not after it."""
    from molgauge.report.pages import require_replaceable

    require_replaceable(out)


def report_or_rescue(record: Record, out: Path) -> None:
    """Write the report. If that fails, save the record elsewhere, so that a long run is not lost with it."""
    from molgauge.report.pages import stored, write_report

    try:
        kept = write_report([record], out)
    except BaseException:
        record.save(rescued := stored.unused(defaults.RESCUED_RECORD))
        print(f"The record is saved in {rescued}", file=sys.stderr)
        raise
    if kept:
        print(f"The record of the report that was there is kept as {kept}", file=sys.stderr)


def data_folder(given: Place | None) -> str | None:
    folder = given or os.environ.get("MOLGAUGE_DATA")
    if not folder:
        return None
    path = Path(folder).expanduser()
    if given and not path.is_dir():
        raise UsageError(f"there is no data folder {path}")
    # A stale variable must not stop a study that needs no data. One that does says what it lacks.
    return str(path.resolve()) if path.is_dir() else None


def _targets(studies: Sequence[str | Study], declared: dict[str, str]) -> dict[str, str | bytes]:
    """Map what each study was called to what a worker can load."""
    targets: dict[str, str | bytes] = {}
    for position, study in enumerate(studies, 1):
        if isinstance(study, Study):
            targets[f"{study.name} ({position})" if study.name in targets else study.name] = _pickled(study)
        elif not isinstance(study, str):
            raise UsageError(f"a study is a name or a molgauge.Study, not {study!r}")
        elif ":" in study or study in declared:
            targets[study] = declared.get(study, study)
        elif study.endswith(".py"):
            raise UsageError(f"name the study in the file as well, as in {study}:NAME")
        else:
            raise unknown("study", study, [*declared, "FILE.py:NAME", "MODULE:NAME"])
    return targets


def _pickled(study: Study) -> bytes:
    try:
        return cloudpickle.dumps(study)
    except Exception as error:
        raise UsageError(
            f"{study.name} cannot be sent to a worker ({error}). Put it in a file, and name FILE.py:NAME"
        ) from None


def _command(targets: dict[str, str | bytes], settings: Json) -> str:
    """Return what repeats the run: a command, or a call if a study exists only in memory."""
    options = {name: value for name, value in settings.items() if value is not None}
    if all(isinstance(target, str) for target in targets.values()):
        flags = [str(word) for name, value in options.items() for word in (f"--{name}", value)]
        return shlex.join(["molgauge", "reproduce", *targets, *flags])
    studies = [repr(label) if isinstance(target, str) else f"<{label}>" for label, target in targets.items()]
    return f"molgauge.reproduce({', '.join([*studies, *(f'{name}={value!r}' for name, value in options.items())])})"
