"""Ways of calling an implementation. These run inside its worker, where arrays keep their identity and layout."""

from collections.abc import Callable
from typing import Any

import numpy as np

from molgauge.declare.inputs import Args, Values

Function = Callable[..., Any]
Routine = Callable[..., list[Any]]  # (function, *calls)


class NotNumbersError(Exception):
    """A result that cannot be read as an array of numbers."""


def as_values(result: Any) -> Values:
    """Copy anything array-like, a list or a tensor included."""
    try:
        array = np.asarray(result.detach().cpu() if hasattr(result, "detach") else result)
        if array.dtype.kind in "fiu" or (array.dtype.kind == "O" and array.ndim):
            return array.astype(np.float64, order="C")
    except (TypeError, ValueError):
        pass
    raise NotNumbersError(f"returned {type(result).__name__}, which is not an array of numbers")


def plain(function: Function, args: Args) -> list[Any]:
    return [function(*args)]


def arguments_after(function: Function, args: Args) -> list[Any]:
    function(*args)
    return list(args)


def first_result_before_and_after(function: Function, first: Args, second: Args) -> list[Any]:
    result = function(*first)
    before = as_values(result)
    function(*second)
    return [before, result]


def refilled(function: Function, first: Args, second: Args) -> list[Any]:
    """Call twice with the very same arrays, which hold new values the second time."""
    before = as_values(function(*first))
    args = list(second)
    for position, array in enumerate(first):
        if isinstance(array, np.ndarray):
            array[...] = second[position]
            args[position] = array
    return [before, function(*args)]


def column_major(function: Function, args: Args) -> list[Any]:
    return [function(*_laid_out(np.asfortranarray, args))]


def strided(function: Function, args: Args) -> list[Any]:
    def view_into_wider(array: np.ndarray) -> np.ndarray:
        # Plausible filler: reading it by mistake gives a wrong number, not a hang.
        return np.stack([array, np.ones_like(array)], axis=-1)[..., 0]

    return [function(*_laid_out(view_into_wider, args))]


def _laid_out(arrange: Function, args: Args) -> list[Any]:
    return [arrange(argument) if isinstance(argument, np.ndarray) else argument for argument in args]
