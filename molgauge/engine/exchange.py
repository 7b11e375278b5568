"""The files that a program reads and writes. docs/other-languages.md defines them.

Everything is an 8-byte number in the machine's own byte order. A value is its kind, its rank, its extents, and then its
items with the last index running fastest. The items of a list are values.
"""

import math
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from molgauge.declare.arguments import Args, Seed
from molgauge.declare.results import MalformedError

REALS, INTEGERS, LIST = 1, 2, 3
TYPES = {REALS: np.float64, INTEGERS: np.int64}
WORD = 8
MOST_AXES, DEEPEST_LIST = 32, 32


class Output(NamedTuple):
    result: Any
    readings: tuple[int, int]  # of the program's clock, in nanoseconds, before and after it computed


def write_input(file: BinaryIO, args: Args, example: Args) -> None:
    """Write each argument in the type that the example's has, so that a program need not look at the kinds."""
    if len(args) != len(example):
        raise TypeError(f"{len(example)} arguments are needed, not {len(args)}")
    for value, like in zip(args, example, strict=True):
        _write(file, value, like)


def read_output(content: bytes) -> Output:
    reader = _Reader(content)
    result = reader.value()
    start, end = reader.take(2, np.int64, "the two clock readings that follow the result").tolist()
    if extra := len(content) - reader.place:
        raise MalformedError(f"wrote {extra:,} bytes more than its result's extents and the two clock readings take")
    return Output(result, (start, end))


def _write(file: BinaryIO, value: Any, like: Any) -> None:
    if isinstance(like, list):
        file.write(np.array([LIST, 1, len(value)], np.int64).tobytes())
        for position, item in enumerate(value):
            _write(file, item, like[min(position, len(like) - 1)] if like else item)
        return
    if isinstance(like, Seed):
        value, like = (value if isinstance(value, Seed) else Seed.drawn(np.random.default_rng(value))).value, 0
    array = np.asarray(value)
    if array.dtype.kind not in "fiub":
        raise TypeError(f"a program takes numbers, arrays, lists of arrays and seeds, not {value!r:.60}")
    kind = REALS if np.asarray(like).dtype.kind == "f" else INTEGERS
    with np.errstate(invalid="ignore"):
        items = np.asarray(array, TYPES[kind], order="C")
    if kind == INTEGERS and not np.array_equal(items, array):
        raise ValueError(f"whole numbers are needed, not {value!r:.60}, since the method's first input has them there")
    file.write(np.array([kind, items.ndim, *items.shape], np.int64).tobytes())
    file.write(items.ravel().data)


class _Reader:
    def __init__(self, content: bytes) -> None:
        self._content, self.place = content, 0

    def take(self, count: int, dtype: type, what: str) -> np.ndarray:
        start, self.place = self.place, self.place + WORD * count
        if self.place > len(self._content):
            raise MalformedError(
                f"wrote too little: {len(self._content):,} bytes, but {what} would end at byte {self.place:,}"
            )
        return np.frombuffer(self._content, dtype, count, start)

    def value(self, depth: int = 0) -> Any:
        start = self.place
        kind, rank = self.take(2, np.int64, "a value's kind and rank").tolist()
        if kind not in (*TYPES, LIST) or not 0 <= rank <= MOST_AXES:
            raise MalformedError(
                f"wrote {self._content[start : self.place]!r} at byte {start:,}, where a kind (1, 2 or 3) and a rank "
                "belong, as 8-byte integers"
            )
        shape = tuple(self.take(rank, np.int64, "a value's extents").tolist())
        if not all(0 <= extent < 2**31 for extent in shape) or (kind == LIST and (rank != 1 or depth > DEEPEST_LIST)):
            raise MalformedError(f"wrote {'a list' if kind == LIST else 'an array'} of extents {shape} at byte {start}")
        if kind == LIST:
            return [self.value(depth + 1) for _ in range(shape[0])]
        items = self.take(math.prod(shape), TYPES[kind], f"an array of extents {shape}")
        return items.reshape(shape).copy() if shape else items.item()
