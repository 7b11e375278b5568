"""A check or a replay, as a chapter: the verdicts, a matrix of laws by implementations, and the failures."""

from collections import Counter

from molgauge.declare.record import Json, Record
from molgauge.report.checks import STATUSES, law_note, limits_text, verdict_text
from molgauge.report.failure import failure_text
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
    Section,
    Table,
    Tally,
    Tone,
)
from molgauge.report.pages.files import files_details, files_glance

TONES: dict[str, Tone] = {"held": "good", "failed": "bad", "waived": "fair", "advice": "unsure", "not run": "none"}
VERDICTS: dict[str, tuple[str, Tone]] = {
    "passed": ("passes", "good"),
    "failed": ("fails", "bad"),
    "error": ("not checked", "none"),
    "unavailable": ("not checked", "none"),
    "unchecked": ("not checked", "none"),
}


def check_chapter(record: Record, names: Names) -> Chapter:
    method, entries = record.method["name"], record.implementations
    counts = Counter(VERDICTS[entry["verdict"]] for entry in entries)
    plurals = {"passes": "pass", "fails": "fail"}
    tally = [
        Cell(f"{count} {words if count == 1 else plurals.get(words, words)}", tone=tone)
        for words, tone in dict.fromkeys(VERDICTS.values())
        if (count := counts[words, tone])
    ]
    columns = [Column("Implementation"), Column("Claim"), Column("Laws"), Column("Verdict")]
    rows = list(map(_verdict_row, entries))
    verdicts = Table(names(method, "verdicts"), "The implementations and their verdicts", columns, rows, layout="cards")
    details = [*laws_and_failures(record, names), *files_details(record, names)]
    return Chapter(f"Check of {method}", [Tally(tally), verdicts, *files_glance(record)], details)


def replay_chapter(record: Record, names: Names) -> Chapter:
    method = record.method["name"]
    columns = [Column("Implementation"), Column("Law"), Column("Outcome")]
    rows = [
        [Cell(entry["name"]), Cell(row["law"], row["statement"]), _outcome(row)]
        for entry in record.implementations
        for row in entry["laws"]
    ]
    outcomes = Table(names(method, "replay"), "Saved failures, tried again", columns, rows, layout="cards")
    failures = [
        Listing(f"{entry['name']}: {failure_text(record.method, row)}")
        for entry in record.implementations
        for row in entry["laws"]
        if row["failure"]
    ]
    return Chapter(f"Replay of {method}", [outcomes], failures)


def laws_and_failures(record: Record, names: Names) -> list[Block]:
    """Return the matrix, and then what each implementation did not hold. A failed cell links to its failure."""
    method = record.method["name"]
    entries = [entry for entry in record.implementations if entry["laws"]]
    if not entries:
        return []
    statements = {row["law"]: row["statement"] for entry in entries for row in entry["laws"]}
    columns = []
    failing: list[Block] = []
    others: list[Block] = []
    for entry in entries:
        anchors = {row["law"]: names(method, entry["name"], row["law"]) for row in entry["laws"] if row["failure"]}
        columns.append(
            {
                row["law"]: Cell(row["status"], tone=TONES[row["status"]], link=anchors.get(row["law"], ""))
                for row in entry["laws"]
            }
        )
        section = Section(names(method, entry["name"]), entry["name"], _account(record, entry, anchors))
        (failing if anchors else others).append(section)
    rows = [
        [Cell(law, statement), *(column.get(law, Cell("not run", tone="none")) for column in columns)]
        for law, statement in statements.items()
    ]
    key = ", ".join(f"{MARKS[tone]} {status}" for status, tone in TONES.items())
    caption = f"{key}. Advice means that a law was broken, which does not change the verdict."
    headings = [Column("Law"), *(Column(entry["name"]) for entry in entries)]
    matrix = Table(names(method, "laws"), "Laws by implementations", headings, rows, caption, "matrix")
    return [matrix, *failing, *others]


def _verdict_row(entry: Json) -> list[Cell]:
    words, tone = VERDICTS[entry["verdict"]]
    counts = Counter(row["status"] for row in entry["laws"])
    tally = ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])
    aside = entry["verdict"] == "failed" and not entry["decides"]
    note = "a peer: does not set the exit status" if aside else entry["reason"]
    limits = limits_text(entry["declaration"]).strip()
    return [
        Cell(entry["name"], note, data={"implementation": entry["name"]}),
        Cell(entry["accuracy"], limits, data={"claim": entry["accuracy"], "limits": limits}),
        Cell(tally or "none tried", data={status: counts[status] for status in STATUSES}),
        Cell(words, tone=tone, data={"verdict": entry["verdict"], "note": note}),
    ]


def _outcome(row: Json) -> Cell:
    passes = "now refuses the input" if row["refused"] else "now passes"
    words = {"failed": "still fails", "held": passes}.get(row["status"], "not tried")
    return Cell(words, row["reason"], TONES[row["status"]])


def _account(record: Record, entry: Json, anchors: dict[str, str]) -> list[Block]:
    blocks: list[Block] = [Paragraph(verdict_text(record, entry).replace("\n", " "))]
    blocks += [
        Listing(failure_text(record.method, row), anchors[row["law"]]) for row in entry["laws"] if row["failure"]
    ]
    laws_by_note: dict[str, list[str]] = {}
    for row in entry["laws"]:
        if note := law_note(row):
            status = "" if row["status"] in ("held", "failed") else f" ({row['status']})"
            laws_by_note.setdefault(f"{status}: {note}", []).append(row["law"])
    if laws_by_note:
        blocks.append(Bullets([", ".join(laws) + note for note, laws in laws_by_note.items()]))
    return blocks
