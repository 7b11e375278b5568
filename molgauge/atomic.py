"""Files that appear whole or not at all. The harness and the science may both use this, so it imports neither."""

import errno
import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path, alone: bool = False) -> Iterator[BinaryIO]:
    """Give a file to write, which takes the place and the permissions of `path` if the block ends without an error.

    `alone` is for the result of long work. It shuts other writers out, takes over the draft of one that was killed, and
    waits for the disk, which is too slow for the hundreds of files in a report.
    """
    if is_special(path):
        with path.open("ab") as stream:
            yield stream
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = beside(path, ".partial" if alone else f".{os.urandom(6).hex()}.tmp")
    with claimed(draft) as stream:
        try:
            stream.truncate()
            with suppress(OSError):
                shutil.copymode(path, draft)
            yield stream
            stream.flush()
            if alone:
                os.fsync(stream.fileno())
            draft.replace(path)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise


def write_atomically(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode(errors="backslashreplace"))


def claimed(path: Path) -> BinaryIO:
    """Open or make a file that no other process has claimed. Its owner moves or removes it before closing it."""
    file = os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666), "r+b")
    with suppress(BlockingIOError, FileNotFoundError):
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            if isinstance(error, BlockingIOError):  # any other comes from a file system without locks
                raise
        if os.path.samestat(os.fstat(file.fileno()), path.stat()):  # else it is by now its last owner's result
            return file
    file.close()
    raise BlockingIOError(errno.EAGAIN, "another run is writing it", str(path))


def beside(path: Path, suffix: str) -> Path:
    """Name a hidden neighbour, within the 255 bytes that a name may have."""
    return path.with_name(f".{os.fsencode(path.name)[-200:].decode(errors='ignore')}{suffix}")


def is_special(path: Path) -> bool:
    """Say whether it is such as /dev/stdout, which must not be replaced."""
    is_stream = path.is_relative_to("/dev/fd") or str(path) in ("/dev/stdout", "/dev/stderr")
    return is_stream or (path.exists() and not path.is_file())
