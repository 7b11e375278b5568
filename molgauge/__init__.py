"""A benchmark and test harness for molecular computation.

PYTEST_DONT_REWRITE: pytest loads a plugin from this package, and would warn if it had been imported first.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from molgauge.api import bench, check, get, replay
    from molgauge.compare_api import compare
    from molgauge.declare.accuracy import Accuracy
    from molgauge.declare.arguments import Seed
    from molgauge.declare.claim import Claim, Estimate
    from molgauge.declare.document import Document
    from molgauge.declare.errors import UsageError
    from molgauge.declare.exhibits import Figure, Panel, Series, Table
    from molgauge.declare.files import FileInput
    from molgauge.declare.implementation import Implementation
    from molgauge.declare.inputs import Tag, input_kind
    from molgauge.declare.judge import Measurement
    from molgauge.declare.law import Law, audit, law
    from molgauge.declare.method import Method, Workload
    from molgauge.declare.needs import DataSet, NotTestable, Package
    from molgauge.declare.record import Record
    from molgauge.declare.run import Run
    from molgauge.declare.runner import Runner
    from molgauge.declare.study import Study
    from molgauge.declare.symmetry import Changed, Transform, invariant
    from molgauge.declare.trainable import Trainable
    from molgauge.report.pages import write_report
    from molgauge.report.terminal import summary
    from molgauge.run_api import run
    from molgauge.study_api import reproduce
    from molgauge.train_api import train

__version__ = "0.1.0"
__all__ = [
    "Accuracy",
    "Changed",
    "Claim",
    "DataSet",
    "Document",
    "Estimate",
    "Figure",
    "FileInput",
    "Implementation",
    "Law",
    "Measurement",
    "Method",
    "NotTestable",
    "Package",
    "Panel",
    "Record",
    "Run",
    "Runner",
    "Seed",
    "Series",
    "Study",
    "Table",
    "Tag",
    "Trainable",
    "Transform",
    "UsageError",
    "Workload",
    "audit",
    "bench",
    "check",
    "compare",
    "get",
    "input_kind",
    "invariant",
    "law",
    "replay",
    "reproduce",
    "run",
    "summary",
    "train",
    "write_report",
]

_HOMES = {
    "Accuracy": "declare.accuracy",
    "Changed": "declare.symmetry",
    "Claim": "declare.claim",
    "DataSet": "declare.needs",
    "Document": "declare.document",
    "Estimate": "declare.claim",
    "Figure": "declare.exhibits",
    "FileInput": "declare.files",
    "Implementation": "declare.implementation",
    "Law": "declare.law",
    "Measurement": "declare.judge",
    "Method": "declare.method",
    "NotTestable": "declare.needs",
    "Package": "declare.needs",
    "Panel": "declare.exhibits",
    "Record": "declare.record",
    "Run": "declare.run",
    "Runner": "declare.runner",
    "Seed": "declare.arguments",
    "Series": "declare.exhibits",
    "Study": "declare.study",
    "Table": "declare.exhibits",
    "Tag": "declare.inputs",
    "Trainable": "declare.trainable",
    "Transform": "declare.symmetry",
    "UsageError": "declare.errors",
    "Workload": "declare.method",
    "audit": "declare.law",
    "compare": "compare_api",
    "input_kind": "declare.inputs",
    "invariant": "declare.symmetry",
    "law": "declare.law",
    "reproduce": "study_api",
    "run": "run_api",
    "summary": "report.terminal",
    "train": "train_api",
    "write_report": "report.pages",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `molgauge --help` and each worker start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'molgauge' has no attribute {name!r}")
    return getattr(import_module(f"molgauge.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
