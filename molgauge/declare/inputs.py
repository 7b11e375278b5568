"""Kinds of input, and the domain that they are drawn within."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from molgauge.declare.arguments import Args
from molgauge.declare.blame import DeclarationError, blamed
from molgauge.declare.errors import UsageError

Values = NDArray[np.float64]
Limits = Mapping[str, tuple[float, float]]


class Tag(Flag):
    """What a kind of input is for. A law picks its inputs by these."""

    TYPICAL = auto()  # everyday and small: any law can afford it
    EDGE = auto()  # ordinary but extreme, and small
    DEGENERATE = auto()  # valid, but may be refused
    COSTLY = auto()  # slow for the reference or for the implementation
    STRETCH = auto()  # beyond what every sound implementation can be asked to finish
    RACY = auto()  # big enough to be shared among threads, so worth repeating
    LARGE = auto()  # takes any separate path for large inputs, yet cheap enough for the laws about state
    INVALID = auto()
    REALISTIC = auto()  # what a learned or empirical method was made for


@dataclass(frozen=True)
class Domain:
    """Where an implementation claims to be right."""

    limits: Limits = field(default_factory=dict)
    float32: bool = False
    realistic_only: bool = False

    def bounds(self, name: str) -> tuple[float, float]:
        return self.limits.get(name, (-np.inf, np.inf))

    def clip(self, name: str, values: ArrayLike) -> Any:
        return np.clip(np.asarray(values, dtype=np.float64), *self.bounds(name))

    def uniform(self, rng: Generator, name: str, low: float, high: float, size: int | None = None) -> Any:
        """Draw from the part of [low, high] that lies within the limits on `name`, or else take the nearest limit."""
        low, high = self.clip(name, [low, high])
        return rng.uniform(low, high, size)


@dataclass(frozen=True)
class InputKind:
    """A stratum of inputs. Every run draws from every kind, so that no seed misses one."""

    name: str
    draw: Callable[[Generator, Domain], Iterator[Args]]  # yields a fixed number of inputs, the plainest first
    tags: Tag

    def __post_init__(self) -> None:
        if not isinstance(self.tags, Tag):
            raise UsageError(f"the input kind {self.name!r} takes tags such as Tag.TYPICAL, not {self.tags!r}")
        part = f"the input kind {self.name!r}"
        object.__setattr__(self, "draw", blamed(self.draw, part, lambda args: vetted_input(args, part)))


def vetted_input(args: Any, part: str) -> Args:
    if not isinstance(args, tuple):
        raise DeclarationError(f"{part} must give a tuple of arguments, as in (xyz,), not {type(args).__name__}")
    return args


def input_kind(
    name: str, tags: Tag = Tag.TYPICAL | Tag.REALISTIC
) -> Callable[[Callable[[Generator, Domain], Iterator[Args]]], InputKind]:
    """Turn a generator of inputs into an `InputKind`."""
    if not isinstance(name, str):
        raise UsageError('an input kind needs a name, as in @input_kind("small molecules")')
    return lambda draw: InputKind(name, draw, tags)


def invalid(name: str, valid: InputKind, spoil: Callable[..., Args]) -> InputKind:
    """Return the kind of invalid input that `spoil(*args)` makes of the first input of a valid kind."""
    return InputKind(name, lambda rng, domain: iter([spoil(*next(valid.draw(rng, domain)))]), Tag.INVALID)


def with_last(values: Values, value: float) -> Values:
    return np.append(values.ravel()[:-1], value).reshape(values.shape)
