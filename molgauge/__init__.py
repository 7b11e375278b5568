"""A benchmark and test harness for molecular computation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from molgauge.api import bench, check, get, replay
    from molgauge.declare.accuracy import Accuracy
    from molgauge.declare.claim import Claim, Estimate
    from molgauge.declare.errors import UsageError
    from molgauge.declare.exhibits import Figure, Panel, Series, Table
    from molgauge.declare.implementation import Implementation
    from molgauge.declare.needs import DataSet, NotTestable, Package
    from molgauge.declare.record import Record
    from molgauge.declare.run import Run
    from molgauge.declare.study import Study
    from molgauge.report.pages import write_report
    from molgauge.report.terminal import summary
    from molgauge.study_api import reproduce

__version__ = "0.1.0"
__all__ = [
    "Accuracy",
    "Claim",
    "DataSet",
    "Estimate",
    "Figure",
    "Implementation",
    "NotTestable",
    "Package",
    "Panel",
    "Record",
    "Run",
    "Series",
    "Study",
    "Table",
    "UsageError",
    "bench",
    "check",
    "get",
    "replay",
    "reproduce",
    "summary",
    "write_report",
]

_HOMES = {
    "Accuracy": "declare.accuracy",
    "Claim": "declare.claim",
    "DataSet": "declare.needs",
    "Estimate": "declare.claim",
    "Figure": "declare.exhibits",
    "Implementation": "declare.implementation",
    "NotTestable": "declare.needs",
    "Package": "declare.needs",
    "Panel": "declare.exhibits",
    "Record": "declare.record",
    "Run": "declare.run",
    "Series": "declare.exhibits",
    "Study": "declare.study",
    "Table": "declare.exhibits",
    "UsageError": "declare.errors",
    "reproduce": "study_api",
    "summary": "report.terminal",
    "write_report": "report.pages",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `molgauge --help` and each worker start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'molgauge' has no attribute {name!r}")
    return getattr(import_module(f"molgauge.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
