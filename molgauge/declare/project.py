"""What a project's molgauge.toml and pyproject.toml say. Nothing that they name is imported here."""

import difflib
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
KEYS = (*TABLES, "build")
ENTRY_POINTS = {f"molgauge.{key}": key for key in ("methods", "laws", "studies")}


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
            project, files = cls(folder), [folder / name for name in FILES if (folder / name).is_file()]
            for file in files:
                project._read(file)
            if not project.declares:
                _refuse_misnamed_file(folder)
            if files:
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
        _refuse_misplaced_tables(document, file)
        self._read_section(_table(_table(document, "tool", file), "molgauge", file), file)
        if file.name == "molgauge.toml":
            self._read_section({key: value for key, value in document.items() if key != "tool"}, file)
        else:
            self._read_metadata(_table(document, "project", file), file)

    def _read_section(self, section: Mapping[str, Any], file: Path) -> None:
        for key, value in section.items():
            if key == "build":
                if not isinstance(value, str):
                    raise UsageError(f"{file}: build must be a shell command in quotes, not {value!r}")
                self.build = value
            elif key not in TABLES:
                inner = f". {key} belongs in [tool.molgauge.implementations.NAME]" * (key in ("method", "target"))
                raise UsageError(f"{file}: {unknown('key', key, KEYS)}{inner * (not isinstance(value, dict))}")
            else:
                (kind, example), entries = TABLES[key], getattr(self, key)
                if not isinstance(value, dict):
                    raise UsageError(f"{file}, {key}: this must be a table, and each entry {example}")
                for name, each in value.items():
                    if not isinstance(each, kind):
                        raise UsageError(f"{file}, {key}.{name}: give each entry of {key} {example}")
                    if name in entries:
                        raise UsageError(f"{file} declares {name} twice")
                    entries[name] = Entry(each, file, f"{key}.{name}")

    def _read_metadata(self, metadata: Mapping[str, Any], file: Path) -> None:
        """Take the project's entry points from its file, so that they hold before an install and in any revision."""
        self.name, groups = metadata.get("name", ""), _table(metadata, "entry-points", file)
        for group in groups:
            if key := ENTRY_POINTS.get(group):
                for name, target in _table(groups, group, file).items():
                    entry = Entry(str(target), file, f'project.entry-points."{group}".{name}')
                    if key == "laws" and name in self.laws:  # both hold
                        entry = self.laws[name]._replace(value=[*self.laws.pop(name).value, entry.value])
                    getattr(self, key).setdefault(name, entry)
            elif _resembles(group.partition(".")[0], "molgauge"):
                raise UsageError(f"{file}: {unknown('group of entry points', group, ENTRY_POINTS)}")


def _table(parent: Mapping[str, Any], key: str, file: Path) -> Mapping[str, Any]:
    if not isinstance(table := parent.get(key, {}), dict):
        raise UsageError(f"{file}: {key} must be a table, not {table!r:.60}")
    return table


def _resembles(name: str, *right: str) -> bool:
    return bool(difflib.get_close_matches(name.lower(), right, cutoff=0.8))


def _refuse_misplaced_tables(document: Mapping[str, Any], file: Path) -> None:
    """Refuse what is plainly meant for molgauge, but would be passed over as another tool's."""
    tables: dict[tuple[str, ...], Any] = {(name,): each for name, each in document.items() if isinstance(each, dict)}
    for (top,), table in list(tables.items()):
        if _resembles(top, "tool"):
            tables |= {(top, name): inner for name, inner in table.items() if isinstance(inner, dict)}
    for path, table in tables.items():
        ours = _resembles(path[-1], "molgauge") and any(_resembles(key, *KEYS) for key in table)
        if ours and path != ("tool", "molgauge"):
            raise UsageError(f"{file}: unknown table [{'.'.join(path)}]. Did you mean [tool.molgauge]?")
    if file.name == "pyproject.toml" and "implementations" in document:
        raise UsageError(f"{file}: unknown table [implementations]. Did you mean [tool.molgauge.implementations]?")


def is_misnamed(file: Path) -> bool:
    """Say whether a file was plainly meant to be molgauge.toml."""
    other = file.suffix == ".toml" and file.name not in FILES
    return other and len(file.stem) <= len(".molgauge") and _resembles(file.stem, "molgauge")


def _refuse_misnamed_file(folder: Path) -> None:
    for file in filter(is_misnamed, folder.glob("*.toml")):
        raise UsageError(f"{file} is not read. Did you mean to name it molgauge.toml?")
