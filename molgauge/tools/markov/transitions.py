"""`molgauge run transition-matrix`, for one file of states."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from molgauge.formats.text import opened
from molgauge.reference.arrays import Floats, Indices
from molgauge.reference.chain.arguments import whole_number
from molgauge.tools.markov.k_step import k_step

SUFFIXES = ".txt", ".dat", ".dtraj", ".csv"
MOST_DENSE = 5_000  # states
WHOLE = re.compile(r"[-+]?\d{1,18}", re.ASCII)
SEPARATORS = re.compile(r"\s*,\s*|\s+")


@dataclass(frozen=True, kw_only=True)
class TransitionOptions:
    lag: Annotated[int, "The steps from a state to its successor.", "N"] = 1
    power: Annotated[int, "Give the probabilities after K such transitions.", "K"] = 1

    def __post_init__(self) -> None:
        whole_number("lag", self.lag, 1)
        whole_number("power", self.power, 1)


def answer(
    path: Path, options: TransitionOptions, compute: Callable[[Indices, int, int], Floats] | None = None
) -> Iterator[dict[str, Any] | str]:
    """Yield a row for each probability above zero. Only --power and --using need the dense matrix."""
    from molgauge.implementations.markov.cpu_transitions import transition_matrix

    names, states = np.unique(read_states(path), return_inverse=True)
    n, lag = len(names), options.lag
    if lag >= len(states):
        raise ValueError(f"it has {len(states):,} states in turn, so no transition at a lag of {lag:,}")
    left = np.bincount(states[:-lag], minlength=n)
    if (never_left := np.flatnonzero(left == 0)).size:
        yield f"states that are never left stay put: {len(never_left):,}, the first of them {names[never_left[0]]}"
    if compute or options.power > 1:
        if n > MOST_DENSE:
            raise ValueError(f"it has {n:,} different states; --power and --using take at most {MOST_DENSE:,}")
        matrix = (compute or transition_matrix)(states, n, lag)
        matrix = k_step(matrix, options.power) if options.power > 1 else matrix
        start, end = np.nonzero(matrix)
        chances = matrix[start, end]
    else:
        pairs, counts = np.unique(np.append(states[:-lag] * n + states[lag:], never_left * (n + 1)), return_counts=True)
        start, end = np.divmod(pairs, n)
        chances = counts / np.maximum(left, 1)[start]
    yield {"from": names[start], "to": names[end], "probability": chances, "departures": left[start]}


def read_states(path: Path) -> Indices:
    """Read whole numbers of either sign, in one column or one row. `#` starts a comment."""
    with opened(path) as stream:
        states = np.fromiter(_numbers(stream), np.int64)
    if not len(states):
        raise ValueError("it has no states")
    return states


def _numbers(lines: Iterator[str]) -> Iterator[int]:
    rows, widest = 0, 0
    for number, line in enumerate(lines, 1):
        if not (text := line.partition("#")[0].strip()):
            continue
        words = SEPARATORS.split(text)
        rows, widest = rows + 1, max(widest, len(words))
        if rows > 1 and widest > 1:
            raise ValueError(f"by line {number} it has several rows and columns; the states must be one row or column")
        for word in words:
            yield int(word) if WHOLE.fullmatch(word) else _whole(word, number)


def _whole(word: str, line: int) -> int:
    """Read a whole number that is written as a decimal, as NumPy's `savetxt` does."""
    try:
        if (value := float(word)).is_integer() and abs(value) < 2**53:
            return int(value)
    except ValueError:
        pass
    raise ValueError(f"line {line} has {word[:40]!r}, but a state is a whole number of at most 18 digits")
