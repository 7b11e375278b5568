"""What a report says, apart from any format. Every string here is plain text, which each format must escape."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_lowercase
from typing import Literal

Tone = Literal["good", "fair", "bad", "unsure", "none"]

# A tone always comes with its mark, so that nothing rests on colour.
MARKS: dict[Tone, str] = {"good": "✓", "fair": "◐", "bad": "✗", "unsure": "?", "none": "–"}

Value = str | float | None


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""  # a second, smaller line
    tone: Tone | None = None
    link: str = ""  # the name of a part of the document
    footnote: str = ""  # said once below the table, however many cells say it
    data: Mapping[str, Value] | None = None  # its columns in a data file, unrounded. Default: the text

    @property
    def mark(self) -> str:
        return MARKS[self.tone] if self.tone else ""

    @property
    def marked(self) -> str:
        return f"{self.mark} {self.text}".strip()


@dataclass(frozen=True)
class Column:
    title: str
    numeric: bool = False


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    # On a narrow screen a grid scrolls, each row of cards becomes a block, and a matrix keeps only its marks.
    layout: Literal["grid", "cards", "matrix"] = "grid"

    @cached_property
    def footnotes(self) -> dict[str, str]:
        """The letter of each footnote, by its text."""
        texts = dict.fromkeys(cell.footnote for row in self.rows for cell in row if cell.footnote)
        return {text: ascii_lowercase[n % 26] * (n // 26 + 1) for n, text in enumerate(texts)}


@dataclass(frozen=True)
class Series:
    kind: str  # line, dashed, points, bars, histogram or path3d
    label: str
    x: Sequence[float] | Sequence[str]
    y: Sequence[float]
    z: Sequence[float] = ()
    low: Sequence[float] = ()
    high: Sequence[float] = ()
    style: int | None = None  # which colour and marker. Default: the same for the same label, throughout a figure


@dataclass(frozen=True)
class Panel:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    x_log: bool = False
    y_log: bool = False


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    panels: Sequence[Panel]
    caption: str = ""


@dataclass(frozen=True)
class Paragraph:
    text: str
    aside: bool = False


@dataclass(frozen=True)
class Tally:
    counts: Sequence[Cell]


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Facts:
    pairs: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Listing:
    """Text whose spacing matters."""

    text: str
    name: str = ""
    wraps: bool = False


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    blocks: Sequence[Block]


Block = Section | Table | Figure | Paragraph | Tally | Bullets | Facts | Listing


@dataclass(frozen=True)
class Document:
    title: str
    lead: str
    sections: Sequence[Section]

    def tables(self) -> list[Table]:
        return [block for block in _walk(self.sections) if isinstance(block, Table)]

    def figures(self) -> list[Figure]:
        return [block for block in _walk(self.sections) if isinstance(block, Figure)]

    def labels(self) -> dict[str, str]:
        """Number the tables and the figures in the order in which they are read."""
        tables = {table.name: f"Table {number}" for number, table in enumerate(self.tables(), 1)}
        return tables | {figure.name: f"Figure {number}" for number, figure in enumerate(self.figures(), 1)}


@dataclass(frozen=True)
class Chapter:
    """What one study, check, benchmark or replay adds to a document."""

    title: str
    glance: Sequence[Block]
    details: Sequence[Block]


@dataclass
class Names:
    """Gives out names that are safe for a file or an anchor, each only once."""

    taken: set[str] = field(default_factory=set)

    def __call__(self, *words: str) -> str:
        """Make a name of other people's words.

        >>> names = Names()
        >>> names("Chain size", "../errors"), names("chain-size", "Errors")
        ('chain-size-errors', 'chain-size-errors-2')
        """
        stem = "-".join(re.findall("[a-z0-9]+", " ".join(word[:40] for word in words).lower())) or "unnamed"
        name, count = stem, 1
        while name in self.taken:
            count += 1
            name = f"{stem}-{count}"
        self.taken.add(name)
        return name


def _walk(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from _walk(block.blocks)
