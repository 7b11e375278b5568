"""The arguments of a call: arrays, lists of arrays, numbers, and seeds that stand for random generators."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

Args = tuple[Any, ...]


@dataclass(frozen=True)
class Seed:
    """Becomes a new NumPy `Generator` for each call, so that equal arguments mean equal random numbers."""

    value: int

    @classmethod
    def drawn(cls, rng: Generator) -> "Seed":
        return cls(int(rng.integers(2**53)))


def with_arrays(change: Callable[[np.ndarray], Any], args: Sequence[Any]) -> Args:
    """Apply `change` to each array, those in lists included."""

    def changed(argument: Any) -> Any:
        if isinstance(argument, list):
            return list(with_arrays(change, argument))
        return change(argument) if isinstance(argument, np.ndarray) else argument

    return tuple(map(changed, args))


def arrays_in(args: Sequence[Any]) -> list[np.ndarray]:
    found: list[np.ndarray] = []
    with_arrays(found.append, args)
    return found


def numbers_in(argument: Any) -> np.ndarray:
    """Return one argument's values: an array or a number as it is, a list's run together, and none for a generator."""
    if isinstance(argument, Seed | Generator):
        return np.empty(0)
    if isinstance(argument, list):
        return np.concatenate([np.empty(0), *(np.ravel(part) for part in argument)])
    return np.asarray(argument)


def holds_numbers(argument: Any) -> bool:
    if isinstance(argument, list | tuple):
        return all(map(holds_numbers, argument))
    return isinstance(argument, Seed) or np.asarray(argument).dtype.kind in "biufc"


def size_of(args: Args) -> int:
    """Count the numbers in an input's arrays."""
    return sum(array.size for array in arrays_in(args))


def live(args: Args) -> Args:
    """Return what a function is called with: generators, and writable C-ordered arrays that share no memory."""
    copies = with_arrays(np.ndarray.copy, args)
    return tuple(np.random.default_rng(each.value) if isinstance(each, Seed) else each for each in copies)


def conformed(given: Sequence[Any], example: Sequence[Any]) -> Args:
    """Give a user's arguments the types of an example's."""
    if len(given) != len(example):
        raise ValueError(f"{len(example)} values are needed, not {len(given)}")
    return tuple(_conformed(value, like) for value, like in zip(given, example, strict=True))


def _conformed(value: Any, like: Any) -> Any:
    if isinstance(like, Seed):
        return value if isinstance(value, Seed) else Seed.drawn(np.random.default_rng(value))
    if isinstance(like, list):
        return list(conformed(value, like))
    array = np.asarray(value).astype(np.asarray(like).dtype, casting="same_kind")
    return array if isinstance(like, np.ndarray) else array.item()
