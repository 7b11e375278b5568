"""Imports the study that a target names."""

import pickle

from molgauge.declare.errors import UsageError
from molgauge.declare.study import Study
from molgauge.engine.loading import load


def load_study(target: str | bytes, root: str) -> Study:
    """Import `file.py:name` or `package.module:name`, looking first in the folder `root`; or unpickle a study."""
    if isinstance(target, bytes):
        return pickle.loads(target)
    try:
        found = load(target, root)
    except ModuleNotFoundError as error:
        if f"{target.rpartition(':')[0]}.".startswith(f"{error.name}."):  # the one named, and not one that it imports
            raise UsageError(f"there is no module {error.name}") from None
        raise
    if not isinstance(found, Study):
        raise UsageError(f"{target} is {type(found).__name__}, not a molgauge.Study")
    return found
