"""A file that is written over a long time, and appears whole or not at all."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from molgauge.declare.errors import UsageError


def beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name[-100:]}{suffix}")


def is_special(path: Path) -> bool:
    """Say whether it is such as /dev/stdout, which must not be replaced."""
    return path.is_relative_to("/dev/fd") or path == Path("/dev/stdout") or (path.exists() and not path.is_file())


@contextmanager
def drafted(path: Path) -> Iterator[BinaryIO]:
    """The draft has a fixed name, so that the next run takes over one that a killed run left."""
    if is_special(path):
        with path.open("ab") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = beside(path, ".partial")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o666), "wb") as stream:
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"another run is writing {path}") from None
        try:
            stream.truncate()
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            draft.replace(path)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
