"""Digests of the data and the code that a study's results depend on."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

MOST_IN_FOLDER = 1000  # a model's folder has a handful


def sha256(place: Path) -> str:
    """Hash a file; or a folder, by the hashes and relative paths of its files."""
    if place.is_dir():
        return digest([(sha256(file), file.relative_to(place).as_posix()) for file in _files(place)])
    with place.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def folder_stamp(folder: Path) -> str:
    """Return a digest that changes with any file in the folder, without reading what may be gigabytes."""
    stats = [(str(file), file.stat()) for file in _files(folder)]
    return digest([(name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in stats])


def loaded_files() -> set[str]:
    """Return the files of all imported modules."""
    # Through `__dict__`, since asking a lazy module for an attribute would import it.
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    return {file for file in files if isinstance(file, str) and os.path.isfile(file)}  # noqa: PTH113


def files_named(values: Iterable[object], root: Path) -> set[str]:
    """Return the files that any of these values happen to name from `root`, and those in a folder that a path names."""
    found = set()
    for value in values:
        if isinstance(value, str | Path) and value:
            place = root / os.path.expanduser(value)  # noqa: PTH111
            if os.path.isfile(place):  # noqa: PTH113
                found.add(str(place))
            elif os.path.isdir(place) and not root.resolve().is_relative_to(place.resolve()):  # noqa: PTH112
                found.update(map(str, islice(_files(place), MOST_IN_FOLDER)))
    return found


def code_stamp(file: str) -> str:
    """Return a digest of a module. Compiled ones can be huge, and go by their size and date."""
    path = Path(file)
    if path.suffix == ".py":
        return sha256(path)
    stat = path.stat()
    return f"{stat.st_size} {stat.st_mtime_ns}"


def _files(folder: Path) -> Iterator[Path]:
    """Walk in a fixed order, through links, and past what is hidden, such as .git and our own checkpoints."""
    seen = set()
    for top, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(top)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__pycache__")
        files = (Path(top, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(Path.is_file, files)
