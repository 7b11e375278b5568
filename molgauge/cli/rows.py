"""What `molgauge run` writes: the rows, the notes and the bad files."""

import functools
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

from molgauge.atomic import beside, is_special, replacing
from molgauge.declare import defaults
from molgauge.declare.errors import UsageError, unknown
from molgauge.engine.fingerprints import digest
from molgauge.report.notes import Notes, to_standard_error
from molgauge.report.rows import CsvRows, JsonRows, Sheet, TableRows
from molgauge.report.text import counted, one_line
from molgauge.run_api import Request

FORMATS = ("table", "csv", "json")


def write_rows(request: Request, format: str | None, out: Path | BinaryIO, all_notes: bool) -> int:
    """Do the command's work, and return its exit status."""
    suffix = out.suffix.lower().removeprefix(".") if isinstance(out, Path) else ""
    if suffix in ("gz", "bz2", "xz", "zip", "tsv", "xlsx", "parquet") and not format:
        raise UsageError(f"{out} would not be what its name says: rows are written as {', '.join(FORMATS)}")
    format = format or (suffix if suffix in FORMATS else "table")
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    width = max(len(one_line(source.name)) for source in request.sources)
    layouts: dict[str, Any] = {"table": functools.partial(TableRows, width), "csv": CsvRows, "json": JsonRows}
    files = len(request.sources)
    journal = defaults.SWEEPS / digest((request.command, format))[:16]
    with ExitStack() as stack:
        if isinstance(out, Path):
            request.refuse_overwriting(out)
            journal = journal if is_special(out) else beside(out.resolve(), ".journal")
        on_screen = not isinstance(out, Path) and out.isatty()
        outcomes = stack.enter_context(request.outcomes(layouts[format], (journal, format), True, on_screen))
        stream = stack.enter_context(replacing(out, alone=True)) if isinstance(out, Path) else out
        sheet = Sheet(stream, format, request.wants_one_document)
        notes, bad = Notes(to_standard_error, files, all_notes), 0
        for outcome in outcomes:
            if problem := outcome.problem or sheet.objection(outcome.facts["columns"]):
                if files == 1:
                    raise UsageError(one_line(f"{outcome.name}: {problem}"))
                to_standard_error(f"error: {outcome.name}: {problem}")
                bad += 1
                continue
            for note in outcome.facts["notes"]:
                notes.add(outcome.name, note)
            sheet.add(outcome.facts["columns"], outcome.facts["heading"], outcome.chunks())
            if on_screen:
                stream.flush()
        if bad == files:
            raise UsageError(f"none of the {files:,} files could be answered")
        sheet.finish()
    notes.finish()
    if bad:
        to_standard_error(f"{counted(files - bad, 'file')} answered, and {bad:,} bad")
    return int(bad > 0)
