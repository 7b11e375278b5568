"""The files that a worker's answers depend on: its modules, its libraries, and whatever else Python reads for it."""

import os
import sys
from collections.abc import Iterable
from typing import Any

from molgauge.engine.fingerprints import loaded_files

SYSTEM = ("/proc/", "/sys/", "/dev/")
CACHES = (".pyc", ".nbi", ".nbc")  # Python's and numba's, which follow from the source

_read: set[str] = set()
_written: set[str] = set()
_modules = 0


def watch() -> None:
    sys.addaudithook(_note)  # which cannot be removed, so this is for a worker only


def gathered(inputs: Iterable[str] = ()) -> set[str]:
    """Return the files used since the last call, apart from the inputs and the worker's own scratch files."""
    global _modules
    read = set(map(os.path.abspath, _read - _written)) - set(map(os.path.abspath, inputs))
    found = {file for file in read if not file.startswith(SYSTEM) and os.path.isfile(file)}  # noqa: PTH113
    _read.clear()
    _written.clear()
    if len(sys.modules) != _modules:
        _modules = len(sys.modules)
        found |= loaded_files()
    return found


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("open", "ctypes.dlopen") and isinstance(arguments[0], str | bytes | os.PathLike):
        is_written = event == "open" and arguments[2] & os.O_ACCMODE != os.O_RDONLY
        if not (file := os.fsdecode(arguments[0])).endswith(CACHES):
            (_written if is_written else _read).add(file)
