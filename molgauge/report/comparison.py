"""The record of a comparison, in words and as text."""

import math
import shlex
import textwrap
from collections import Counter
from collections.abc import Iterator

from molgauge.declare.record import Json, Record
from molgauge.report.failure import failure_text
from molgauge.report.text import counted, duration, paragraphs, table

HEADINGS = {"failed": "Failed", "accepted": "Accepted", "shared": "Already in BASE"}
TIMING_COLUMNS = ["implementation", "input", "BASE", "HEAD", "change", "interval", "launches", "error", "result"]
CELL_COLUMNS = ["study", "error", "BASE", "HEAD", "result"]
MOST_FAILURES_SHOWN = 2  # of one implementation; the rest often share a cause


def comparison_text(record: Record) -> str:
    listed = [
        textwrap.indent(f"{HEADINGS[status]} {change['name']}: {change_text(change)}", "  ").lstrip()
        for status in HEADINGS
        for change in changes(record, status)
    ]
    timings, cells = list(timing_rows(record)), list(cell_rows(record))
    return paragraphs(
        f"Comparison of {sides(record)}",
        table(TIMING_COLUMNS, timings, right=TIMING_COLUMNS[2:-1]) if timings else "",
        table(CELL_COLUMNS, cells, right=["BASE", "HEAD"]) if cells else "",
        "\n".join(notes(record)),
        *failure_listings(record),
        "\n".join(listed),
        how_to_accept(record),
        headline(record),
    )


def entries(record: Record) -> list[Json]:
    return [*record.implementations, *record.studies]


def sides(record: Record) -> str:
    def side(about: Json) -> str:
        commit = (about["commit"] or "")[:8]
        return commit if commit.startswith(about["name"][:8]) else about["name"] + f" ({commit})" * bool(commit)

    return f"{side(record.settings['head'])} with {side(record.settings['base'])}"


def headline(record: Record) -> str:
    counts, threshold = Counter(entry["verdict"] for entry in entries(record)), record.settings["threshold"]
    if counts["failed"]:
        return f"Worse: {', '.join(entry['name'] for entry in entries(record) if entry['verdict'] == 'failed')}."
    if record.exit_status == 2:
        return "The comparison cannot be trusted." if counts["error"] else "Nothing was measured."
    skipped = sum(entry["verdict"] == "unchecked" and bool(entry["reason"]) for entry in entries(record))
    asides = [f" {counted(len(changes(record, 'accepted')), 'change')} accepted."] * bool(changes(record, "accepted"))
    asides += [f" {skipped} not compared."] * bool(skipped)
    statuses = Counter(row["status"] for entry in entries(record) for row in entry.get("timings", ()))
    asides += [f" {counted(statuses['not timed'], 'input')} not timed."] * bool(statuses["not timed"])
    if counts["undecided"]:
        lead = f"Too noisy to decide whether anything is more than {threshold:g}% slower. Nothing else is worse."
    elif statuses.keys() - {"not timed"}:
        lead = f"Nothing is newly wrong, less accurate, or more than {threshold:g}% slower."
    else:
        compared = ", ".join(entry["name"] for entry in entries(record) if entry["verdict"] == "passed")
        lead = f"Nothing is newly wrong or less accurate in {compared}. Nothing was timed."
    return lead + "".join(asides)


def changes(record: Record, status: str) -> list[Json]:
    return [change for entry in entries(record) for change in entry["changes"] if change["status"] == status]


def change_text(change: Json) -> str:
    return change["summary"].removesuffix(".") + f" (accepted: {change['reason']})" * bool(change["reason"]) + "."


def how_to_accept(record: Record) -> str:
    names = [change["name"] for change in changes(record, "failed") if change["acceptable"]]
    if not names:
        return ""
    flags = shlex.join(word for name in names for word in ("--accept", name))
    lines = "\n".join(f'  "{name}" = "the reason"' for name in names)
    return f"If that is meant, pass {flags}\nor add this to the project's TOML file:\n  [tool.molgauge.accept]\n{lines}"


def notes(record: Record) -> Iterator[str]:
    yield from record.settings["notes"]
    proofs = {entry["name"]: entry["proof"] for entry in entries(record) if entry["proof"].get("head")}
    if same := [name for name, proof in proofs.items() if proof["head"] == proof.get("base")]:
        yield f"Both sides loaded the very same code for {', '.join(same)}."
    for entry in entries(record):
        if entry["reason"]:
            yield f"{entry['name']}{' was not compared' * (entry['verdict'] != 'undecided')}: {entry['reason']}"
        yield from (f"{entry['name']}: {note}" for note in entry["notes"])
        untimed = [row for row in entry.get("timings", ()) if row["status"] == "not timed"]
        yield from (f"{entry['name']} was not timed on {row['input']}: {row['reason']}" for row in untimed)
    found = {change["name"] for entry in entries(record) for change in entry["changes"]}
    yield from (
        f"There is no change named {name} to accept." for name in record.settings["accept"] if name not in found
    )


def failure_listings(record: Record) -> Iterator[str]:
    """Show the first new failures whole. One that BASE shares gets only its line."""
    for entry in record.implementations:
        old = {change["name"] for change in entry["changes"] if change["status"] == "shared"}
        rows = [
            row for row in entry.get("laws", ()) if row["failure"] and f"{entry['name']}/law/{row['law']}" not in old
        ]
        yield from (f"{entry['name']}: {failure_text(entry['method'], row)}" for row in rows[:MOST_FAILURES_SHOWN])


def timing_rows(record: Record) -> Iterator[list[str]]:
    for entry in record.implementations:
        for row in entry.get("timings", ()):
            if row["status"] != "not timed":
                times = [duration(row["base_seconds"]), duration(row["head_seconds"])]
                change = [_percent(row["ratio"]), f"{_percent(row['low'])} to {_percent(row['high'])}"]
                yield [
                    entry["name"],
                    row["input"],
                    *times,
                    *change,
                    str(len(row["ratios"])),
                    _error(row),
                    row["status"],
                ]


def cell_rows(record: Record) -> Iterator[list[str]]:
    for entry in record.studies:
        for cell in entry.get("cells", ()):
            values = ["" if cell[side] is None else f"{float(cell[side]):.4g}" for side in ("base", "head")]
            result = "worse" if cell["worse"] else "gone" if not values[1] else "new" if not values[0] else "no worse"
            yield [entry["name"], f"{cell['row']}, {cell['column']}", *values, result]


def _percent(ratio: float | str) -> str:
    return f"{float(ratio) - 1:+.1%}" if math.isfinite(float(ratio)) else "any"


def _error(row: Json) -> str:
    if row["head_error"] is None:
        return ""
    return " → ".join(dict.fromkeys(f"{float(row[side]):.3g}" for side in ("base_error", "head_error")))
