"""Ways of calling an implementation. These run inside its worker, where arrays keep their identity and layout."""

from collections.abc import Callable
from typing import Any

import numpy as np

from molgauge.declare.arguments import Args, arrays_in, numbers_in, with_arrays
from molgauge.declare.results import copied

Function = Callable[..., Any]
Routine = Callable[..., list[Any]]  # (function, *calls)


def plain(function: Function, args: Args) -> list[Any]:
    return [function(*args)]


def arguments_after(function: Function, args: Args) -> list[Any]:
    function(*args)
    return [numbers_in(argument) for argument in args]


def first_result_before_and_after(function: Function, first: Args, second: Args) -> list[Any]:
    result = function(*first)
    before = copied(result)
    function(*second)
    return [before, result]


def refilled(function: Function, first: Args, second: Args) -> list[Any]:
    """Call twice with the very same arrays, which hold new values the second time."""
    before = copied(function(*first))
    old_arrays = iter(arrays_in(first))

    def refill(new: np.ndarray) -> np.ndarray:
        old = next(old_arrays)
        old[...] = new
        return old

    return [before, function(*with_arrays(refill, second))]


def column_major(function: Function, args: Args) -> list[Any]:
    return [function(*with_arrays(np.asfortranarray, args))]


def strided(function: Function, args: Args) -> list[Any]:
    def view_into_wider(array: np.ndarray) -> np.ndarray:
        # Plausible filler: reading it by mistake gives a wrong number, not a hang.
        return np.stack([array, np.ones_like(array)], axis=-1)[..., 0]

    return [function(*with_arrays(view_into_wider, args))]
