"""Asks a revision what it declares. That imports its code, so it happens in a worker."""

import importlib
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.method import Method
from molgauge.declare.project import Project
from molgauge.declare.registry import Registry
from molgauge.engine.revisions.isolation import Revision
from molgauge.engine.worker import Mishap, Worker

IMPORT_SECONDS = 300.0
REFERENCE_OF = f"{__name__}:reference_of"


@dataclass(frozen=True)
class Survey:
    implementations: dict[tuple[str, str], Implementation] = field(default_factory=dict)  # by method and name
    parts: dict[str, list[str]] = field(default_factory=dict)  # each method's laws, inputs and workloads
    studies: dict[str, str] = field(default_factory=dict)  # name → target


def surveyed(revision: Revision) -> Survey:
    """Return what the revision's project answers for, or raise a `UsageError` if it cannot be read."""
    project = Project.around(revision.project)
    if not (project.is_molgauge or project.methods or project.laws):  # then nothing of its own is imported
        return _survey(revision)
    with closing(Worker()) as worker:
        try:
            worker.ask("call", revision.enter, seconds=IMPORT_SECONDS)
            return worker.ask("call", _survey, revision, seconds=IMPORT_SECONDS)
        except Mishap as mishap:
            lead = "" if mishap.manner == "usage" else "reading the declarations "
            raise UsageError(f"{lead}{mishap.summary}\n{mishap.detail}".strip()) from None


def reference_of(*args: Any, method: str) -> Any:
    """Call a method's reference, in a worker that has entered a revision."""
    return _method_here(method).reference(*args)


@cache
def _method_here(name: str) -> Method:
    return _registry(Path.cwd()).method(name)


def _registry(project: Path) -> Registry:
    # By name, since in molgauge's own repository the catalog is part of what is being compared.
    return Registry(importlib.import_module("molgauge.catalog").methods(), project)


def _parts(method: Method) -> list[str]:
    names = {"laws": method.all_laws, "inputs": [kind.name for kind in method.inputs], "workloads": method.workloads}
    return [f"{part}/{name}" for part, each in names.items() for name in each]


def _survey(revision: Revision) -> Survey:
    registry = _registry(revision.project)
    project, own = registry.project, registry.own()
    built_in = importlib.import_module("molgauge.catalog.studies").OURS if project.is_molgauge else {}
    return Survey(
        {(method.name, each.name): _by_address(each) for method, each in own},
        {method.name: _parts(method) for method, _ in own},
        built_in | {name: entry.value for name, entry in project.studies.items()},
    )


def _by_address(implementation: Implementation) -> Implementation:
    """Replace a function with the target that imports it, if there is one."""
    if isinstance(implementation.target, str):
        return implementation
    return Implementation.from_json(implementation.to_json())
