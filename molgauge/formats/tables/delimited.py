"""The cells of a text file, whatever separates them."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from molgauge.formats.tables.cells import Row, filled_rows
from molgauge.formats.text import opened

SEPARATORS = "\t;|, "  # of two that do equally well, the earlier is less likely to be part of a cell
NO_SEPARATOR = "\0"
SAMPLE_LINES = 200


def rows_of(path: Path) -> list[Row]:
    with opened(path) as stream:
        sample = list(islice(stream, SAMPLE_LINES))
        return filled_rows(_split(chain(sample, stream), _separator(sample)))


def _separator(lines: list[str]) -> str:
    """Return the one that gives the most rows of one width."""
    agreeing = {}
    for separator in SEPARATORS:
        widths = Counter[int]()
        try:
            for row in _split(lines, separator):
                widths[len(row.cells)] += any(row.cells)
        except ValueError:
            pass  # the sample may end inside quotes; a real fault is met again, when the file is read
        if widths.total() < 3 * (split := widths.total() - widths[1]) and split > 1:
            agreeing[separator] = max(count for width, count in widths.items() if width > 1)
    return max(agreeing, key=agreeing.__getitem__, default=NO_SEPARATOR)


def _split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    # An empty line after the last shows whether a quote was left open, and has swallowed the rows below it.
    reader, line = csv.reader(chain(lines, ["\n"]), delimiter=separator, skipinitialspace=True), 0
    start, cells = 1, list[str]()
    try:
        for cells in reader:
            start, line = line + 1, reader.line_num
            yield Row(start, [cell.strip() for cell in cells])
    except csv.Error as error:
        raise ValueError(f"row {line + 1} may open a quote that is never closed: {error}") from None
    if cells:
        raise ValueError(f"row {start} opens a quote that is never closed")
