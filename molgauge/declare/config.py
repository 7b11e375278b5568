"""Implementations that a project declares in molgauge.toml or pyproject.toml."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from molgauge.declare.accuracy import Accuracy
from molgauge.declare.errors import UsageError, unknown
from molgauge.declare.implementation import Implementation
from molgauge.declare.method import Method

KEY_TYPES = {
    "method": str,
    "target": str,
    "float32": bool,
    "options": dict,
    "length-unit": str,
    "limits": dict,
    "waive": dict,
}
TYPE_WORDS = {str: "text in quotes", bool: "true or false", dict: "a table"}


def declared_implementations(start: Path, methods: Mapping[str, Method]) -> list[tuple[Method, Implementation]]:
    """Read the declarations of the nearest project at or above `start`."""
    found: list[tuple[Method, Implementation]] = []
    for file in _project_files(start):
        for name, table in _tables(file).items():
            try:
                method, implementation = _parsed(name, table, file, methods)
                taken = [*method.implementations, *(other for owner, other in found if owner is method)]
                if any(other.name == name for other in taken):
                    raise UsageError(f"{method.name} already has an implementation of this name")
            except UsageError as error:
                raise UsageError(f"{file}, implementations.{name}: {error}") from None
            found.append((method, implementation))
    return found


def _project_files(start: Path) -> Iterator[Path]:
    for folder in (start, *start.parents):
        files = [file for file in (folder / "molgauge.toml", folder / "pyproject.toml") if file.is_file()]
        yield from files
        if files or (folder / ".git").exists():
            return


def _tables(file: Path) -> Mapping[str, Any]:
    try:
        document = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"{file} cannot be read as TOML: {error}") from None
    sections = [document.pop("tool", {}).get("molgauge", {})]
    if file.name == "molgauge.toml":
        sections.append(document)
    tables: dict[str, Any] = {}
    for section in sections:
        for key, value in section.items():
            if key != "implementations":
                raise UsageError(f"{file}: {unknown('key', key, ['implementations'])}")
            if not isinstance(value, dict) or not all(isinstance(table, dict) for table in value.values()):
                raise UsageError(f"{file}: give each implementation a table, [tool.molgauge.implementations.NAME]")
            if twice := tables.keys() & value.keys():
                raise UsageError(f"{file} declares {min(twice)} twice")
            tables |= value
    return tables


def _parsed(
    name: str, table: Mapping[str, Any], file: Path, methods: Mapping[str, Method]
) -> tuple[Method, Implementation]:
    classes = list(dict.fromkeys(key for method in methods.values() for key in method.classes if key != "exact"))
    for key, value in table.items():
        if key not in KEY_TYPES and key not in classes:
            raise unknown("key", key, [*KEY_TYPES, *classes])
        if key in KEY_TYPES and not isinstance(value, KEY_TYPES[key]):
            raise UsageError(f"{key} must be {TYPE_WORDS[KEY_TYPES[key]]}, not {value!r}")
    for key in ("method", "target"):
        if key not in table:
            raise UsageError(f"the key {key} is missing")
    if table["method"] not in methods:
        raise unknown("method", table["method"], methods)
    implementation = Implementation(
        name,
        table["target"],
        Accuracy.claimed(table.get("float32", False), **{key: table.get(key) for key in classes}),
        options=table.get("options", {}),
        length_unit=table.get("length-unit", "angstrom"),
        limits=table.get("limits", {}),
        waive=table.get("waive", {}),
        root=str(file.parent),
        declared_in=file.name,
    )
    method = methods[table["method"]]
    method.validate(implementation)
    return method, implementation
