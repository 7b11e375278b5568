"""What an interrupted sweep leaves for the next: the outcome of each file that was answered.

The journal is a series of entries: two lengths, JSON, the job's output, and a checksum, which shows where a write was
torn. The first entry says which sweep it is. Others give the stamps of the files that the answers depend on, such as
modules; if one of those has changed, the journal starts afresh. An input that has changed costs only its own entry.
"""

import json
import os
import struct
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Any, BinaryIO, Self

from molgauge.atomic import claimed
from molgauge.engine.fingerprints import digest, loaded_files
from molgauge.engine.sweep.outcomes import IN_MEMORY, Outcome, Stretch
from molgauge.engine.sweep.sources import Source, stamp_of

FORMAT, VERSION = "molgauge-journal", 1
LENGTHS, CHECKSUM = struct.Struct("<IQ"), struct.Struct("<I")


class Journal:
    """With no path, one that cannot be written, or one that an identical run is using, the sweep runs without."""

    def __init__(self, path: Path | None, sweep: object = None, say: Callable[[str], None] = print) -> None:
        """`sweep` is a description of all that decides the outcomes, other than files."""
        self._path, self._say, self._started = path, say, time.time_ns()
        self._heading = {"format": FORMAT, "version": VERSION, "sweep": digest((os.getcwd(), sweep))}  # noqa: PTH109
        self._file: BinaryIO | None = None
        self._made: list[Path] = []  # folders
        self._stamps: dict[str, str] = {}
        self._inherited: dict[str, int] = {}  # where each outcome starts, by its source's name and stamp
        self._kept, self._writing = 0, False

    def __enter__(self) -> Self:
        if self._path is not None:
            with suppress(OSError):
                self._open(self._path)
                self.depend_on(loaded_files())
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if self._file is None or self._path is None:
            return
        resumes = self._kept and error is not None and not isinstance(error, BrokenPipeError)
        with suppress(OSError), self._file:
            if not resumes:
                self._path.unlink()
        if resumes:
            self._say(f"stopped; the same command resumes from the answers in {self._path}")
        with suppress(OSError):
            for folder in self._made:
                folder.rmdir()

    def __contains__(self, source: Source) -> bool:
        return _key(source) in self._inherited

    def announce(self, sources: Sequence[Source]) -> None:
        if self._inherited and (done := sum(source in self for source in sources)):
            self._say(f"resuming: {done:,} of {len(sources):,} files were answered before")

    def outcome(self, source: Source) -> Outcome:
        assert self._file
        start = self._inherited.pop(_key(source)) + LENGTHS.size
        described, size = LENGTHS.unpack(os.pread(self._file.fileno(), LENGTHS.size, start - LENGTHS.size))
        facts = json.loads(os.pread(self._file.fileno(), described, start))["facts"]
        return Outcome(source.name, facts, Stretch(str(self._path), start + described, size))

    def depend_on(self, files: Iterable[str]) -> None:
        """Call this before keeping the outcomes that came of these files."""
        if self._writing and (new := {file: self._stamp(file) for file in files if file not in self._stamps}):
            self._stamps |= new
            self._append({"stamps": new})

    def keep(self, source: Source, outcome: Outcome) -> None:
        """A bad file is not kept, since its cause may have passed by the next run."""
        if self._writing and not outcome.problem:
            self._append({"source": _key(source), "facts": outcome.facts}, outcome)
            self._kept += 1

    def _open(self, path: Path) -> None:
        self._made = [folder for folder in path.parents if not folder.exists() or ".molgauge" in folder.parts[-2:]]
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = file = claimed(path)
        end = self._adopt(file)
        file.truncate(end)
        file.seek(end)
        self._kept, self._writing = len(self._inherited), True
        if not end:
            self._append(self._heading)

    def _adopt(self, file: BinaryIO) -> int:
        """Take over what is sound and still holds, and return where that ends."""
        stamps: dict[str, str] = {}
        starts, end, ours = {}, 0, True
        for start, entry in _entries(file):
            if not start and not (ours := entry == self._heading):
                break
            stamps |= entry.get("stamps", {})
            if "source" in entry:
                starts[entry["source"]] = start
            end = file.tell()
        changed = next((name for name, stamp in stamps.items() if stamp == "edited" or self._stamp(name) != stamp), "")
        if changed or not ours:
            self._say(f"starting afresh: {changed or 'the command'} has changed since the run that was interrupted")
            return 0
        self._stamps, self._inherited = stamps, starts
        return end

    def _stamp(self, file: str) -> str:
        try:
            status = Path(file).stat()
        except OSError:
            return "absent"
        # A file edited since the run began may not hold what is running, so it must match nothing.
        return "edited" if status.st_ctime_ns > self._started else stamp_of(status)

    def _append(self, entry: dict[str, Any], outcome: Outcome | None = None) -> None:
        assert self._file
        described = json.dumps(entry).encode()
        head = LENGTHS.pack(len(described), outcome.size if outcome else 0) + described
        checksum = zlib.crc32(head)
        try:
            self._file.write(head)
            for chunk in outcome.chunks() if outcome else ():
                self._file.write(chunk)
                checksum = zlib.crc32(chunk, checksum)
            self._file.write(CHECKSUM.pack(checksum))
            self._file.flush()
        except OSError as error:  # a full disk should cost the journal, not the run
            self._writing = False
            self._say(f"{self._path}: {error.strerror}. The run goes on, but keeps no more answers for resuming")
            if not self._inherited:
                with suppress(OSError):
                    os.ftruncate(self._file.fileno(), 0)


def _key(source: Source) -> str:
    return f"{source.stamp} {source.name}"


def _entries(file: BinaryIO) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each entry's start and its JSON, up to the first that is not whole."""
    length = os.fstat(file.fileno()).st_size
    while len(head := file.read(LENGTHS.size)) == LENGTHS.size:
        start, (described, size) = file.tell() - LENGTHS.size, LENGTHS.unpack(head)
        if file.tell() + described + size + CHECKSUM.size > length:
            return
        text = file.read(described)
        checksum = zlib.crc32(head + text)
        for done in range(0, size, IN_MEMORY):
            checksum = zlib.crc32(file.read(min(IN_MEMORY, size - done)), checksum)
        if file.read(CHECKSUM.size) != CHECKSUM.pack(checksum):
            return
        yield start, json.loads(text)
