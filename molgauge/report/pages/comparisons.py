"""A comparison, as a chapter of a report and as a comment for a pull request."""

from molgauge.declare.record import Record
from molgauge.report import comparison
from molgauge.report.pages.document import (
    MARKS,
    Block,
    Bullets,
    Cell,
    Chapter,
    Column,
    Listing,
    Names,
    Paragraph,
    Table,
    Tally,
    Tone,
)
from molgauge.report.pages.render.markdown import fragment

TONES: dict[str, Tone] = {
    "slower": "bad",
    "worse": "bad",
    "gone": "bad",
    "undecided": "unsure",
    "faster": "good",
    "no slower": "good",
    "no worse": "good",
    "new": "none",
}
STATUS_TONES: dict[str, Tone] = {"failed": "bad", "accepted": "fair", "shared": "none"}
MOST_CHARACTERS = 60_000  # GitHub refuses a comment of more than 65,536


def comparison_chapter(record: Record, names: Names) -> Chapter:
    undecided = any(entry["verdict"] == "undecided" for entry in comparison.entries(record))
    tone: Tone = "bad" if record.exit_status else "unsure" if undecided else "good"
    glance: list[Block] = [Tally([Cell(comparison.headline(record), tone=tone)])]
    listed = [
        f"{MARKS[mark]} {comparison.HEADINGS[status]}, {change['name']}: " + comparison.change_text(change)
        for status, mark in STATUS_TONES.items()
        for change in comparison.changes(record, status)
    ]
    glance += _points(listed)
    details: list[Block] = []
    for title, columns, rows in (
        ("Times", comparison.TIMING_COLUMNS, list(comparison.timing_rows(record))),
        ("Errors of studies", comparison.CELL_COLUMNS, list(comparison.cell_rows(record))),
    ):
        heads = [Column(name[0].upper() + name[1:], 1 < place < len(columns) - 1) for place, name in enumerate(columns)]
        cells = [[*map(Cell, row[:-1]), Cell(row[-1], tone=TONES[row[-1]])] for row in rows]
        details += [Table(names("comparison", title), title, heads, cells)] * bool(rows)
    advice = comparison.how_to_accept(record)
    details += _points(list(comparison.notes(record))) + [Listing(advice)] * bool(advice)
    details += map(Listing, comparison.failure_listings(record))
    return Chapter(f"Comparison of {comparison.sides(record)}", glance, details)


def pull_request_text(record: Record) -> str:
    """Return Markdown that stands alone, with the verdict first."""
    chapter = comparison_chapter(record, Names())
    blocks = [*chapter.glance, *chapter.details]
    machine = Paragraph(f"By molgauge, on {record.provenance['processor']}.")
    while len(text := fragment(chapter.title, [*blocks, machine])) > MOST_CHARACTERS and len(blocks) > 1:
        blocks.pop()
        machine = Paragraph("The rest is too long for a comment; the log has it.")
    return text


def _points(texts: list[str]) -> list[Block]:
    """Return a list of the first lines, and then any others, such as a build's log, as they are."""
    parts = [text.partition("\n") for text in texts]
    return (
        [Bullets([first for first, _, _ in parts]), *(Listing(rest) for _, _, rest in parts if rest)] if texts else []
    )
