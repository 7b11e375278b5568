"""The declarations of every method, by family."""

from importlib.metadata import entry_points

from molgauge.catalog.surface.sasa import sasa
from molgauge.declare.method import Method


def methods() -> list[Method]:
    """Return our methods, and those that installed packages offer under the entry point `molgauge.methods`."""
    return [sasa, *(entry.load() for entry in entry_points(group="molgauge.methods"))]
