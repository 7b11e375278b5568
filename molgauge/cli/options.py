"""The arguments and options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option


def writable(path: Path | None) -> Path | None:
    """Refuse a place that cannot be written before the work, not after it."""
    if path is not None:
        nearest = next(place for place in (path, *path.absolute().parents) if os.path.exists(place))  # noqa: PTH110
        if nearest.is_dir() == (nearest == path):
            raise BadParameter(f"{nearest} is {'a' if nearest == path else 'not a'} folder")
        if not os.access(nearest, os.W_OK):
            raise BadParameter(f"there is no permission to write to {nearest}")
    return path


MethodName = Annotated[str, Argument(metavar="METHOD", help="What is computed, such as sasa.")]
Targets = Annotated[
    list[str] | None,
    Argument(metavar="[TARGET]...", help="FILE.py:NAME, MODULE:NAME or a declared name. Default: all that can run."),
]
Points = Annotated[int | None, Option(metavar="N", help="Claim the accuracy of N even points on each atom.")]
Slices = Annotated[int | None, Option(metavar="N", help="Claim the accuracy of N slices through each atom.")]
Tolerance = Annotated[float | None, Option(metavar="X", help="Claim a mean absolute error of X on realistic input.")]
Float32 = Annotated[bool, Option("--float32", help="Claim single precision.")]
Seed = Annotated[int | None, Option(metavar="S", help="Repeat the inputs of an earlier run. Default: fresh inputs.")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="The limit for one call. A first compile gets more.")]
Threads = Annotated[int, Option(metavar="N", help="The cores and threads that each implementation gets.")]
Jobs = Annotated[int | None, Option(metavar="N", help="The cores to use for the files. Default: all.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Answer the files on this Dask cluster.")]
JsonFile = Annotated[Path | None, Option("--json", metavar="FILE", callback=writable, help="Save the record.")]
JunitFile = Annotated[Path | None, Option("--junit", metavar="FILE", callback=writable, help="Save JUnit XML.")]
