"""The rows of `run`, as a table, CSV or JSON. Each file's are laid out in its worker, and `Sheet` joins them."""

import json
import math
import pickle
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, BinaryIO

import numpy as np

from molgauge.report import documents
from molgauge.report.text import inert, one_line

Columns = dict[str, Any]


class _Rows:
    """Lays out one file's rows. Whole columns are spelled at once, since there may be millions of rows."""

    missing: str

    def __init__(self, name: str) -> None:
        self.name, self.heading = name, ""

    def __call__(self, columns: Columns) -> bytes:
        values = {name: each.tolist() if isinstance(each, np.ndarray) else each for name, each in columns.items()}
        cells = {name: self._cells(each) for name, each in values.items()}
        template = self.template(values, cells)
        return "".join(map(template.__mod__, zip(*cells.values(), strict=True))).encode(errors="backslashreplace")

    def template(self, values: Columns, cells: dict[str, list[str]]) -> str:
        """Return the %-format of a row, and set the heading."""
        raise NotImplementedError

    @staticmethod
    def text(value: str) -> str:
        raise NotImplementedError

    def spelling(self, values: list[Any]) -> Callable[[float], str]:
        return repr

    def infinite(self, value: float) -> str:
        return str(value)

    def _cells(self, values: list[Any]) -> list[str]:
        kinds = set(map(type, values))
        if kinds == {str}:
            return list(map(self.text, values))
        if kinds == {int}:
            return list(map(str, values))
        number = self.spelling(values)
        if kinds == {float} and all(map(math.isfinite, values)):
            return list(map(number, values))
        return [self._cell(value.item() if isinstance(value, np.generic) else value, number) for value in values]

    def _cell(self, value: Any, number: Callable[[float], str]) -> str:
        if isinstance(value, float):
            return number(value) if math.isfinite(value) else self.infinite(value) if value == value else self.missing
        if isinstance(value, int):
            return str(value).lower()
        if value is None:
            return self.missing
        return self.text(value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value))


class CsvRows(_Rows):
    missing = ""

    @staticmethod
    @lru_cache(maxsize=4096)
    def text(value: str) -> str:
        text = inert(value)
        return '"' + text.replace('"', '""') + '"' if any(sign in text for sign in ',"\n') else text

    def template(self, values: Columns, cells: dict[str, list[str]]) -> str:
        self.heading = ",".join(map(self.text, ["file", *cells])) + "\n"
        return _literal(self.text(self.name)) + ",%s" * len(cells) + "\n"


class JsonRows(_Rows):
    """Each row comes after a comma, which `Sheet` takes off the first."""

    missing = "null"
    whole = staticmethod(documents.as_json)

    @staticmethod
    @lru_cache(maxsize=4096)
    def text(value: str) -> str:
        return json.dumps(value)

    def infinite(self, value: float) -> str:
        return f'"{value}"'  # as in a record

    def template(self, values: Columns, cells: dict[str, list[str]]) -> str:
        pairs = "".join(f", {_literal(self.text(name))}: %s" for name in cells)
        return f',\n{{"file": {_literal(self.text(self.name))}{pairs}}}'


class TableRows(_Rows):
    """No row is held back to be measured, so a column has room for usual values, and widens for others."""

    missing = "-"
    whole = staticmethod(documents.as_text)
    TEXT, WHOLE, REAL = 4, 6, 12

    def __init__(self, name_width: int, name: str) -> None:
        super().__init__(name)
        self._name_width = max(name_width, len("file"))
        self._widths: dict[str, int] = {}  # negative for text, which is set to the left

    @staticmethod
    @lru_cache(maxsize=4096)
    def text(value: str) -> str:
        return one_line(value) or "-"

    def spelling(self, values: list[Any]) -> Callable[[float], str]:
        sizes = (abs(value) for value in values if isinstance(value, float) and math.isfinite(value))
        largest = max(sizes, default=0)
        return "%.4f".__mod__ if not largest or 1e-2 <= largest < 1e9 else "%.4e".__mod__

    def template(self, values: Columns, cells: dict[str, list[str]]) -> str:
        for name, column in cells.items():
            width = self._widths.get(name) or self._usual_width(values[name])
            needed = max(abs(width), len(name), max(map(len, column), default=0))
            self._widths[name] = needed if width > 0 else -needed
        *inner, last = self._widths.values()
        rest = "".join(f"  %{width}s" for width in inner) + f"  %{last if last > 0 else ''}s\n"
        self.heading = self.heading or "file".ljust(self._name_width) + rest % tuple(map(one_line, cells))
        return _literal(self.text(self.name).ljust(self._name_width)) + rest

    def _usual_width(self, values: list[Any]) -> int:
        first = next((value for value in values if value is not None), math.nan)
        if isinstance(first, str | bytes):
            return -self.TEXT
        return self.WHOLE if isinstance(first, int | np.integer) else self.REAL


class PickledRows:
    """For a frame, which keeps the columns' types."""

    heading = ""
    whole = staticmethod(pickle.dumps)

    def __init__(self, name: str) -> None:
        pass

    def __call__(self, columns: Columns) -> bytes:
        return pickle.dumps(columns, protocol=5)


class Sheet:
    def __init__(self, stream: BinaryIO, format: str, one_document: bool = False) -> None:
        self._stream, self._format = stream, format
        self._opening, self._closing = (b"", b"\n") if one_document else (b"[\n", b"\n]\n")
        self._columns: list[str] | None = None
        self._has_rows = False

    def objection(self, columns: list[str] | None) -> str:
        """Say why a file's rows cannot join the others, or nothing."""
        if self._format == "csv" and columns and self._columns not in (None, columns):
            return f"its columns are {', '.join(columns)}, but the CSV has {', '.join(self._columns or ())}"
        return ""

    def add(self, columns: list[str] | None, heading: str, chunks: Iterator[bytes]) -> None:
        if columns and columns != self._columns:
            self._stream.write(heading.encode(errors="backslashreplace"))
            self._columns = columns
        for chunk in chunks:
            self._stream.write(self._opening + chunk[2:] if self._format == "json" and not self._has_rows else chunk)
            self._has_rows = True

    def finish(self) -> None:
        if self._format == "json":
            self._stream.write(self._closing if self._has_rows else b"[]\n")
        self._stream.flush()


def _literal(text: str) -> str:
    return text.replace("%", "%%")
