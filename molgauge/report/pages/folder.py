"""A report's folder: everything is drawn first, and only then put in place."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from molgauge.declare.errors import UsageError
from molgauge.declare.record import Record, jsonable, reading_stored, write_atomically
from molgauge.report.pages.compose import compose
from molgauge.report.pages.render.files import PAGE, TEXT, render
from molgauge.report.pages.render.markdown import linked_files
from molgauge.report.pages.stored import RECORD, save_records


def write_report(records: Sequence[Record], out: Path) -> None:
    """Write the report of these records into the folder `out`, in place of any report that is there."""
    if not records:
        raise UsageError("a report needs at least one record")
    with reading_stored():
        # Drawn as it is stored, so that a fresh record and its file give the same report.
        stored = [Record(**jsonable(asdict(record))) for record in records]
        try:
            files = render(compose(stored))
        except ArithmeticError as error:
            raise ValueError(f"a number in it cannot be drawn ({error})") from None
    try:
        _put_in_place(records, files, Path(out))
    except OSError as error:
        raise UsageError(f"the report could not be written in {out}: {error}") from None


def _put_in_place(records: Sequence[Record], files: Mapping[str, str], out: Path) -> None:
    # The record goes first, since the rest can be drawn from it, and the page last.
    names = [RECORD, *sorted(files, key=lambda name: name == PAGE)]
    for name in names:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        if (out / name).is_dir() or not os.access((out / name).parent, os.W_OK):
            raise OSError(f"{name} cannot be replaced")
    earlier = linked_files((out / TEXT).read_text("utf-8", errors="replace")) if (out / TEXT).is_file() else set()
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=out) as folder:
        draft = Path(folder)
        save_records(records, draft / RECORD)
        for name, text in files.items():
            write_atomically(draft / name, text)
        for name in names:
            (draft / name).replace(out / name)
    for name in earlier - set(files):
        (out / name).unlink(missing_ok=True)
