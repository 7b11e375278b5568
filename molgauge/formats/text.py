"""Text files, plain or gzipped."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO


class Piece(NamedTuple):
    """The part of a file that holds one model."""

    text: str
    first_line: int


def suffix_of(path: Path) -> str:
    return "".join(path.name.lower().removesuffix(".gz").rpartition(".")[1:])


@contextmanager
def opened(path: Path) -> Iterator[TextIO]:
    from isal import igzip, isal_zlib  # much faster than zlib; the catalog loads without it

    opener: Any = igzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as stream:
            start = stream.buffer.peek(1)
            if not start:
                raise ValueError("it is empty")
            if b"\0" in start[:4096]:
                raise ValueError("it is binary, or text in another encoding than UTF-8")
            yield stream
    except EOFError:
        raise ValueError("it is cut off: the gzip data end early") from None
    except (igzip.BadGzipFile, isal_zlib.error) as error:
        raise ValueError(f"it is no sound gzip file: {error}") from None


def counted_frames(stream: TextIO, count_line: int, other_lines: int) -> Iterator[Piece]:
    """Split a file whose frames each give their number of atoms, on the line `count_line` (from 0) of the frame."""
    number, wanted = 1, 0
    while head := list(islice(stream, count_line + 1)):
        while head and not head[-1].strip():  # blank lines between frames, or after them
            head, number = [*head[1:], *islice(stream, 1)], number + 1
        if not head:
            break
        count = head[-1].split()[0]
        if len(head) <= count_line or not count.isdecimal():
            place = number + len(head) - 1
            raise ValueError(f"line {place} should give a frame's number of atoms, but is {head[-1].strip()[:40]!r}")
        wanted = int(count) + other_lines
        lines = [*head, *islice(stream, min(wanted - len(head), 2**62))]
        if len(lines) < wanted or ends_inside_number(lines[2:]):
            raise ValueError(f"it is cut off at line {number + len(lines) - 1}, in a frame of {count} atoms")
        yield Piece("".join(lines), number)
        number += wanted
    if not wanted:
        raise ValueError("it has no atoms")


def ends_inside_number(lines: list[str]) -> bool:
    """Return whether the file's last number is unfinished, judging by the decimals that the lines before it have."""
    if len(lines) < 3 or lines[-1].endswith("\n"):
        return False
    *before, last = (len(line.rstrip().rpartition(" ")[2].partition(".")[2]) for line in lines[-20:])
    return min(before) == max(before) >= 3 and last < before[0]
