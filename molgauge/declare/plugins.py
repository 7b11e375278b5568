"""The methods and laws that installed packages offer. Each is imported only when it is asked for."""

from collections import defaultdict
from importlib.metadata import entry_points
from pathlib import Path

from molgauge.declare.project import Entry


def installed(table: str) -> dict[str, list[Entry]]:
    """Return the entry points of the group `molgauge.TABLE`, by name."""
    found = defaultdict(list)
    for point in entry_points(group=f"molgauge.{table}"):
        package = f"the installed package {point.dist.name if point.dist else point.module}"
        key = f'entry-points."molgauge.{table}".{point.name}'
        found[point.name].append(Entry(f"{point.module}:{point.attr or ''}", Path(package), key))
    return dict(found)
