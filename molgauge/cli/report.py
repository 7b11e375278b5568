"""`molgauge report`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

OUT = Path("report")


def report(
    records: Annotated[list[Path], Argument(metavar="RECORD...", help="Saved records, or earlier reports' folders.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write it, in place of any report there.")] = OUT,
) -> None:
    """Draw a report from saved records.

    It is one page that works offline, with the same in Markdown, and each table as CSV and LaTeX. The exit status is 0
    once it is written, whatever the records say.
    """
    from molgauge.report.pages import load_records, write_report

    if kept := write_report([record for path in records for record in load_records(path)], out):
        print(f"The record of the report that was there is kept as {kept}", file=sys.stderr)
    print(out / "index.html")
