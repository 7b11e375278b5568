"""How every command that makes a record ends."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import typer

from molgauge.atomic import write_atomically
from molgauge.declare.errors import UsageError
from molgauge.declare.record import Record
from molgauge.report.junit import junit
from molgauge.report.terminal import summary


def finish(record: Record, json_file: Path | None = None, junit_file: Path | None = None) -> NoReturn:
    """Save the record, show it, and exit with its status."""
    unsaved = ""
    try:
        with saving():
            if json_file:
                record.save(json_file)
            if junit_file:
                write_atomically(junit_file, junit(record))
    except UsageError as error:
        unsaved = str(error)
    errors = [entry for entry in record.implementations if entry["verdict"] == "error" and entry["decides"]]
    if len(errors) < len(record.implementations):
        sys.stdout.write(summary(record) + "\n")
    if problems := [*(entry["reason"] for entry in errors), *filter(None, [unsaved])]:
        raise UsageError("\n".join(problems))
    raise typer.Exit(record.exit_status)


@contextmanager
def saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"the results could not be saved: {error}") from None
