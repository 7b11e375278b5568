"""The arguments and options that several commands share."""

import os
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option
from typer.core import TyperCommand


def writable(path: Path | None) -> Path | None:
    """Refuse a place that cannot be written before the work, not after it."""
    if path is not None:
        nearest = next(place for place in (path, *path.absolute().parents) if os.path.exists(place))  # noqa: PTH110
        if nearest.is_dir() == (nearest == path):
            raise BadParameter(f"{nearest} is {'a' if nearest == path else 'not a'} folder")
        if not os.access(nearest, os.W_OK):
            raise BadParameter(f"there is no permission to write to {nearest}")
    return path


class WithInputs(TyperCommand):
    """A command whose --input takes several paths, as a shell makes of a glob. A target may still follow them."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words: list[str] = []
        for word in args:
            follows_path = words[-2:-1] == ["--input"] or (words and words[-1].startswith("--input="))
            is_path = os.path.lexists(word) or (":" not in word and any(sign in word for sign in "/.*?["))
            words += ["--input", word] if follows_path and is_path and not word.startswith("-") else [word]
        return super().parse_args(ctx, words)


MethodName = Annotated[str, Argument(metavar="METHOD", help="What is computed, such as sasa.")]
Targets = Annotated[
    list[str] | None,
    Argument(
        metavar="[TARGET]...",
        help="FILE.py:NAME, MODULE:NAME, a declared name or a trained model's folder. Default: all that can run.",
    ),
]
Points = Annotated[int | None, Option(metavar="N", help="Claim the accuracy of N even points on each atom.")]
Slices = Annotated[int | None, Option(metavar="N", help="Claim the accuracy of N slices through each atom.")]
Tolerance = Annotated[float | None, Option(metavar="X", help="Claim a mean absolute error of X on realistic input.")]
Float32 = Annotated[bool, Option("--float32", help="Claim single precision.")]
Seed = Annotated[int | None, Option(metavar="S", help="Repeat the inputs of an earlier run. Default: fresh inputs.")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="The limit for one call. A first compile gets more.")]
Threads = Annotated[int, Option(metavar="N", help="The cores and threads that each implementation gets.")]
Inputs = Annotated[list[str] | None, Option("--input", metavar="PATH...", help="Your own files, folders or globs.")]
Jobs = Annotated[int | None, Option(metavar="N", help="The cores to use for the files. Default: all.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Answer the files on this Dask cluster.")]
JsonFile = Annotated[Path | None, Option("--json", metavar="FILE", callback=writable, help="Save the record.")]
JunitFile = Annotated[Path | None, Option("--junit", metavar="FILE", callback=writable, help="Save JUnit XML.")]
