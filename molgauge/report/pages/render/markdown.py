"""A document as GitHub's Markdown, with its figures and data in files beside it."""

import re
from collections.abc import Mapping, Sequence
from typing import assert_never

from molgauge.report.pages.document import (
    Block,
    Bullets,
    Cell,
    Document,
    Facts,
    Figure,
    Listing,
    Paragraph,
    Section,
    Table,
    Tally,
)
from molgauge.report.text import paragraphs, printable

SIGNATURE = "<!-- Drawn by molgauge from record.json -->"

# What is markup anywhere, what is markup at the start of a line, and what GitHub would turn into a link.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#@]|^[-+=]|:(?=//)|(?<=www)\.")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def markdown(document: Document) -> str:
    body = _blocks(document.sections, 2, document.labels())
    return paragraphs(f"# {escaped(document.title)}", escaped(document.lead), body, SIGNATURE) + "\n"


def fragment(title: str, blocks: Sequence[Block]) -> str:
    """Return blocks as Markdown that needs no files beside it."""
    parts = [_unlinked(f"### {escaped(title)}")]
    for block in blocks:
        text = _table(block) if isinstance(block, Table) else _block(block, 4, {})
        parts.append(text if isinstance(block, Listing) else _unlinked(text))
    return paragraphs(*parts) + "\n"


def _unlinked(text: str) -> str:
    """GitHub finds mentions and issue numbers after it has read the escapes. A word joiner hides them."""
    return re.sub(r"\\[@#]", "\\g<0>\u2060", text)


def panel_files(figure: Figure) -> list[str]:
    numbers = [f".{number}" for number in range(1, len(figure.panels) + 1)]
    return [f"figures/{figure.name}{number * (len(numbers) > 1)}.svg" for number in numbers]


def table_files(table: Table) -> tuple[str, str]:
    return f"tables/{table.name}.csv", f"tables/{table.name}.tex"


def linked_files(text: str) -> set[str]:
    """Return the files that were written with this Markdown. What a listing merely quotes does not count."""
    if not text.rstrip().endswith(SIGNATURE):
        return set()
    prose = re.sub(r"(?ms)^(`{3,})text\n.*?^\1$", "", text)
    return set(re.findall(r"(?<!\\)\]\(((?:tables|figures)/[a-z0-9.-]+\.(?:csv|tex|svg))\)", prose))


def escaped(text: str) -> str:
    line = " ".join(printable(text).split())
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line))


def _blocks(blocks: Sequence[Block], depth: int, labels: Mapping[str, str]) -> str:
    return paragraphs(*(_block(block, depth, labels) for block in blocks))


def _block(block: Block, depth: int, labels: Mapping[str, str]) -> str:
    match block:
        case Section():
            return paragraphs(f"{'#' * depth} {escaped(block.title)}", _blocks(block.blocks, depth + 1, labels))
        case Table():
            csv, latex = table_files(block)
            return paragraphs(f"{_caption(block, labels)} [CSV]({csv}), [LaTeX]({latex})", _table(block))
        case Figure():
            files = zip(block.panels, panel_files(block), strict=True)
            images = "\n".join(f"![{escaped(panel.title or block.title)}]({file})" for panel, file in files)
            return paragraphs(images, _caption(block, labels))
        case Paragraph():
            return escaped(block.text)
        case Tally():
            return " · ".join(f"**{escaped(count.marked)}**" for count in block.counts)
        case Bullets():
            return "\n".join(f"- {escaped(item)}" for item in block.items)
        case Facts():
            return "\n".join(f"- **{escaped(label)}** — {escaped(value)}" for label, value in block.pairs)
        case Listing():
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
            return f"{fence}text\n{printable(block.text)}\n{fence}"
    assert_never(block)


def _caption(block: Table | Figure, labels: Mapping[str, str]) -> str:
    title = escaped(block.title.removesuffix("."))
    return f"**{labels[block.name]}. {title}.** {escaped(block.caption or '')}".strip()


def _table(table: Table) -> str:
    lines = [
        [escaped(column.title) for column in table.columns],
        ["--:" if column.numeric else "---" for column in table.columns],
        *([_cell(cell, table) for cell in row] for row in table.rows),
    ]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines) if table.columns else ""
    return paragraphs(grid, *(f"({letter}) {escaped(text)}" for text, letter in table.footnotes.items()))


def _cell(cell: Cell, table: Table) -> str:
    asides = filter(None, [cell.note, table.footnotes.get(cell.footnote)])
    return escaped(cell.marked) + "".join(f" ({escaped(aside)})" for aside in asides)
