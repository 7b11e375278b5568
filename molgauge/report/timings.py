"""The record of a benchmark, as text."""

import math

from molgauge.declare.record import Json, Record
from molgauge.report.checks import limits_text
from molgauge.report.failure import replay_command
from molgauge.report.files import files_text
from molgauge.report.speedups import speedups_text
from molgauge.report.text import counted, duration, figures, paragraphs, table


def bench_text(record: Record) -> str:
    timed = [entry for entry in record.implementations if entry["timings"]]
    notes = {entry["name"]: note for entry in timed if (note := _footnote(entry))}
    marks = {name: f" [{number}]" for number, name in enumerate(notes, 1)}
    tables = [_table(record, timed, rows, marks) for rows in zip(*(entry["timings"] for entry in timed), strict=True)]
    absent = [f"{e['name']} did not run: {e['reason']}" for e in record.implementations if not e["timings"]]
    clean = [entry["name"] for entry in timed if all(not row["failure"] for row in entry["laws"])]
    unit, settings = record.method["unit"], record.settings
    has_errors = any(row.get("mean_error") is not None for entry in timed for row in entry["timings"])
    error = f" Error is the mean distance from the exact answer{f', in {unit}' * bool(unit)}."
    legend = (
        f"Time is the median for one call, ± half its 95% interval; ratio is to the fastest that is right.\n"
        f"Memory is the peak that one call adds, or a command's whole peak.{error * has_errors}\n"
        f"{counted(settings['threads'], 'thread')} of {record.provenance['processor']}. Seed {settings['seed']}."
    )
    return paragraphs(
        *tables,
        speedups_text(record),
        f"Passed a brief check: {', '.join(clean)}." if clean else "",
        "\n".join(f"{marks[name].strip()} {name} {note}" for name, note in notes.items()),
        "\n".join(absent),
        files_text(record),
        legend,
    )


def _table(record: Record, entries: list[Json], rows: tuple[Json, ...], marks: dict[str, str]) -> str:
    item, size = record.method["item"], rows[0]["size"]
    lines, untimed = [], []
    pairs = sorted(zip(entries, rows, strict=True), key=lambda pair: pair[1]["rank"] or math.inf)
    for entry, row in pairs:
        name = entry["name"] + marks.get(entry["name"], "")
        if "seconds" not in row:
            untimed.append(f"{name} was not timed: {row['reason']}")
            continue
        lines.append(
            [
                row["rank"] or ("WRONG" if row["status"] == "wrong" else "none"),
                name,
                entry["accuracy"],
                duration(row["seconds"]),
                f"{(row['high'] - row['low']) / 2 / row['seconds']:.1%}",
                duration(row["seconds"] / max(size, 1)),
                figures(row["ratio"]) if row["ratio"] else "",
                "" if row["mean_error"] is None else f"{float(row['mean_error']):.2g}",
                "" if row["peak_bytes"] is None else f"{row['peak_bytes'] / 1e6:,.1f} MB",
            ]
        )
    numbers = ["time", "±", f"per {item}", "ratio", "error", "memory"]
    laid_out = [table(["rank", "implementation", "claim", *numbers], lines, right=["rank", *numbers])] if lines else []
    return "\n".join([f"{record.method['name']} on {rows[0]['input']} ({counted(size, item)})", *laid_out, *untimed])


def _footnote(entry: Json) -> str:
    parts = [
        f"is wrong on {row['input']}, so it has no rank: {row['reason']}"
        for row in entry["timings"]
        if row["status"] == "wrong"
    ][:1]
    if failed := [row for row in entry["laws"] if row["failure"]]:
        first = failed[0]["failure"]
        command = f":\n    {replay_command(first)}" if "file" in first else ""
        parts.append(f"breaks {', '.join(row['law'] for row in failed)}; first on {first['kind']}{command}")
    parts += [f"waives {row['law']}: {row['reason']}" for row in entry["laws"] if row["status"] == "waived"]
    if limits := limits_text(entry["declaration"]):
        parts.append(f"was checked only{limits}")
    return "\n    It ".join(parts)
