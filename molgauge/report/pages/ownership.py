"""What a report may replace in its folder: only what molgauge wrote."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from molgauge.declare.errors import UsageError
from molgauge.declare.record import FORMAT
from molgauge.report.pages.render.files import PAGE, TEXT
from molgauge.report.pages.render.markdown import SIGNATURE, linked_files
from molgauge.report.pages.stored import BUNDLE, RECORD

GENERATOR = '<meta name="generator" content="molgauge">'


def require_replaceable(out: Path, files: Mapping[str, str] | None = None) -> None:
    """Refuse a folder that cannot take a report. Without the report's `files`, go by those that every report has."""
    nearest = next(place for place in (out, *out.absolute().parents) if os.path.lexists(place))
    if not nearest.is_dir():
        raise UsageError(f"{nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise UsageError(f"there is no permission to write to {nearest}")
    ours = earlier_files(out) | {name for name, text in (files or {}).items() if _text(out / name) == text}
    signed = {
        PAGE: GENERATOR in _text(out / PAGE),
        TEXT: _text(out / TEXT).rstrip().endswith(SIGNATURE),
        RECORD: _is_record(_text(out / RECORD)),
    }
    ours |= {name for name in signed if signed[name]}
    if theirs := [name for name in {**signed, **(files or {})} if name not in ours and os.path.lexists(out / name)]:
        listed = ", ".join(str(out / name) for name in theirs)
        raise UsageError(f"a report would replace what molgauge did not write: {listed}. Name another folder")


def earlier_files(out: Path) -> set[str]:
    """Return the tables and figures of the report in a folder."""
    return linked_files(_text(out / TEXT))


def _is_record(text: str) -> bool:
    try:
        document = json.loads(text)
    except ValueError:
        return False
    return isinstance(document, dict) and document.get("format") in (FORMAT, BUNDLE)


def _text(file: Path) -> str:
    try:
        return file.read_text("utf-8", errors="replace") if file.is_file() else ""
    except OSError:
        return ""
