"""What a record says of people's own files, as blocks of a chapter."""

from molgauge.declare.record import Json, Record
from molgauge.report.files import HEADINGS, NUMBERS, bad_lines, scope_text, tally_text, worst_cells
from molgauge.report.pages.document import Block, Bullets, Cell, Column, Names, Paragraph, Section, Table
from molgauge.report.text import counted


def files_glance(record: Record) -> list[Block]:
    if not record.files:
        return []
    lines = [f"{entry['name']}: {text}" for entry in record.implementations if (text := tally_text(record, entry))]
    lines += [f"{counted(record.files['bad'], 'file')} could not be used."] * bool(record.files["bad"])
    return [Bullets(lines)] if (lines := list(filter(None, [scope_text(record), *lines]))) else []


def files_details(record: Record, names: Names) -> list[Block]:
    method = record.method["name"]
    columns = [Column(heading.capitalize(), numeric=heading in NUMBERS) for heading in HEADINGS]
    blocks: list[Block] = [
        Table(
            names(method, entry["name"], "worst files"),
            f"The worst disagreements of {entry['name']}",
            columns,
            list(map(_row, entry["files"]["worst"])),
            "One value from each file. Files that failed come first.",
        )
        for entry in record.implementations
        if entry.get("files", {}).get("worst")
    ]
    if record.files.get("bad"):
        listed = bad_lines(record, len(record.files["bad_files"]))
        blocks += [Paragraph("These files could not be used:"), Bullets(listed)]
    return [Section(names(method, "files"), "The files", blocks)] if blocks else []


def _row(row: Json) -> list[Cell]:
    file, result, item, expected, actual, off, note = worst_cells(row)
    return [
        Cell(file),
        Cell(result.lower(), tone="bad" if row["law"] else "good"),
        Cell(item),
        Cell(expected, data={"expected": row["expected"]}),
        Cell(actual, data={"actual": row["actual"]}),
        Cell(off, data={"error": row["error"]}),
        Cell(note),
    ]
