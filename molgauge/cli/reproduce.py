"""`molgauge reproduce`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import molgauge


def reproduce(
    studies: Annotated[
        list[str] | None,
        Argument(metavar="[STUDY]...", help="A declared name, FILE.py:NAME or MODULE:NAME. Default: all declared."),
    ] = None,
    scale: Annotated[str, Option(metavar="quick|full", help="quick takes at most two minutes a study.")] = "quick",
    seed: Annotated[int | None, Option(metavar="S", help="Default: the authors' own seed, or else 0.")] = None,
    data: Annotated[Path | None, Option(metavar="DIR", help="Where data sets are. Default: MOLGAUGE_DATA.")] = None,
    budget: Annotated[
        float | None,
        Option(metavar="SECONDS", help="Processor time for each study that can fit itself to it. Default: its own."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Write index.html, report.md and record.json here."),
    ] = None,
) -> None:
    """Find out, claim by claim, whether a paper holds.

    A claim that fails is a result, and exits 0; a study that breaks exits 1; if no claim is testable, it exits 2. After
    an interruption, the same command resumes.
    """
    from molgauge.study_api import report_or_rescue, require_room

    # The report is a step of its own here, so that the verdicts are printed even if it fails.
    if out is not None:
        require_room(out)
    record = molgauge.reproduce(*studies or (), scale=scale, seed=seed, data=data, budget=budget, progress=True)
    try:
        if out is not None:
            report_or_rescue(record, out)
            print(f"The report is {out / 'index.html'}", file=sys.stderr)
    finally:
        print(molgauge.summary(record))
    raise Exit(record.exit_status)
