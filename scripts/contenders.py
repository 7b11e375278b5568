"""Declared implementations at other accuracies, and their timings, for the measuring scripts."""

from dataclasses import replace
from typing import Any

from molgauge import Implementation, Method, Record
from molgauge.declare.record import Json


def at(method: Method, name: str, samples: int, label: str = "", **options: Any) -> Implementation:
    """Return a declared implementation with this many points or slices."""
    (declared,) = (each for each in method.implementations if each.name == name)
    return replace(
        declared,
        name=f"{name} {samples} {label}".strip(),
        accuracy=replace(declared.accuracy, value=samples),
        options={declared.accuracy.name: samples, **options},
    )


def zsasa_modes(method: Method, points: int) -> list[Implementation]:
    """Return zsasa with its table and without. Which is faster depends on the size, the points and the machine."""
    return [at(method, "zsasa", points, "filter", filtered=True), at(method, "zsasa", points, "plain", filtered=False)]


def timings(record: Record) -> dict[str, tuple[list[Json], list[Json]]]:
    """Return, for each input, our timings and the peers', each with its name and the fastest first."""
    found: dict[str, tuple[list[Json], list[Json]]] = {}
    rows = [(row, entry) for entry in record.implementations for row in entry["timings"] if "seconds" in row]
    for row, entry in sorted(rows, key=lambda pair: (pair[0]["size"], pair[0]["seconds"])):
        is_peer = entry["declaration"]["role"] == "peer"
        if is_peer or row["status"] == "timed":
            found.setdefault(row["input"], ([], []))[is_peer].append(row | {"name": entry["name"]})
    return found


def lead(ours: Json, peer: Json) -> str:
    def described(row: Json) -> str:
        return f"{row['name']} ({1e6 * row['seconds'] / row['size']:.3g} µs, error {row['mean_error']:.2g} Å²)"

    ratio = peer["seconds"] / ours["seconds"]
    return f"{ours['input']}: {described(ours)} is {ratio:.1f} times as fast as {described(peer)}"
