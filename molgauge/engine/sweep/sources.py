"""The files that paths, folders and patterns name."""

import glob
import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from molgauge.declare.errors import UsageError


class Source(NamedTuple):
    name: str
    size: int = 0
    stamp: str = ""  # changes when the file does
    problem: str = ""  # why it cannot be read


def find_sources(paths: Iterable[str | os.PathLike[str]], suffixes: Sequence[str]) -> list[Source]:
    """Return each file once, in the order given. A file that is named is taken whatever its suffix."""
    search = _Search(suffixes)
    for path in paths:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise UsageError(f"a file, a folder or a pattern is needed, not {path!r:.60}")
        search.add(os.fspath(path))
    if not search.found:
        raise UsageError("name a file, a folder or a pattern")
    return list(search.found.values())


def stamp_of(status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


class _Search:
    """It works on strings: making a `Path` of each name takes longer than finding it."""

    def __init__(self, suffixes: Sequence[str]) -> None:
        self._suffixes = suffixes
        self._endings = tuple(suffix.lower() + packed for suffix in suffixes for packed in ("", ".gz"))
        self._real_folders: dict[str, str] = {}
        self.found: dict[tuple[str, str], Source] = {}  # by real folder and name

    def add(self, path: str) -> None:
        is_pattern = not os.path.lexists(path) and any(sign in path for sign in "*?[")
        matches = self._matches(path) if is_pattern else [path]
        empty = True
        for match in map(str, map(Path, matches)):
            for source in self._inside(match, ()) if os.path.isdir(match) else [_source(match)]:  # noqa: PTH112
                self._keep(source)
                empty = False
        if empty:
            problem = f"it holds no file that ends in {', '.join(self._suffixes)}" if matches else "no file matches it"
            self._keep(Source(path, problem=problem))

    def _matches(self, pattern: str) -> list[str]:
        """Leave out a README or the like, unless the pattern can have meant nothing else."""
        matches = sorted(glob.iglob(os.path.expanduser(pattern), recursive=True))  # noqa: PTH111, PTH207
        files = {match for match in matches if not os.path.isdir(match)}  # noqa: PTH112
        others = {file for file in files if not file.lower().endswith(self._endings)}
        return matches if others == set(matches) else [match for match in matches if match not in others]

    def _inside(self, folder: str, above: tuple[str, ...]) -> Iterator[Source]:
        if (real := os.path.realpath(folder)) in above:  # a link that leads back up
            return
        try:
            with os.scandir(folder) as listing:
                entries = sorted((each.name, each.is_dir()) for each in listing if not each.name.startswith("."))
        except OSError as error:
            yield Source(folder, problem=str(error.strerror))
            return
        prefix = "" if folder == "." else folder.rstrip("/") + "/"
        for name, is_folder in entries:
            if is_folder:
                yield from self._inside(prefix + name, (*above, real))
            elif name.lower().endswith(self._endings):
                yield _source(prefix + name)

    def _keep(self, source: Source) -> None:
        folder, name = os.path.split(source.name)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        self.found.setdefault((self._real_folders[folder], name), source)


def _source(name: str) -> Source:
    try:
        status = os.stat(name)  # noqa: PTH116
    except OSError as error:
        return Source(name, problem=str(error.strerror))
    if not stat.S_ISREG(status.st_mode):
        return Source(name, problem="it is not a regular file")
    return Source(name, status.st_size, stamp_of(status))
