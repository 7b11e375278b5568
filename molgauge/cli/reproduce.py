"""`molgauge reproduce`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import molgauge
from molgauge.cli.options import writable
from molgauge.declare import defaults


def _writable_folder(folder: Path | None) -> Path | None:
    writable(folder and folder / "record.json")
    return folder


def reproduce(
    studies: Annotated[
        list[str] | None,
        Argument(metavar="[STUDY]...", help="A declared name, FILE.py:NAME or MODULE:NAME. Default: all declared."),
    ] = None,
    scale: Annotated[str, Option(metavar="quick|full", help="quick takes at most two minutes a study.")] = "quick",
    seed: Annotated[int | None, Option(metavar="S", help="Default: the authors' own seed, or else 0.")] = None,
    data: Annotated[Path | None, Option(metavar="DIR", help="Where data sets are. Default: MOLGAUGE_DATA.")] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", callback=_writable_folder, help="Write index.html, report.md and record.json here."),
    ] = None,
) -> None:
    """Find out, claim by claim, whether a paper holds.

    A claim that fails is a result, and exits 0; a study that breaks exits 1. After an interruption, the same command
    resumes.
    """
    record = molgauge.reproduce(*studies or (), scale=scale, seed=seed, data=data, progress=True)
    try:
        if out is not None:
            molgauge.write_report([record], out)
            print(f"The report is {out / 'index.html'}", file=sys.stderr)
    except BaseException:  # a long run is not lost with its report
        record.save(defaults.RESCUED_RECORD)
        print(f"The record is saved in {defaults.RESCUED_RECORD}", file=sys.stderr)
        raise
    finally:
        print(molgauge.summary(record))
    raise Exit(record.exit_status)
