"""What a record says of people's own files, as text."""

from molgauge.declare.record import Json, Record
from molgauge.report.text import counted, one_line, paragraphs, table

MOST_SHOWN = 10
HEADINGS = ("file", "result", "item", "expected", "actual", "off by", "note")
NUMBERS = ("expected", "actual", "off by")


def scope_text(record: Record) -> str:
    """Say what was run on the files, and what else."""
    files = record.files
    if record.kind == "bench":
        timed = max(len(entry["timings"]) for entry in record.implementations)
        some = f"Of {counted(files['count'], 'file')}, {timed} were timed, from the smallest to the largest."
        return some if timed + files["bad"] < files["count"] else ""
    laws = dict.fromkeys(law for entry in record.implementations for law in entry.get("files", {}).get("laws", ()))
    judged = f"Each file was judged by: {', '.join(['answers', 'shape', 'finite', *laws])}."
    if files["only"]:
        return f"{judged} No generated input was tried."
    return f"{judged} All the laws ran on generated inputs too; --input-only leaves those out."


def tally_text(record: Record, entry: Json) -> str:
    if not (files := entry.get("files")):
        return f"It was not tried on the files: {entry['files_skipped']}." if "files_skipped" in entry else ""
    counts = [f"{files[status]:,} {status}" for status in ("held", "failed", "refused") if files[status]]
    counts += [f"{count:,} left out ({reason})" for reason, count in files["left_out"].items()]
    counts += [f"{record.files['bad']:,} bad"] * bool(record.files["bad"])
    text = f"Of {counted(record.files['count'], 'file')}: {', '.join(counts)}."
    if files["objection"]:
        return f"{text} Over all of them, {files['objection']}."
    if files["mean_error"] is None:
        return text
    return f"{text} The mean absolute error is {float(files['mean_error']):.2g} {record.method['unit']}".strip() + "."


def worst_cells(row: Json) -> list[str]:
    """Give one of the worst files a cell for each of `HEADINGS`."""
    result, note = ("FAILED", f"{row['law']}: {row['reason']}") if row["law"] else ("held", "")
    if row["index"] is None:
        return [row["file"], result, "", "", "", "", note]
    expected, actual = float(row["expected"]), float(row["actual"])
    item = row["item"] or f"value {row['index']}" * bool(row["index"])
    return [row["file"], result, item, f"{expected:.10g}", f"{actual:.10g}", f"{actual - expected:+.3g}", note]


def worst_text(entry: Json, most: int = MOST_SHOWN) -> str:
    rows = entry.get("files", {}).get("worst", [])[:most]
    heading = f"The worst disagreements of {entry['name']}, one from each file:\n"
    return heading + table(HEADINGS, map(worst_cells, rows), right=NUMBERS) if rows else ""


def bad_lines(record: Record, most: int) -> list[str]:
    listed = record.files["bad_files"][:most]
    rest = record.files["bad"] - len(listed)
    return [one_line(f"{row['file']}: {row['reason']}") for row in listed] + [f"and {rest:,} more"] * bool(rest)


def files_text(record: Record) -> str:
    """Return what ran and the bad files, or nothing for a record without files."""
    if not record.files:
        return ""
    lines = [f"{counted(record.files['bad'], 'file')} could not be used:", *bad_lines(record, MOST_SHOWN)]
    return paragraphs(scope_text(record), "\n  ".join(lines) * bool(record.files["bad"]))
