"""`molgauge report`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

OUT = Path("report")
SOURCES = "Saved records, earlier reports' folders, asv's results folder, or asv.conf.json."


def report(
    records: Annotated[list[Path], Argument(metavar="RECORD...", help=SOURCES)],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write it, in place of any report there.")] = OUT,
) -> None:
    """Draw a report from saved records, or from asv's results.

    It is one page that works offline, with the same in Markdown, and each table as CSV and LaTeX. The exit status is 0
    once it is written, whatever the records say.
    """
    from molgauge.asv.history import histories
    from molgauge.asv.results import results_folder
    from molgauge.report.pages import load_records, write_report

    found = [histories(folder) if (folder := results_folder(path)) else load_records(path) for path in records]
    if kept := write_report([record for each in found for record in each], out):
        print(f"The record of the report that was there is kept as {kept}", file=sys.stderr)
    print(out / "index.html")
