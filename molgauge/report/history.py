"""A history over commits: its tables and its changes, as words."""

from collections.abc import Iterator
from typing import NamedTuple

from molgauge.declare.record import Json, Record
from molgauge.report.text import counted, duration, figures, paragraphs, table

QUANTITIES = {"ratio": "speed-up", "cell": "error", "time": "time", "memory": "memory", "error": "error"}
HEADLINES = ("ratio", "cell")
CHANGES = {
    "better": "better",
    "worse": "worse",
    "failed": "failed",
    "stopped": "no longer measured",
    "resumed": "measured again",
    "redefined": "new input",
}
HASH_LENGTH = 8


class Line(NamedTuple):
    """One number, followed over the commits."""

    owner: str  # a method, or a study's table
    subject: str  # an implementation, or a row
    case: str  # an input, or a column
    series: Json

    @property
    def quantity(self) -> str:
        return str(self.series["quantity"])

    @property
    def heading(self) -> str:
        return ", ".join(filter(None, (self.subject, self.case))) or "all cells"

    @property
    def name(self) -> str:
        return f"{self.owner}: {self.heading}"

    def shown(self, value: float | str | None) -> float | None:
        """Turn a ratio of times, in which asv needs lower to be better, into a speed-up."""
        if value is None or self.quantity != "ratio":
            return None if value is None else float(value)
        return 1 / float(value) if float(value) > 0 else float("inf")

    def written(self, value: float | None) -> str:
        if (number := self.shown(value)) is None:
            return ""
        if self.quantity == "ratio":
            return f"{figures(number) if number >= 1 else format(number, '.3g')}×"
        if self.quantity == "memory":
            return f"{number / 1e6:,.1f} MB"
        return duration(number) if self.quantity == "time" else f"{number:.4g}"

    def text(self, point: Json) -> str:
        return self.written(point["value"]) or str(point["status"])


def tables(record: Record) -> dict[str, list[Line]]:
    """Return the lines of each table, by its title: the speed-ups and the studies' errors, and then the rest."""
    lines = [Line(e["method"], e["name"], each["case"], each) for e in record.implementations for each in e["series"]]
    for study in record.studies:
        lines += [Line(f"{study['name']} (table {s['table']})", s["case"], s["column"], s) for s in study["series"]]
    grouped: dict[str, list[Line]] = {}
    for line in sorted(lines, key=lambda line: list(QUANTITIES).index(line.quantity)):
        grouped.setdefault(_title(line), []).append(line)
    return grouped


def changes(record: Record) -> Iterator[tuple[Json, Line, Json]]:
    """Yield each change with its commit, oldest first."""
    lines = [line for group in tables(record).values() for line in group]
    for position, commit in enumerate(record.settings["commits"]):
        for line in lines:
            if (point := line.series["points"][position])["change"]:
                yield commit, line, point


def short(commit: Json) -> str:
    return str(commit["commit"][:HASH_LENGTH])


def title(record: Record) -> str:
    return f"History of {counted(len(record.settings['commits']), 'commit')} on {record.settings['machine']}"


def first_line(reason: str) -> str:
    return reason.partition("\n")[0]


def history_text(record: Record) -> str:
    rows = [
        (
            *(short(commit), line.name, QUANTITIES[line.quantity], line.written(point["before"]), line.text(point)),
            *(CHANGES[point["change"]], first_line(point["reason"])),
        )
        for commit, line, point in changes(record)
    ]
    headers = "commit", "of", "quantity", "before", "after", "change", "reason"
    changed = table(headers, rows, right=("before", "after")) if rows else "Nothing changed."
    return paragraphs(title(record), *(_text(record, *each) for each in tables(record).items()), changed)


def _text(record: Record, heading: str, lines: list[Line]) -> str:
    headers = [line.heading for line in lines]
    rows = [
        (short(commit), *(line.text(line.series["points"][position]) for line in lines))
        for position, commit in enumerate(record.settings["commits"])
    ]
    return f"{heading}\n{table(['commit', *headers], rows, right=headers)}"


def _title(line: Line) -> str:
    unit = line.series["unit"]
    return {
        "ratio": f"Speed-up of {line.owner} {line.series.get('column') or 'over its reference'}",
        "cell": f"Errors in the study {line.owner}",
        "time": f"Time of {line.owner}",
        "memory": f"Peak memory of {line.owner}",
        "error": f"Error of {line.owner}" + f" ({unit})" * (unit != "error"),
    }[line.quantity]
