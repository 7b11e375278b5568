"""Whatever a function returns, as arrays of numbers."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from molgauge.declare.inputs import Values

Parts: TypeAlias = "np.ndarray | list[Parts]"  # a list where the result is a sequence of parts that differ in shape


class MalformedError(Exception):
    """A result that is not what the contract asks for. The message goes on from "it"."""


class Keyed(list[Parts]):
    """The parts of a result that is a mapping, with their keys."""

    def __init__(self, pairs: Iterable[tuple[Any, Parts]]) -> None:
        parts = dict(pairs)
        super().__init__(parts.values())
        self.keys = list(parts)


def realised(result: Any) -> Parts:
    """Read anything array-like, a list or a tensor included, which makes a lazy result compute. Nothing is copied."""
    if isinstance(result, Mapping):
        numbers = {}
        for key, value in result.items():
            with suppress(MalformedError):  # it may say more than the contract asks, in any form
                numbers[str(key)] = realised(value)
        return Keyed(numbers.items())
    try:
        array = np.asarray(result.detach().cpu() if hasattr(result, "detach") else result)
        if array.dtype.kind == "b":
            raise MalformedError("returned True and False, where numbers were expected")
        if array.dtype.kind in "fiu":
            return array
        if array.dtype.kind == "O" and array.ndim:
            return array.astype(np.float64)
    except (TypeError, ValueError, RuntimeError):
        if isinstance(result, list | tuple):
            return [realised(part) for part in result]
    kind = f"an array of {result.dtype}" if isinstance(result, np.ndarray) else type(result).__name__
    raise MalformedError(f"returned {kind}, which is not an array of numbers")


def copied(result: Any) -> Parts:
    parts = result if isinstance(result, Keyed) else realised(result)
    if isinstance(parts, Keyed):
        return Keyed(zip(parts.keys, map(copied, parts), strict=True))
    return [copied(part) for part in parts] if isinstance(parts, list) else parts.astype(np.float64, order="C")


def shaped(parts: Parts, shape: tuple[int, ...], name: str = "") -> Values:
    """Return a result, or the part of one called `name`, if it is an array of this shape."""
    if isinstance(parts, list) or parts.shape != shape:
        found = f"{len(parts)} parts" if isinstance(parts, list) else _shape_text(parts.shape)
        raise MalformedError(f"returned {found}{f' as {name}' * bool(name)}, but {_shape_text(shape)} was expected")
    return parts


def unpacked(parts: Parts, *names: str) -> list[Parts]:
    """Return the parts of a result that should be a sequence of these, or a mapping with these keys."""
    if isinstance(parts, Keyed):
        if missing := [name for name in names if name not in parts.keys]:
            raise MalformedError(f"returned a mapping with no numbers under {', '.join(missing)}")
        return [parts[parts.keys.index(name)] for name in names]
    if not (isinstance(parts, list) or parts.ndim) or len(parts) != len(names):
        found = f"{len(parts)} parts" if isinstance(parts, list) else _shape_text(parts.shape)
        raise MalformedError(f"returned {found}, but ({', '.join(names)}) was expected")
    return list(parts)


def _shape_text(shape: tuple[int, ...]) -> str:
    return f"shape {shape}" if shape else "a single number"
