"""How many times as fast a GPU implementation is as `cpu` and the reference, without transfers and with them."""

from typing import NamedTuple

from molgauge.declare.devices import BASELINES
from molgauge.declare.record import Json, Record
from molgauge.report.text import duration, figures, table

HEADERS = ("implementation", "input", "transfers", "time", *(f"× {name}" for name in BASELINES))


class Baseline(NamedTuple):
    seconds: float
    scaled: bool  # from a smaller input, since it was too slow to time on this one


class Speedup(NamedTuple):
    name: str
    input: str
    transfers: str  # "without" or "with"
    seconds: float
    baselines: list[Baseline | None]

    @property
    def cells(self) -> list[str]:
        times = ("" if b is None else "about " * b.scaled + figures(b.seconds / self.seconds) for b in self.baselines)
        return [self.name, self.input, self.transfers, duration(self.seconds), *times]


def speedups(record: Record) -> list[Speedup]:
    """List them for each input on which a GPU implementation has a rank."""
    timings = {entry["name"]: entry["timings"] for entry in record.implementations}
    return [
        Speedup(name, row["input"], transfers, row[key], [_baseline(timings.get(b, []), row) for b in BASELINES])
        for name, rows in timings.items()
        for row in rows
        if row["rank"] and "seconds_with_transfers" in row
        for transfers, key in (("without", "seconds"), ("with", "seconds_with_transfers"))
    ]


def caption(record: Record) -> str:
    scaled = any(baseline and baseline.scaled for each in speedups(record) for baseline in each.baselines)
    return (
        f"On {record.provenance.get('gpu', 'a GPU')}. Elsewhere, a GPU's time is for arrays that are there already.\n"
        "Transfers move the arguments there, and the result back."
        + ' "About" scales a slow baseline up from a smaller input.'
        * scaled
    )


def speedups_text(record: Record) -> str:
    if not (rows := [each.cells for each in speedups(record)]):
        return ""
    return "\n".join(["Speed-up on the GPU", table(HEADERS, rows, right=HEADERS[3:]), caption(record)])


def _baseline(rows: list[Json], beside: Json) -> Baseline | None:
    timed = [row for row in rows if row["rank"] and 0 < row["size"] <= beside["size"]]
    nearest = max(timed, key=lambda row: (row["input"] == beside["input"], row["size"]), default=None)
    if nearest is None:
        return None
    return Baseline(nearest["seconds"] * beside["size"] / nearest["size"], nearest["input"] != beside["input"])
