"""A report's folder: everything is drawn first, and only then put in place."""

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from molgauge.atomic import write_atomically
from molgauge.declare.errors import UsageError
from molgauge.declare.record import Record, jsonable, reading_stored
from molgauge.report.pages.compose import compose
from molgauge.report.pages.ownership import earlier_files, require_replaceable
from molgauge.report.pages.render.files import PAGE, render
from molgauge.report.pages.stored import RECORD, load_records, save_records, unused

EARLIER = "earlier-record.json"


def write_report(records: Sequence[Record], out: str | os.PathLike[str]) -> Path | None:
    """Write the report of these records into the folder `out`, in place of any report that is there.

    If that one holds a record that these do not, return where it is now kept.
    """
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
        require_replaceable(Path(out), files)
        return _put_in_place(stored, files, Path(out))
    except OSError as error:
        raise UsageError(f"the report could not be written in {out}: {error}") from None


def _put_in_place(records: Sequence[Record], files: Mapping[str, str], out: Path) -> Path | None:
    # The record goes first, since the rest can be drawn from it, and the page last.
    names = [RECORD, *sorted(files, key=lambda name: name == PAGE)]
    for name in names:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        if (out / name).is_dir() or not os.access((out / name).parent, os.W_OK):
            raise OSError(f"{name} cannot be replaced")
    earlier, kept = earlier_files(out), unused(out / EARLIER) if _would_be_lost(out / RECORD, records) else None
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=out) as folder:
        draft = Path(folder)
        save_records(records, draft / RECORD)
        for name, text in files.items():
            write_atomically(draft / name, text)
        if kept:
            shutil.copy2(out / RECORD, draft / EARLIER)
            (draft / EARLIER).replace(kept)
        for name in names:
            (draft / name).replace(out / name)
    for name in earlier - set(files):
        (out / name).unlink(missing_ok=True)
    return kept


def _would_be_lost(file: Path, records: Sequence[Record]) -> bool:
    try:
        return file.exists() and any(record not in records for record in load_records(file))
    except UsageError:  # such as a record of a later version
        return True
