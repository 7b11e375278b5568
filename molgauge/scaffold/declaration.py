"""Adds an entry to molgauge.toml, and keeps its comments and layout."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from molgauge.declare.errors import UsageError
from molgauge.declare.implementation import Implementation
from molgauge.scaffold.plan import Plan

BYTE_ORDER_MARK = "\ufeff"


def keys_of(implementation: Implementation, method: str, target: str) -> dict[str, Any]:
    """Return the table that declares an implementation like this one."""
    accuracy = implementation.accuracy
    optional = {
        accuracy.name: accuracy.value,
        "float32": accuracy.float32,
        "options": dict(implementation.options),
        "length-unit": implementation.length_unit != "angstrom" and implementation.length_unit,
        "device": implementation.device != "cpu" and implementation.device,
        "limits": {name: list(ends) for name, ends in implementation.limits.items()},
        "waive": dict(implementation.waive),
    }
    return {"method": method, "target": target} | {key: value for key, value in optional.items() if value}


def declare(plan: Plan, root: Path, table: str, name: str, value: str | Mapping[str, Any]) -> None:
    file, addition = root / "molgauge.toml", tomlkit.dumps({table: {name: value}})
    if not file.is_file():
        if file.is_symlink() or file.exists():
            raise UsageError(f"{file} is in the way, and is not a file")
        plan.create(file, addition)
        return
    whole = file.read_bytes().decode()
    text = whole.removeprefix(BYTE_ORDER_MARK)
    wanted = tomllib.loads(text)
    wanted.setdefault(table, {})[name] = value
    ending = "\r\n" if "\r\n" in text else "\n"
    gap = ending * (bool(text) + (text[-1:] not in "\n"))
    longer = text + gap + addition.replace("\n", ending)
    if _read(longer) != wanted:  # TOML lets no table be opened twice
        document: Any = tomlkit.parse(text)
        document[table][name] = value
        longer = tomlkit.dumps(document)
    if _read(longer) != wanted:
        raise UsageError(f"{file} is laid out in a way that cannot take this entry:\n{addition}")
    plan.extended[file] = whole[: len(whole) - len(text)] + longer


def _read(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None
