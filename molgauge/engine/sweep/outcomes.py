"""What a job makes of one file. Its output is held back until the file is finished, so a bad file leaves none."""

import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from molgauge.declare.blame import described
from molgauge.declare.errors import Stopped, UsageError

IN_MEMORY = 1 << 20  # bytes of one file's output. More goes to disk


class Job(Protocol):
    def __call__(self, name: str, write: Callable[[bytes], None]) -> dict[str, Any]:
        """Write any output for one file, and return facts about it as JSON. A `UsageError` ends the sweep."""

    def used(self) -> set[str]:
        """Return the files that the job's own workers have come to depend on."""

    def close(self) -> None: ...


class Stretch(NamedTuple):
    """Output that lies in a file."""

    file: str
    start: int
    size: int


class Outcome(NamedTuple):
    name: str
    facts: dict[str, Any]
    output: bytes | Stretch = b""
    problem: str = ""  # why the file is bad

    @property
    def size(self) -> int:
        return len(self.output) if isinstance(self.output, bytes) else self.output.size

    def chunks(self) -> Iterator[bytes]:
        if isinstance(self.output, bytes):
            yield from filter(None, [self.output])
            return
        with open(self.output.file, "rb") as file:  # noqa: PTH123
            file.seek(self.output.start)
            for done in range(0, self.size, IN_MEMORY):
                yield file.read(min(IN_MEMORY, self.size - done))

    def discard(self) -> None:
        """Remove the file that a job's long output went to."""
        if isinstance(self.output, Stretch):
            Path(self.output.file).unlink(missing_ok=True)


def bad(name: str, problem: str) -> Outcome:
    return Outcome(name, {}, problem=" ".join(problem.split()).removeprefix(f"{name}: "))


def outcome_of(job: Job, name: str, scratch: Callable[[], str]) -> Outcome:
    """`scratch` gives the folder for long output."""
    spool = _Spool(scratch)
    try:
        return Outcome(name, job(name, spool.write), spool.output())
    except UsageError:
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error.__cause__, KeyboardInterrupt | Stopped):  # which numba hands on inside a SystemError
            raise error.__cause__ from None
        spool.discard()
        return bad(name, reason_of(error, name))


def reason_of(error: BaseException, name: str) -> str:
    if isinstance(error, OSError) and error.strerror and str(error.filename) == name:
        return error.strerror
    return (isinstance(error, ValueError | OSError) and str(error)) or described(error)


class _Spool:
    def __init__(self, scratch: Callable[[], str]) -> None:
        self._scratch, self._file = scratch, ""
        self._held: list[bytes] = []
        self._size = self._written = 0

    def write(self, data: bytes) -> None:
        self._held.append(data)
        self._size += len(data)
        if self._size - self._written > IN_MEMORY:
            self._flush()

    def output(self) -> bytes | Stretch:
        if not self._file:
            return b"".join(self._held)
        self._flush()
        return Stretch(self._file, 0, self._size)

    def discard(self) -> None:
        if self._file:
            Path(self._file).unlink(missing_ok=True)

    def _flush(self) -> None:
        try:
            if not self._file:
                handle, self._file = tempfile.mkstemp(dir=self._scratch())
                os.close(handle)
            with Path(self._file).open("ab") as file:
                file.writelines(self._held)
        except OSError as error:
            raise UsageError(
                f"rows cannot be held in {tempfile.gettempdir()}: {error.strerror}. Set TMPDIR to a folder with room"
            ) from None
        self._held, self._written = [], self._size
