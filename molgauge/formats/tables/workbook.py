"""The cells of an xlsx workbook, through openpyxl."""

import gzip
import importlib.util
import io
import warnings
from contextlib import closing
from pathlib import Path
from typing import Any

from molgauge.formats.tables.cells import Row, Stored, filled_rows


def sheets_of(path: Path, wanted: str | None) -> dict[str, list[Row]]:
    """Return the wanted sheet, or else all that are neither hidden nor empty."""
    if importlib.util.find_spec("openpyxl") is None:
        raise ValueError("reading it needs openpyxl, which is not installed: pip install openpyxl")
    import openpyxl

    if not (data := path.read_bytes()):
        raise ValueError("it is empty")
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
        try:
            data = gzip.decompress(data) if path.suffix.lower() == ".gz" else data
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        except Exception as error:  # from gzip, zip or XML, each with kinds of its own
            raise ValueError(f"it is no sound xlsx workbook, or has a password: {error}") from None
        with closing(book):
            return {sheet.title: rows for sheet in _chosen(book.worksheets, wanted) if (rows := _rows(sheet))}


def _chosen(sheets: list[Any], wanted: str | None) -> list[Any]:
    if wanted is None:
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    numbered = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    known = numbered | {sheet.title.strip().casefold(): sheet for sheet in sheets}
    if (key := wanted.strip().casefold()) not in known:
        raise ValueError(f"it has no sheet {wanted!r}. Choose from: {', '.join(sheet.title for sheet in sheets)}")
    return [known[key]]


def _rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs state too small a size, which would cut the table short
    rows = filled_rows(Row(line, list(map(_cell, values))) for line, values in enumerate(sheet.values, 1))
    width = max((len(row.cells) for row in rows), default=0)
    return filled_rows(Row(line, cells + [""] * (width - len(cells))) for line, cells in rows)


def _cell(value: object) -> str:
    if type(value) in (int, float):
        return Stored(repr(value).removesuffix(".0"))
    return "" if value is None else str(value).strip()
