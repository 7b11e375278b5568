"""A report's record.json: the record itself, or a bundle of several, from which the same report can be drawn again."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import count
from pathlib import Path

from molgauge.atomic import write_atomically
from molgauge.declare.errors import UsageError
from molgauge.declare.record import VERSION, Record, jsonable, reading_stored

RECORD = "record.json"
BUNDLE = "molgauge-records"


def save_records(records: Sequence[Record], path: Path) -> None:
    if len(records) == 1:
        records[0].save(path)
    else:
        bundle = {"format": BUNDLE, "version": VERSION, "records": [jsonable(asdict(record)) for record in records]}
        write_atomically(path, json.dumps(bundle, ensure_ascii=False, allow_nan=False) + "\n")


def unused(path: Path) -> Path:
    """Return this path, or else the first of name-2, name-3 and so on that nothing has."""
    numbered = (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in count(1))
    return next(each for each in numbered if not os.path.lexists(each))


def load_records(path: Path) -> list[Record]:
    """Read a record, a bundle of them, or those of a report's folder."""
    document = None
    with suppress(OSError, ValueError):  # Record.load gives the cause
        path = path / RECORD if path.is_dir() else path
        document = json.loads(path.read_bytes()) if path.is_file() else None
    if not isinstance(document, dict) or document.get("format") != BUNDLE:
        return [Record.load(path)]
    if document.get("version") != VERSION:
        raise UsageError(f"{path} has record version {document.get('version')}; this molgauge reads {VERSION}")
    with reading_stored():
        return [Record(**each) for each in document["records"]]
