"""Turns a project's entries into the methods, laws and implementations that they declare."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from molgauge.declare.accuracy import Accuracy
from molgauge.declare.blame import described, wrong_keyword
from molgauge.declare.command import EXAMPLE
from molgauge.declare.errors import UsageError, unknown
from molgauge.declare.implementation import Implementation
from molgauge.declare.law import Law
from molgauge.declare.loading import find
from molgauge.declare.method import Method, Workload
from molgauge.declare.project import Entry, Project

Declared = TypeVar("Declared")

KEY_TYPES = {
    "method": str,
    "target": str,
    "command": list,
    "device": str,
    "float32": bool,
    "options": dict,
    "length-unit": str,
    "limits": dict,
    "waive": dict,
}
TYPE_WORDS = {str: "text in quotes", bool: "true or false", dict: "a table", list: f"a list, as in {EXAMPLE}"}


def declared_implementations(project: Project, method: Method) -> list[Implementation]:
    found = []
    for name, entry in project.implementations.items():
        if entry.value.get("method") == method.name:
            with entry.blamed():
                found.append(_parsed(name, entry.value, entry.file, method))
    return found


def require_known_methods(project: Project, names: list[str]) -> None:
    """Refuse an entry that no method would ever read."""
    for entry in project.implementations.values():
        with entry.blamed():
            if "method" not in entry.value:
                _require_keys(entry.value, [key for key, value in entry.value.items() if type(value) in (int, float)])
            if (name := entry.value["method"]) not in names:
                raise unknown("method", str(name), names)
    for name, entry in project.laws.items():
        with entry.blamed():
            if name not in names:
                raise unknown("method", name, names)


def imported_method(entry: Entry, name: str, root: Path) -> Method:
    with entry.blamed():
        (method,) = _imported(entry.value, root, Method)
        if method.name != name:
            raise UsageError(f"its Method is named {method.name!r}, so its key must be too")
        method.require_sound()
    return method


def with_imported_laws(method: Method, entry: Entry, root: Path) -> Method:
    with entry.blamed():
        for target in [entry.value] if isinstance(entry.value, str) else entry.value:
            method = method.with_laws(_imported(target, root, Law))
    return method


def _imported(target: object, root: Path, kind: type[Declared]) -> list[Declared]:
    """Import a method, a law or a list of laws."""
    try:
        found = find(str(target), str(root), kind.__name__, lambda value: isinstance(value, kind))
    except UsageError:
        raise
    except (Exception, SystemExit) as error:
        refusal = isinstance(error, TypeError) and wrong_keyword(error, (Method, Law, Workload, Implementation))
        raise UsageError(refusal or f"importing {target} raised {described(error)}") from None
    each = list(found) if kind is Law and isinstance(found, list | tuple) else [found]
    for value in each:
        if not isinstance(value, kind):
            raise UsageError(f"{target} is {type(value).__name__}, not a molgauge.{kind.__name__}")
    return each


def _require_keys(table: Mapping[str, Any], classes: list[str]) -> None:
    for key, value in table.items():
        if key == "build":
            raise UsageError("build is a key of the whole project: move it up, to [tool.molgauge]")
        if key not in KEY_TYPES and key not in classes:
            raise unknown("key", key, [*KEY_TYPES, *classes])
        if key in KEY_TYPES and not isinstance(value, KEY_TYPES[key]):
            raise UsageError(f"{key} must be {TYPE_WORDS[KEY_TYPES[key]]}, not {value!r}")
    if "method" not in table:
        raise UsageError("the key method is missing")
    if not (table.get("target") or table.get("command")):
        raise UsageError(f'the key target is missing: give target = "FILE.py:NAME", or command = {EXAMPLE}')


def _parsed(name: str, table: Mapping[str, Any], file: Path, method: Method) -> Implementation:
    classes = [key for key in method.classes if key != "exact"]
    _require_keys(table, classes)
    if any(other.name == name for other in method.implementations):
        raise UsageError(f"{method.name} already has an implementation of this name")
    implementation = Implementation(
        name,
        table.get("target", ""),
        Accuracy.claimed(table.get("float32", False), **{key: table.get(key) for key in classes}),
        options=table.get("options", {}),
        length_unit=table.get("length-unit", "angstrom"),
        limits=table.get("limits", {}),
        waive=table.get("waive", {}),
        root=str(file.parent),
        declared_in=file.name,
        command=table.get("command", ()),
        device=table.get("device", "cpu"),
    )
    method.validate(implementation)
    return implementation
