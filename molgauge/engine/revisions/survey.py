"""Asks a revision what it declares. That imports its code, so it happens in a worker."""

import importlib
from contextlib import closing
from dataclasses import dataclass, field

from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.project import Project
from molgauge.declare.registry import Registry
from molgauge.engine.revisions.isolation import Revision
from molgauge.engine.worker import Mishap, Worker

IMPORT_SECONDS = 300.0


@dataclass(frozen=True)
class Survey:
    implementations: dict[tuple[str, str], Implementation] = field(default_factory=dict)  # by method and name
    laws: dict[str, list[str]] = field(default_factory=dict)  # by method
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


def _survey(revision: Revision) -> Survey:
    # By name, since in molgauge's own repository the catalog is part of what is being compared.
    registry = Registry(importlib.import_module("molgauge.catalog").methods(), revision.project)
    project, own = registry.project, registry.own()
    built_in = importlib.import_module("molgauge.catalog.studies").OURS if project.is_molgauge else {}
    return Survey(
        {(method.name, each.name): _by_address(each) for method, each in own},
        {method.name: list(method.all_laws) for method, _ in own},
        built_in | {name: entry.value for name, entry in project.studies.items()},
    )


def _by_address(implementation: Implementation) -> Implementation:
    """Replace a function with the target that imports it, if there is one."""
    if isinstance(implementation.target, str):
        return implementation
    return Implementation.from_json(implementation.to_json())
