"""A benchmark, as a chapter: the fastest, every timing, error against time, and time against size."""

import math
from collections import defaultdict

from molgauge.declare.record import Json, Record
from molgauge.report import speedups
from molgauge.report.pages.checks import laws_and_failures
from molgauge.report.pages.document import (
    Block,
    Bullets,
    Cell,
    Chapter,
    Column,
    Figure,
    Names,
    Panel,
    Paragraph,
    Section,
    Series,
    Table,
)
from molgauge.report.pages.files import files_details, files_glance
from molgauge.report.pages.numbers import number
from molgauge.report.text import counted, duration, figures

Timings = list[tuple[Json, Json]]  # on one input: each implementation's entry, with its timing


def bench_chapter(record: Record, names: Names) -> Chapter:
    method = record.method["name"]
    inputs: dict[str, Timings] = defaultdict(list)
    for entry in record.implementations:
        for row in entry["timings"]:
            inputs[row["input"]].append((entry, row))
    for timings in inputs.values():
        timings.sort(key=lambda pair: (pair[1]["rank"] or math.inf, pair[1].get("seconds", math.inf)))
    glance: list[Block] = [_fastest(record, inputs, names(method, "fastest"))] if inputs else []
    if speedups.speedups(record):
        glance.append(_speedups(record, names(method, "speed-up")))
    if remarks := list(filter(None, map(_remark, record.implementations))):
        glance.append(Bullets(remarks))
    details: list[Block] = [_table(record, timings, names(method, "timings", name)) for name, timings in inputs.items()]
    plots = [_error_against_time(record, inputs, names), _scaling(record, inputs, names)]
    details += [figure for figure in plots if figure.panels]
    if laws := laws_and_failures(record, names):
        about = Paragraph("Each implementation was checked briefly before it was timed.")
        details.append(Section(names(method, "brief check"), "The brief check", [about, *laws]))
    return Chapter(f"Benchmark of {method}", glance + files_glance(record), details + files_details(record, names))


def workload_of(row: Json) -> str:
    """Name the workload that a timed input belongs to. Inputs of the user's own belong to none."""
    name, _, size = str(row["input"]).rpartition("-")
    return name if size.isdecimal() else ""


def _remark(entry: Json) -> str:
    if not entry["timings"]:
        return f"{entry['name']} did not run: {entry['reason']}"
    if wrong := [row for row in entry["timings"] if row["status"] == "wrong"]:
        return f"{entry['name']} is wrong on {wrong[0]['input']}, so it has no rank: {wrong[0]['reason']}"
    failed = [row["law"] for row in entry["laws"] if row["failure"]]
    return f"{entry['name']} breaks {counted(len(failed), 'law')}: {', '.join(failed)}." if failed else ""


def _fastest(record: Record, inputs: dict[str, Timings], name: str) -> Table:
    rows = []
    for input_name, timings in inputs.items():
        ranked = [(entry, row) for entry, row in timings if row["rank"]]
        size = timings[0][1]["size"]
        cells = [Cell(input_name, counted(size, record.method["item"]), data={"input": input_name, "size": size})]
        for place, position in ("fastest", 0), ("next", 1):
            entry, row = ranked[position] if position < len(ranked) else ({"name": "", "accuracy": ""}, {})
            ratio = f"{figures(row['ratio'])} times as long" if row and position else ""
            cells += [
                Cell(entry["name"] or "none", entry["accuracy"], data={place: entry["name"]}),
                Cell(duration(row["seconds"]) if row else "", ratio, data={f"{place} seconds": row.get("seconds")}),
            ]
        rows.append(cells)
    columns = [Column("Input"), Column("Fastest"), Column("Time", True), Column("Next"), Column("Its time", True)]
    caption = (
        f"On {counted(record.settings['threads'], 'thread')} of {record.provenance['processor']}. "
        "Only implementations that were right on every timed input have a rank."
    )
    return Table(name, "The fastest on each input", columns, rows, caption, "cards")


def _speedups(record: Record, name: str) -> Table:
    rows = []
    for each in speedups.speedups(record):
        values = [*each[:4], *(baseline and baseline.seconds / each.seconds for baseline in each.baselines)]
        keys = [header.replace("×", "speed-up over").replace("time", "seconds") for header in speedups.HEADERS]
        rows.append([Cell(text, data={key: value}) for text, key, value in zip(each.cells, keys, values, strict=True)])
    columns = [Column(header[0].upper() + header[1:], place > 2) for place, header in enumerate(speedups.HEADERS)]
    return Table(name, "Speed-up on the GPU", columns, rows, speedups.caption(record).replace("\n", " "))


def _table(record: Record, timings: Timings, name: str) -> Table:
    item, unit, first = record.method["item"], record.method["unit"], timings[0][1]
    has_errors = any(row.get("mean_error") is not None for _, row in timings)
    titles = ["Rank", "Time", f"Per {item}", "Ratio", "Memory", *[_error_label(unit)] * has_errors]
    rows = []
    for entry, row in timings:
        note = "; ".join(filter(None, [entry["accuracy"], row["reason"]]))
        about = {"implementation": entry["name"], "claim": entry["accuracy"], "reason": row["reason"]}
        rows.append([Cell(entry["name"], note, data=about), *_measurements(row, has_errors)])
    caption = "Time is the median for one call, with its 95% interval."
    caption += " Memory is the peak that one call adds, or a command's whole peak."
    caption += " Error is the mean distance from the exact answer." * has_errors
    title = f"{record.method['name']} on {first['input']} ({counted(first['size'], item)})"
    return Table(name, title, [Column("Implementation"), *(Column(each, True) for each in titles)], rows, caption)


def _measurements(row: Json, has_errors: bool) -> list[Cell]:
    def cell(text: str, *keys: str, note: str = "") -> Cell:
        return Cell(text, note, data={key: row.get(key) for key in keys})

    seconds, peak, error = row.get("seconds"), row.get("peak_bytes"), row.get("mean_error")
    wrong = row["status"] == "wrong"
    rank = "wrong" if wrong else str(row["rank"] or "none")
    interval = "" if seconds is None else f"{duration(row['low'])} to {duration(row['high'])}"
    return [
        Cell(rank, tone="bad" if wrong else None, data={"status": row["status"], "rank": row["rank"]}),
        cell("not timed" if seconds is None else duration(seconds), "seconds", "low", "high", note=interval),
        cell("" if seconds is None else duration(seconds / max(row["size"], 1)), "size"),
        cell(figures(row["ratio"]) if row["ratio"] else "", "ratio"),
        cell("" if peak is None else f"{peak / 1e6:,.1f} MB", "peak_bytes"),
        *[cell("" if error is None else number(error, 2), "mean_error", "largest_error")] * has_errors,
    ]


def _error_label(unit: str) -> str:
    return f"Error ({unit})" if unit else "Error"


def _error_against_time(record: Record, inputs: dict[str, Timings], names: Names) -> Figure:
    panels = []
    for name, timings in inputs.items():
        series = [
            Series("points", _label(entry), [row["seconds"]], [float(row["mean_error"])], style=style)
            for style, entry in enumerate(record.implementations)
            for owner, row in timings
            if owner is entry and row.get("mean_error") is not None and math.isfinite(float(row["mean_error"]))
        ]
        if series:
            axes = "Time for one call (s)", _error_label(record.method["unit"])
            panels.append(Panel(name, *axes, series, x_log=True, y_log=True))
    caption = "Lower is more accurate, and further left is faster."
    return Figure(names(record.method["name"], "error against time"), "Error against time", panels, caption)


def _scaling(record: Record, inputs: dict[str, Timings], names: Names) -> Figure:
    panels = []
    for title, members in _curves(inputs).items():
        series = []
        for style, entry in enumerate(record.implementations):
            timed = (row for row in entry["timings"] if "seconds" in row and row["input"] in members)
            if rows := sorted(timed, key=lambda row: row["size"]):
                size, seconds, low, high = ([row[key] for row in rows] for key in ("size", "seconds", "low", "high"))
                series.append(Series("line", _label(entry), size, seconds, low=low, high=high, style=style))
        if len({size for each in series for size in each.x}) > 1:
            axes = f"{record.method['item'].capitalize()}s", "Time for one call (s)"
            panels.append(Panel(title, *axes, series, x_log=True, y_log=True))
    caption = "Each time is a median, with its 95% interval."
    return Figure(names(record.method["name"], "scaling"), "Scaling with size", panels, caption)


def _curves(inputs: dict[str, Timings]) -> dict[str, list[str]]:
    """Give each workload a panel of its own, and those that come in only one size a panel together."""
    workloads = defaultdict(list)
    for name, timings in inputs.items():
        workloads[workload_of(timings[0][1])].append(name)
    single = {workload: names[0] for workload, names in workloads.items() if len(names) == 1}
    several = {workload: names for workload, names in workloads.items() if len(names) > 1}
    return several | ({", ".join(single.values()): list(single.values())} if single else {})


def _label(entry: Json) -> str:
    return str(entry["name"]) + " (wrong)" * any(row["status"] == "wrong" for row in entry["timings"])
