"""Imports the study that a target names."""

import pickle
import sys
from pathlib import Path

from molgauge.declare.blame import wrong_keyword
from molgauge.declare.claim import Claim
from molgauge.declare.errors import UsageError
from molgauge.declare.exhibits import Table
from molgauge.declare.loading import find
from molgauge.declare.needs import DataSet, Package
from molgauge.declare.study import Study


def load_study(target: str | bytes, root: str) -> Study:
    """Import `file.py:name` or `package.module:name`, looking first in the folder `root`; or unpickle a study."""
    if isinstance(target, bytes):
        return pickle.loads(target)
    try:
        found = find(target, root, "study", lambda value: isinstance(value, Study))
    except TypeError as error:
        if refusal := wrong_keyword(error, (Study, Claim, Table, DataSet, Package)):
            raise UsageError(f"in {target}, {refusal}") from None
        raise
    if not isinstance(found, Study):
        raise UsageError(f"{target} is {type(found).__name__}, not a molgauge.Study")
    return found


def study_file(target: str | bytes, root: str) -> Path | None:
    """Return the file that a loaded study is named in, unless it came with molgauge or exists only in memory."""
    if isinstance(target, bytes):
        return None
    place = target.rpartition(":")[0]
    if place.endswith(".py") or "/" in place:
        return Path(root, Path(place).expanduser())
    file = None if place.startswith("molgauge.") else getattr(sys.modules.get(place), "__file__", None)
    return Path(file) if file and Path(file).is_file() else None
