"""Plans a starter implementation or study, with its declaration."""

import importlib
import itertools
import os
import re
from collections.abc import Container
from pathlib import Path

from molgauge.catalog.studies import studies
from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.declare.loading import load
from molgauge.declare.method import Method
from molgauge.declare.project import Project
from molgauge.scaffold.declaration import declare, keys_of
from molgauge.scaffold.filling import filled
from molgauge.scaffold.plan import Plan


def add_implementation(plan: Plan, project: Project, method: Method) -> None:
    stem = "my-" + re.sub(r"\W+", "-", method.name)
    own = (name for name, entry in project.implementations.items() if entry.value["method"] == method.name)
    if name := next((name for name in own if re.fullmatch(rf"{stem}(-\d+)?", name)), None):
        plan.notes.append(f"{project.implementations[name].file.name} already declares {name}.")
    else:
        name, file = _unused(stem, project.root, {*project.implementations, *(i.name for i in method.implementations)})
        source, function = _source(method, project.root)
        plan.create(file, source)
        keys = keys_of(method.starter or Implementation(name), method.name, f"{file.name}:{function}")
        declare(plan, project.root, "implementations", name, keys)
    plan.next_command = "pytest"


def add_study(plan: Plan, project: Project) -> None:
    if name := next((name for name in project.studies if re.fullmatch(r"my-study(-\d+)?", name)), None):
        plan.notes.append(f"{project.studies[name].file.name} already declares {name}.")
    else:
        name, file = _unused("my-study", project.root, studies(project))
        plan.create(file, filled("study.py", name=name))
        declare(plan, project.root, "studies", name, f"{file.name}:study")
    plan.next_command = f"molgauge reproduce {name}"


def _unused(stem: str, root: Path, taken: Container[str]) -> tuple[str, Path]:
    """Return a name that nothing is declared under, and whose file does not exist."""
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    pairs = ((name, root / f"{name.replace('-', '_')}.py") for name in names if name not in taken)
    return next((name, file) for name, file in pairs if not os.path.lexists(file))


def _source(method: Method, root: Path) -> tuple[str | bytes, str]:
    """Return the text of a starter's file, and the name of its function."""
    if method.starter is None:
        return filled("delegate.py", method=method.name, parameters=method.parameters), "compute"
    described = method.starter.to_json()
    target, folder = described["target"], str(root) if isinstance(method.starter.target, str) else described["root"]
    if not target:
        raise UsageError(f"the starter of {method.name} must be a function at the top of a file, with plain options")
    load(target, folder)
    place, _, function = target.rpartition(":")
    file = Path(folder, place) if place.endswith(".py") else Path(str(importlib.import_module(place).__file__))
    return file.read_bytes(), function
