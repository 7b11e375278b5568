"""The job of `run`: a runner's rows and notes for one file."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from molgauge.declare.blame import DeclarationError
from molgauge.declare.document import Document
from molgauge.declare.runner import Block, Runner

if TYPE_CHECKING:
    from molgauge.engine.stand_in import StandIn

MOST_NOTES = 100  # from one file
ROWS_AT_ONCE = 10_000

Columns = dict[str, Any]  # each a list or a flat array, and all of one length


class Layout(Protocol):
    """Turns one file's rows into bytes. One with a method `whole` takes a document as it is, and not as its rows."""

    heading: str

    def __call__(self, columns: Columns) -> bytes: ...


class Progress(Protocol):
    def __call__(self, activity: str, done: float | None) -> None: ...

    def close(self) -> None: ...


@dataclass
class Answering:
    runner: Runner
    options: Any
    layout: Callable[[str], Layout]  # for the file of this name
    using: "StandIn | None" = None
    progress: Progress | None = None  # through each file, which only this process can show

    def __call__(self, name: str, write: Callable[[bytes], None]) -> dict[str, Any]:
        with closing(self.progress) if self.progress else nullcontext():
            return self._answer(name, write)

    def _answer(self, name: str, write: Callable[[bytes], None]) -> dict[str, Any]:
        layout, notes, rows = self.layout(name), dict[str, None](), 0
        names: list[str] | None = None
        for block in self.runner.answer(Path(name), self.options, self.using):
            if isinstance(block, str):
                if len(notes) < MOST_NOTES:
                    notes[block] = None
                continue
            if isinstance(block, Document) != self.runner.document:
                raise self._mistake(
                    "rows, but has document=True" if self.runner.document else "a Document, but lacks document=True"
                )
            if isinstance(block, Document):
                if whole := getattr(layout, "whole", None):
                    write(whole(Document({"file": name, **block, "notes": list(notes)}, block.text, block.rows)))
                    continue
                block = block.rows
            for columns in self._pieces(block):
                if names not in (None, list(columns)):
                    raise self._mistake(f"the columns {list(columns)} after {names}")
                names = list(columns)
                write(layout(columns))
                rows += len(columns[names[0]])
            if self.progress:
                self.progress(f"{rows:,} rows of {name}", None)
        return {"columns": names, "heading": layout.heading, "notes": list(notes)}

    def used(self) -> set[str]:
        return self.using.used() if self.using else set()

    def close(self) -> None:
        if self.using:
            self.using.close()

    def _pieces(self, block: Block) -> Iterator[Columns]:
        if not (hasattr(block, "items") and len(block.keys())) or "file" in block:
            raise self._mistake(f"{block!r:.60}, but a note is text, and rows are a dict of columns other than 'file'")
        given = {str(name): _column(values) for name, values in block.items()}
        shapes = {np.shape(each) if isinstance(each, np.ndarray) else (len(each),) for each in given.values()} - {()}
        if len(shapes) > 1 or any(len(shape) > 1 for shape in shapes):
            raise self._mistake(f"columns of the shapes {sorted(shapes)}, where they must be flat and of one length")
        rows = math.prod(shapes.pop()) if shapes else 1
        whole = {name: each if getattr(each, "ndim", 1) else each.repeat(rows) for name, each in given.items()}
        for start in range(0, max(rows, 1), ROWS_AT_ONCE):
            yield {name: values[start : start + ROWS_AT_ONCE] for name, values in whole.items()}

    def _mistake(self, what: str) -> DeclarationError:
        return DeclarationError(f"the runner of {self.runner.method} yields {what}")


def _column(values: Any) -> Any:
    """Leave a list alone: as an array, one of text with a NaN in it would be all text."""
    return list(values) if isinstance(values, list | tuple) else np.asarray(values)
