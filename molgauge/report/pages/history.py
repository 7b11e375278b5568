"""A history, as a chapter: where the headline numbers stand, what changed, and each number at each commit."""

from molgauge.declare.record import Json, Record
from molgauge.report import history
from molgauge.report.history import CHANGES, HEADLINES, QUANTITIES, Line, first_line, short
from molgauge.report.pages.document import Block, Cell, Chapter, Column, Names, Paragraph, Table, Tone
from molgauge.report.pages.numbers import typeset
from molgauge.report.text import counted

TONES: dict[str, Tone] = {"better": "good", "worse": "bad", "failed": "bad", "stopped": "bad", "redefined": "unsure"}
CAPTIONS = {
    "ratio": "The time of the commit's reference over the implementation's, from calls in turns. Higher is better.",
    "cell": "Each cell of the study's table, at the quick scale.",
    "time": "The median for one call.",
    "memory": "The peak that one call adds, or a command's whole peak. The least value stands for anything up to it.",
    "error": "The mean distance from the exact answer, or round-off if that is larger.",
}


def history_chapter(record: Record, names: Names) -> Chapter:
    groups = history.tables(record)
    headlines = [line for lines in groups.values() for line in lines if line.quantity in HEADLINES]
    glance: list[Block] = [_latest(record, headlines, names("history", "latest"))] if headlines else []
    glance.append(_changes(record, names("history", "changes")))
    if others := record.settings["other_benchmarks"]:
        note = f"The results also hold {counted(len(others), 'benchmark')} of your own, which asv publish shows."
        glance.append(Paragraph(note, aside=True))
    details = [_over_commits(record, title, lines, names("history", title)) for title, lines in groups.items()]
    return Chapter(history.title(record), glance, details)


def _latest(record: Record, lines: list[Line], name: str) -> Table:
    rows = []
    for line in lines:
        points = list(zip(record.settings["commits"], line.series["points"], strict=True))
        measured = [pair for pair in points if pair[1]["status"] == "measured"]
        run = [pair for pair in points if pair[1]["status"] != "not run"]
        changed = [pair for pair in points if pair[1]["change"]]
        cells = [Cell(line.name), Cell(QUANTITIES[line.quantity])]
        for label, (commit, point) in ("first", (measured or run)[0]), ("latest", run[-1]):
            data = {label: line.shown(point["value"]), f"{label} commit": commit["commit"]}
            cells.append(Cell(typeset(line.text(point)), short(commit), footnote=_why(point), data=data))
        last = Cell("none", data={"last change": "", "changed at": ""})
        for commit, point in changed[-1:]:
            data = {"last change": CHANGES[point["change"]], "changed at": commit["commit"]}
            last = Cell(CHANGES[point["change"]], short(commit), TONES.get(point["change"]), data=data)
        rows.append([*cells, last])
    columns = [Column("Of"), Column("Quantity"), Column("First", True), Column("Latest", True), Column("Last change")]
    return Table(name, "Speed-ups and studies' errors", columns, rows, layout="cards")


def _changes(record: Record, name: str) -> Block:
    factors = {quantity: f"{100 * (factor - 1):.3g}%" for quantity, factor in record.settings["factors"].items()}
    rule = (
        f"A time or a speed-up has changed when it is {factors['time']} from where it last settled and their 99% "
        f"intervals are apart; memory at {factors['memory']}; an error at {factors['error']}."
    )
    rows = [
        [
            _commit(commit),
            Cell(line.name),
            Cell(QUANTITIES[line.quantity]),
            Cell(typeset(line.written(point["before"])), data={"before": line.shown(point["before"])}),
            Cell(typeset(line.text(point)), data={"after": line.shown(point["value"])}),
            Cell(
                CHANGES[point["change"]],
                tone=TONES.get(point["change"]),
                footnote=_why(point),
                data={"change": CHANGES[point["change"]], "reason": point["reason"]},
            ),
        ]
        for commit, line, point in history.changes(record)
    ]
    if not rows:
        return Paragraph(f"Nothing changed. {rule}")
    titles = "Commit", "Of", "Quantity", "Before", "After", "Change"
    columns = [Column(title, title in ("Before", "After")) for title in titles]
    return Table(name, "What changed, and where", columns, rows, rule, "cards")


def _over_commits(record: Record, title: str, lines: list[Line], name: str) -> Table:
    rows = [
        [_commit(commit), *(_point(line, line.series["points"][position]) for line in lines)]
        for position, commit in enumerate(record.settings["commits"])
    ]
    columns = [Column("Commit"), *(Column(line.heading, True) for line in lines)]
    return Table(name, title, columns, rows, CAPTIONS[lines[0].quantity])


def _commit(commit: Json) -> Cell:
    return Cell(short(commit), commit["subject"] or commit["date"][:10], data=commit)


def _point(line: Line, point: Json) -> Cell:
    data = {line.heading: line.shown(point["value"])}
    if line.quantity in ("ratio", "time"):
        ends = [line.shown(point[end]) for end in ("low", "high")]
        low, high = ends[::-1] if line.quantity == "ratio" else ends
        data |= {f"{line.heading} low": low, f"{line.heading} high": high}
    note, tone = CHANGES.get(point["change"], "") * (point["change"] != "failed"), TONES.get(point["change"])
    return Cell(typeset(line.text(point)), note, tone, footnote=_why(point), data=data)


def _why(point: Json) -> str:
    reason = first_line(point["reason"])
    return reason and f"{point['status'].capitalize()}: {reason.removesuffix('.')}."
