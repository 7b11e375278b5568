"""From a user's file to the atoms that are measured, whole and with their elements."""

import os
from pathlib import Path

from molgauge.formats.structure import Structure
from molgauge.tools.atoms.frames import Source, batches


def read_atoms(path: str | os.PathLike[str], **choice: bool | str) -> Structure:
    """Return the polymer's heavy atoms, in the first model and alternate location. `choice` is as for `run`."""
    batch = next(each for each in batches(Path(path), Source(**choice)) if not isinstance(each, str))  # type: ignore[arg-type]
    return batch.atoms.updated(xyz=batch.frames[0])
