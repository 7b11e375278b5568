"""What a project's molgauge.toml and pyproject.toml say. Nothing that they name is imported here."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from molgauge.declare.errors import UsageError, unknown

FILES = ("molgauge.toml", "pyproject.toml")
# Each table, with the type of its entries and an example of one.
TABLES: dict[str, tuple[type, str]] = {
    "implementations": (dict, "a table, [tool.molgauge.implementations.NAME]"),
    "methods": (str, 'a target, as in NAME = "FILE.py:NAME"'),
    "laws": (list, 'a list of targets, as in METHOD = ["FILE.py:NAME"]'),
    "studies": (str, 'a target, as in NAME = "FILE.py:NAME"'),
    "accept": (str, 'its reason, as in "NAME" = "why"'),
}


class Entry(NamedTuple):
    value: Any
    file: Path
    key: str

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Say where it is written, if it turns out to be wrong."""
        try:
            yield
        except UsageError as error:
            raise UsageError(f"{self.file}, {self.key}: {error}") from None


@dataclass
class Project:
    root: Path
    name: str = ""  # of its distribution
    build: str = ""  # a shell command
    implementations: dict[str, Entry] = field(default_factory=dict)
    methods: dict[str, Entry] = field(default_factory=dict)
    laws: dict[str, Entry] = field(default_factory=dict)  # by the method that they are added to
    studies: dict[str, Entry] = field(default_factory=dict)
    accept: dict[str, Entry] = field(default_factory=dict)  # changes that `compare` lets through

    @classmethod
    def around(cls, start: Path) -> Self:
        """Read the nearest project at or above `start`. Where there is none, the result declares nothing."""
        for folder in (start, *start.parents):
            if files := [folder / name for name in FILES if (folder / name).is_file()]:
                project = cls(folder)
                for file in files:
                    project._read(file)
                return project
            if (folder / ".git").exists():
                break
        return cls(start)

    @property
    def declares(self) -> bool:
        return bool(self.implementations or self.methods or self.laws or self.studies)

    @property
    def is_molgauge(self) -> bool:
        """Whether the built-in methods and studies are this project's own."""
        return self.name == "molgauge"

    def _read(self, file: Path) -> None:
        try:
            document = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise UsageError(f"{file} cannot be read as TOML: {error}") from None
        self._read_section(document.pop("tool", {}).get("molgauge", {}), file)
        if file.name == "molgauge.toml":
            self._read_section(document, file)
        else:
            self._read_metadata(document.get("project", {}), file)

    def _read_section(self, section: Mapping[str, Any], file: Path) -> None:
        for key, value in section.items():
            if key == "build":
                if not isinstance(value, str):
                    raise UsageError(f"{file}: build must be a shell command in quotes, not {value!r}")
                self.build = value
            elif key not in TABLES:
                raise UsageError(f"{file}: {unknown('key', key, [*TABLES, 'build'])}")
            else:
                (kind, example), entries = TABLES[key], getattr(self, key)
                if not isinstance(value, dict) or not all(isinstance(each, kind) for each in value.values()):
                    raise UsageError(f"{file}: give each entry of {key} {example}")
                if twice := entries.keys() & value.keys():
                    raise UsageError(f"{file} declares {min(twice)} twice")
                entries |= {name: Entry(each, file, f"{key}.{name}") for name, each in value.items()}

    def _read_metadata(self, metadata: Mapping[str, Any], file: Path) -> None:
        """Take the project's entry points from its file, so that they hold before an install and in any revision."""
        self.name = metadata.get("name", "")
        for key in "methods", "laws", "studies":
            group = f"molgauge.{key}"
            for name, target in metadata.get("entry-points", {}).get(group, {}).items():
                entry = Entry([target] if key == "laws" else target, file, f'project.entry-points."{group}".{name}')
                getattr(self, key).setdefault(name, entry)
