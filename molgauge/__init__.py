"""A benchmark and test harness for molecular computation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from molgauge.api import bench, check, get, replay
    from molgauge.declare.accuracy import Accuracy
    from molgauge.declare.errors import UsageError
    from molgauge.declare.implementation import Implementation
    from molgauge.declare.record import Record
    from molgauge.report.terminal import summary

__version__ = "0.1.0"
__all__ = ["Accuracy", "Implementation", "Record", "UsageError", "bench", "check", "get", "replay", "summary"]

_HOMES = {
    "Accuracy": "declare.accuracy",
    "Implementation": "declare.implementation",
    "Record": "declare.record",
    "UsageError": "declare.errors",
    "summary": "report.terminal",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `molgauge --help` and each worker start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'molgauge' has no attribute {name!r}")
    return getattr(import_module(f"molgauge.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
